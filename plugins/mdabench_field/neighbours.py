"""Nearest neighbours."""

import numpy as np

from mdabench import Mask, Matrix, Vector
from mdabench.algebra import without_diagonal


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


def nearest_only(similarity: Matrix, k: int) -> Matrix:
    """Each node's similarity to the k others most similar to it, and zero elsewhere."""
    others = without_diagonal(similarity)
    others *= largest(others, k)
    return others
