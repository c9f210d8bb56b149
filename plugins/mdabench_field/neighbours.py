"""Nearest neighbours and nearest partners."""

from itertools import pairwise

import numpy as np

from mdabench import Mask, Matrix, Vector


def kth_largest(matrix: Matrix, k: int) -> Vector:
    """The k-th largest entry of each row, or the smallest if the row is shorter."""
    place = max(matrix.shape[1] - k, 0)
    return np.partition(matrix, place, axis=1)[:, place]


def largest(matrix: Matrix, k: int) -> Mask:
    """The k largest entries of each row, without sorting it. A tie goes to the lower index."""
    threshold = kth_largest(matrix, k)[:, None]
    chosen: Mask = matrix > threshold
    places_left = k - chosen.sum(axis=1)
    tied = np.flatnonzero(matrix == threshold)
    rows = tied // matrix.shape[1]
    place_in_row = np.arange(len(tied)) - np.searchsorted(rows, np.arange(len(matrix)))[rows]
    chosen.flat[tied[place_in_row < places_left[rows]]] = True
    return chosen


def without_diagonal(similarity: Matrix) -> Matrix:
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    return others


def nearest_only(similarity: Matrix, k: int) -> Matrix:
    """Each node's similarity to the k others most similar to it, and zero elsewhere."""
    others = without_diagonal(similarity)
    others *= largest(others, k)
    return others


def max_over_partners(profiles: Matrix, values: Matrix) -> Matrix:
    """Row i is the elementwise maximum of `values[k]` over the k with `profiles[i, k] = 1`; zero if none."""
    rows, partners = np.divmod(np.flatnonzero(profiles > 0), profiles.shape[1])
    bounds = np.searchsorted(rows, np.arange(len(profiles) + 1)).tolist()
    values = np.ascontiguousarray(values)
    result = np.zeros((len(profiles), values.shape[1]))
    for row, (start, stop) in zip(result, pairwise(bounds), strict=True):
        if start < stop:
            np.maximum.reduce(values.take(partners[start:stop], axis=0), out=row)
    return result
