"""Singular value thresholding after one row and one column change, without a new SVD.

Thresholding Z leaves Y, which is Z with its singular values capped at 1. With M = [[0, Z], [Z', 0]] and
its resolvent G(t) = (M - 1 - it)^-1, any change in Z changes Y by the upper right block of

    2 / pi  x  the integral over t > 0 of  t Im(the change in G(t)).

A new row and column add W K W' to M, where W has four columns. By the Woodbury identity G then loses
G W (K + W' G W)^-1 W' G. In the singular vectors of Z each block of G is diagonal, so the cost is O(n^2).
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mdabench import Matrix, Vector

Layers: TypeAlias = NDArray[np.complexfloating[Any, Any]]  # a matrix for each t

LEAST_T = 0.005
K = np.array([[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]], np.float32)


class Cross(NamedTuple):
    """One row and one column of a matrix. Their values are kept in one vector, the column first."""

    row: int
    column: int

    def of(self, matrix: Matrix) -> Vector:
        return np.concatenate([matrix[:, self.column], matrix[self.row]])

    def fill(self, matrix: Matrix, values: Vector) -> None:
        matrix[:, self.column], matrix[self.row] = values[: len(matrix)], values[len(matrix) :]


class Resolvents:
    """G at evenly spaced values of log t, whose sum stands for the integral. Z is U diag(values) V'.

    G acts on vectors that hold a coordinate for each column of U, and then one for each column of V.
    """

    def __init__(self, U: Matrix, values: Vector, V: Matrix, spacing: float) -> None:
        self.U, self.V = U, V
        t = np.exp(np.arange(np.log(LEAST_T), np.log(10 * (values[0] + 1)), spacing))[:, None, None]
        self.weights = (2 / np.pi * spacing * t**2).astype(np.float32)
        self.weights[-1] /= 1 - np.exp(-spacing)  # the further terms fall as 1 / t

        # M joins each left singular vector to its right one, and no other.
        left, right = np.arange(len(values)), len(U) + np.arange(len(values))
        self.partners, joins = np.arange(len(U) + len(V)), np.zeros(len(U) + len(V))
        self.partners[left], self.partners[right] = right, left
        joins[left] = joins[right] = values
        shift = 1 + 1j * t
        self.own = (shift / (joins**2 - shift**2)).astype(np.complex64)
        self.from_partner = (joins / (joins**2 - shift**2)).astype(np.complex64)

    def times(self, rows: Matrix | Layers) -> Layers:
        product: Layers = rows * self.own + rows.take(self.partners, axis=-1) * self.from_partner
        return product


class Update:
    """What adding `change` to a cross of Z does to Y."""

    def __init__(self, G: Resolvents, cross: Cross, change: Vector) -> None:
        self.G, self.cross, self.change = G, cross, change
        self.n = n = len(G.U)
        self.in_column, self.in_row = change[:n].copy(), change[n:]
        self.in_column[cross.row] = 0  # the row has that cell too
        W = np.zeros((4, len(change)), np.float32)
        W[0, :n], W[1, n:] = G.U[cross.row], G.V[cross.column]
        W[2, n:], W[3, :n] = self.in_row @ G.V, self.in_column @ G.U
        self.WG = G.times(W)
        self.WGW = self.WG @ W.T
        self.inverse = np.linalg.inv(K + self.WGW)

    def on_cross(self) -> Vector:
        """The change in that row and column of Y."""
        return self._integral(self.WGW[:, :2] @ self.inverse @ self.WG)

    def factors(self) -> tuple[Matrix, Matrix]:
        """L and R such that L' R is the change in all of Z - Y, the thresholded matrix."""
        U, V = self.G.U, self.G.V
        first, second = self.G.weights * self.inverse @ self.WG[..., : self.n], self.WG[..., self.n :]
        # Im(a b) = Re(a) Im(b) + Im(a) Re(b)
        left, right = _stacked(first.real, first.imag) @ U.T, _stacked(second.imag, second.real) @ V.T
        is_row, is_column = np.arange(len(U)) == self.cross.row, np.arange(len(V)) == self.cross.column
        return np.vstack([left, is_row, self.in_column]), np.vstack([right, self.in_row, is_column])

    def response(self, further: Matrix) -> Vector:
        """What a small further change in Z does to the cross of Y. If it adds E to M, G loses G E G."""
        U, V = self.G.U, self.G.V
        rows = self.inverse[:, 2:] @ self.WG  # the two rows of the new G that meet the cross
        left, right = np.hsplit(_stacked(rows.real, rows.imag), [self.n])
        parts = np.hstack([right @ V.T @ further.T @ U, left @ U.T @ further @ V])
        real, imaginary = parts.reshape(2, *rows.shape)
        GE = real + 1j * imaginary
        return self._integral(self.G.times(GE) - GE @ self.WG.mT @ self.inverse @ self.WG)

    def _integral(self, loss: Layers) -> Vector:
        """The change in the cross of Y, from what those two rows of G lose."""
        for_row, for_column = -(self.G.weights * loss.imag).sum(axis=0)
        return np.concatenate([self.G.U @ for_column[: self.n], self.G.V @ for_row[self.n :]])


def _stacked(first: Matrix, second: Matrix) -> Matrix:
    """The rows of all the layers of both, as one matrix."""
    return np.concatenate([first, second]).reshape(-1, first.shape[-1])
