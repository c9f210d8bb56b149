"""Matrix operations that many methods share."""

import numpy as np
from numpy.typing import ArrayLike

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


def nearest(similarity: Matrix, count: int) -> Indices:
    """For each row, its most similar *other* rows, nearest first. A tie goes to the lower index."""
    distance = -similarity
    np.fill_diagonal(distance, np.inf)
    return np.argsort(distance, axis=1, kind="stable")[:, : min(count, len(similarity) - 1)]
