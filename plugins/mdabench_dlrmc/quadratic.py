"""The four quadratic terms of the objective, in a basis where they are nearly diagonal.

Their gradient is H X - B, with B = 2 beta A and

    H X = 2 alpha X + 2 lambda_n Ln X + 2 lambda_m X Lm + 2 beta A o X.

Rotating the rows and columns of X leaves its nuclear norm alone, so the solver can use any basis.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy
from numpy.linalg import multi_dot

from mdabench import InputError, Matrix, Side, Training, Vector
from mdabench.algebra import laplacian
from mdabench_dlrmc.precision import DOUBLE, Precision, cheapest


@dataclass(frozen=True)
class InCells:
    """For small lambdas: the Laplacians matter little, and A o X is diagonal as it stands."""

    alpha: float
    beta: float
    B: Matrix
    diagonal: Matrix
    left: Matrix  # 2 lambda_n Ln
    right: Matrix  # 2 lambda_m Lm

    def smoothing(self, X: Matrix) -> Matrix:
        return 2 * self.alpha * X + self.left @ X + X @ self.right

    def fitting(self, X: Matrix) -> Matrix:
        return self.B * X

    def to_cells(self, X: Matrix) -> Matrix:
        return X

    def penalty(self) -> float:
        return 0.8 * typical(self.diagonal)


@dataclass(frozen=True)
class InModes:
    """For large lambdas: in the Laplacians' eigenvectors, smoothest first, all but A o X is diagonal."""

    alpha: float
    beta: float
    B: Matrix
    diagonal: Matrix
    curvature: Matrix  # of all the terms but A o X
    U: Matrix
    V: Matrix
    weights: Matrix  # 2 beta A, in the precision that is enough for `fitting`

    def smoothing(self, X: Matrix) -> Matrix:
        return self.curvature * X

    def fitting(self, X: Matrix) -> Matrix:
        U, V, X = (M.astype(self.weights.dtype, copy=False) for M in (self.U, self.V, X))
        product: Matrix = multi_dot([U.T, self.weights * multi_dot([U, X, V.T]), V])
        return product

    def to_cells(self, X: Matrix) -> Matrix:
        return self.U @ X @ self.V.T

    def penalty(self) -> float:
        # The floor keeps the steps stable although `diagonal` understates A o X.
        return max(0.27 * float(self.diagonal.mean()), 1.4 * self.alpha + self.beta)

    def leeway(self) -> float:
        """How many times larger a residual the ranks can bear. The factors come from measured rank errors.

        When smoothing over diseases dominates, the first column of modes orders the miRNAs and the
        stiffer rest adds little. And the nuclear norm, all that is left to converge, fades as beta grows.
        """
        dominance = typical(self.diagonal) / typical(self.diagonal[:, 0])
        return min(2 * dominance, max(8 * self.beta - 1, 1), 15)

    def softer_than(self, limit: float) -> InModes:
        """The same terms over the leading modes alone: those whose curvature is under the limit."""
        rows = slice(np.count_nonzero(self.diagonal[:, 0] < limit))
        columns = slice(np.count_nonzero(self.diagonal[0] < limit))
        B, diagonal, curvature = (M[rows, columns] for M in (self.B, self.diagonal, self.curvature))
        return replace(
            self, B=B, diagonal=diagonal, curvature=curvature, U=self.U[:, rows], V=self.V[:, columns]
        )


Quadratic = InCells | InModes


def quadratic_terms(
    train: Training, alpha: float, beta: float, lambdas: tuple[float, float], tolerance: float
) -> Quadratic:
    weights: dict[Side, float] = {"mirna": 2 * lambdas[0], "disease": 2 * lambdas[1]}
    stiffness = {side: weight * train.derived(degrees, side, side) for side, weight in weights.items()}
    # The nuclear norm moves each singular value of B by 1. At a large beta, float32 would lose that in B.
    size = 2 * beta * float(np.sqrt(train.associations.sum()))
    dtype = cheapest(size, tolerance) if tolerance >= 1e-3 else DOUBLE
    B: Matrix = (2 * beta * train.associations).astype(dtype)

    if sum(values.mean() for values in stiffness.values()) < 4 * alpha:
        left, right = (
            weight * train.derived(graph_laplacian, side, dtype) for side, weight in weights.items()
        )
        diagonal = 2 * alpha + B + left.diagonal()[:, None] + right.diagonal()
        return InCells(alpha, beta, B, diagonal, left, right)

    def modes(side: Side) -> tuple[Vector, Matrix]:
        # The error of an eigenvalue must not swamp alpha. A basis that all folds share is kept exact.
        enough = cheapest(stiffness[side].max() + 2 * alpha, error=4 * alpha * tolerance)
        values, vectors = train.derived(laplacian_modes, side, DOUBLE if train.is_fixed(side) else enough)
        return weights[side] * values, vectors

    (a, U), (b, V) = modes("mirna"), modes("disease")
    curvature = 2 * alpha + a[:, None] + b
    rotated = (U.T.astype(dtype) @ B @ V.astype(dtype)).astype(DOUBLE)
    # The curvature of A o X lies between 0 and 2 beta, and A is sparse.
    return InModes(alpha, beta, rotated, curvature + beta / 2, curvature, U, V, B)


def typical(values: Matrix) -> float:
    """The geometric mean."""
    return float(np.exp(np.log(values).mean()))


def degrees(similarity: Matrix, side: Side) -> Vector:
    """The diagonal of the Laplacian. A negative similarity could leave the objective with no minimum."""
    if similarity.min() < -1e-9:
        raise InputError(
            f"dlrmc needs a {side} similarity with no negative values, but the least is "
            f"{similarity.min():g}. Set the negative values to 0."
        )
    result: Vector = similarity.sum(axis=1) - similarity.diagonal()
    return result


def graph_laplacian(similarity: Matrix, dtype: Precision) -> Matrix:
    # Equation 6 sums over both orders of each pair, so only the symmetric part counts.
    return laplacian((similarity + similarity.T) / 2).astype(dtype, copy=False)


def laplacian_modes(similarity: Matrix, dtype: Precision) -> tuple[Vector, Matrix]:
    values, vectors = scipy.linalg.eigh(graph_laplacian(similarity, dtype), driver="evd", check_finite=False)
    return np.maximum(values, 0).astype(DOUBLE), vectors.astype(DOUBLE, copy=False)
