"""Matrix operations that many methods share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdabench.core.arrays import Indices, Matrix, Vector


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Matrix:
    """Elementwise division in which x / 0 = 0, so that an empty row scores exactly zero."""
    denominator = np.asarray(denominator)
    quotient: Matrix = np.asarray(numerator) / np.where(denominator == 0, np.inf, denominator)
    return quotient


def normalise_columns(matrix: Matrix) -> Matrix:
    """S D^-1, with D the column sums."""
    return divide(matrix, matrix.sum(axis=0))


def normalise_symmetric(matrix: Matrix) -> Matrix:
    """D^-1/2 S D^-1/2, with D the column sums."""
    scale: Vector = divide(1.0, np.sqrt(matrix.sum(axis=0)))
    return scale[:, None] * matrix * scale


def laplacian(matrix: Matrix) -> Matrix:
    """D - S, with D the column sums."""
    result = -matrix
    result[np.diag_indices_from(result)] += matrix.sum(axis=0)
    return result


def walk(network: Matrix, seeds: Matrix, restart: float) -> Matrix:
    """The random walk with restart, from each column of seeds: r (I - (1-r) col(S))^-1 col(E)."""
    system = np.eye(len(network)) - (1 - restart) * normalise_columns(network)
    return restart * np.linalg.solve(system, normalise_columns(seeds))


def without_diagonal(similarity: Matrix) -> Matrix:
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    return others


def degree_product(pairs: Matrix) -> Matrix:
    """(miRNA degree + 1) x (disease degree + 1), for every cell."""
    return np.outer(pairs.sum(axis=1) + 1, pairs.sum(axis=0) + 1)


def below_and_tied(ascending: Vector, values: Vector) -> tuple[Indices, Indices]:
    """For each value, how many of the sorted ones are lower, and how many are equal."""
    below = ascending.searchsorted(values, "left")
    return below, ascending.searchsorted(values, "right") - below


def max_over_partners(profiles: Any, values: NDArray[Any]) -> NDArray[Any]:
    """`profiles @ values` with the maximum in place of the sum, for 0/1 profiles. An empty row gives 0."""
    from scipy.sparse import csr_array

    pairs, values = csr_array(profiles), np.ascontiguousarray(values)
    degrees = np.diff(pairs.indptr)
    # With the longest rows first, step t takes the t-th partner of a leading block of rows.
    order = np.argsort(-degrees, kind="stable")
    starts = pairs.indptr[order]
    largest = np.zeros((len(degrees), values.shape[1]), values.dtype)
    for step, count in enumerate((len(degrees) - np.cumsum(np.bincount(degrees))[:-1]).tolist()):
        partners = values.take(pairs.indices[starts[:count] + step], axis=0)
        np.maximum(largest[:count] if step else partners, partners, out=largest[:count])
    return largest[np.argsort(order)]


def nearest(similarity: Matrix, count: int) -> Indices:
    """For each row, its most similar *other* rows, nearest first. A tie goes to the lower index."""
    distance = -similarity
    np.fill_diagonal(distance, np.inf)
    return np.argsort(distance, axis=1, kind="stable")[:, : min(count, len(similarity) - 1)]
