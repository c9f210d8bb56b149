"""How the minimum moves when one pair is hidden.

The minimum is a Z = mu X + Y whose residual H X - B + Y is zero (see solver.py). Hiding a pair changes H
and B, and leaves a residual almost wholly in the pair's row and column: its cross. If mu is near the
diagonal of H, then Z hardly changes outside the cross, although X and Y do. So, in three stages:

1. Solve for the cross of Z, with the rest held still.
2. Take one step against the residual that this leaves elsewhere, and find its effect on the cross.
3. Solve for the cross again.

Names that begin with d are changes from the minimum for all pairs. The `pull` is the part of the residual
on the cross that does not depend on the cross itself.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from mdabench import Matrix, Vector
from mdabench.algebra import divide
from mdabench_dlrmc.cross import Cross, Resolvents, Update
from mdabench_dlrmc.quadratic import InCells
from mdabench_dlrmc.solver import MEMORY, Fit, anderson_weights, blend

# Stages 1 and 2 need only be rough, since stage 3 mends their errors on the cross.
ROUGH_TOLERANCE, FINE_TOLERANCE = 2e-2, 2e-4  # of the residual that hiding the pair leaves
ROUGH_SPACING, FINE_SPACING = 1.3, 0.8  # of the integral in cross.py
MAX_ITERATIONS = 20


class Minimum:
    """The minimum for all pairs, with what every fold needs of it."""

    def __init__(self, terms: InCells, fit: Fit) -> None:
        self.terms, self.X = terms, fit.X
        self.mu = float(terms.diagonal.mean())
        self.damping = 1 / (terms.diagonal + self.mu)
        X, Y = fit.last_pair
        U, values, Vt = np.linalg.svd(self.mu * X + Y)
        self.rough = Resolvents(U, values, Vt.T, ROUGH_SPACING)
        self.fine = Resolvents(U, values, Vt.T, FINE_SPACING)


class Estimate(NamedTuple):
    X: Matrix
    neglected: float  # the size of the terms left out, to which the hidden pair's error is proportional


class OnCross(NamedTuple):
    update: Update
    dX: Vector
    converged: bool


class HiddenPair:
    """`d_similarity` is the change in the miRNA's similarities to the others, times 2 lambda_n."""

    def __init__(self, minimum: Minimum, cross: Cross, d_similarity: Vector) -> None:
        self.minimum, self.terms, self.X, self.mu = minimum, minimum.terms, minimum.X, minimum.mu
        self.cross, self.d_similarity = cross, d_similarity
        self.damping = cross.of(minimum.damping)
        self.B = cross.of(self.terms.B)
        self.B[[cross.row, len(self.X) + cross.column]] = 0

    def estimate(self) -> Estimate:
        terms, cross, mu = self.terms, self.cross, self.mu
        residual = self._d_left(self.X)
        residual[cross] += 2 * terms.beta * (1 - self.X[cross])
        pull = cross.of(residual)
        size, nothing = float(norm(pull)) / mu, np.zeros_like(pull)

        rough = self._solve(self.minimum.rough, nothing, pull, nothing, ROUGH_TOLERANCE * size)  # 1

        dX = self._add_residual_of(rough.update, residual)  # 2
        dX_on_cross = cross.of(dX)
        pull = cross.of(residual) + mu * dX_on_cross - self._H_within_cross(dX_on_cross)
        step = np.multiply(residual, self.minimum.damping, out=residual)  # X moves by -step, Z by -2 mu step
        cross.fill(step, nothing)
        pull -= np.concatenate([step @ terms.right[cross.column], terms.left[cross.row] @ step])
        dY = -2 * mu * rough.update.response(step)

        fine = self._solve(self.minimum.fine, rough.update.change, pull, dY, FINE_TOLERANCE * size)  # 3

        dX -= step
        cross.fill(dX, fine.dX)
        # The terms left out are of second order in the step, or from the integral.
        neglected = divide(norm(step) ** 2, norm(dX)) + 5e-4 * norm(dX)
        return Estimate(np.add(dX, self.X, out=dX), float(neglected) if fine.converged else np.inf)

    def _solve(self, G: Resolvents, dZ: Vector, pull: Vector, further_dY: Vector, allowed: float) -> OnCross:
        """The dX for which pull + H dX + dY is zero on the cross, by steps like those of solver.py."""
        iterates, steps, moves = (deque[Vector](maxlen=MEMORY) for _ in range(3))
        for _ in range(MAX_ITERATIONS):
            update = Update(G, self.cross, dZ)
            dY = update.on_cross() + further_dY
            dX = (dZ - dY) / self.mu
            step = self.damping * (pull + self._H_within_cross(dX) + dY)
            iterates.append(dX - step)
            steps.append(step)
            weights = anderson_weights(steps)
            converged = bool(norm(step) <= allowed)
            if converged:
                break
            moves.append(dZ - 2 * self.mu * step)
            dZ = blend(weights, moves)
        return OnCross(update, blend(weights, iterates), converged)

    def _add_residual_of(self, update: Update, residual: Matrix) -> Matrix:
        """Returns dX, and adds H dX + dY to the residual. Where Z is held still, dY is -mu dX."""
        terms = self.terms
        left, right = update.factors()
        left = left.T / self.mu
        # As dX has a low rank, the Laplacians need only multiply its factors.
        by_mirnas = (2 * terms.alpha - self.mu) * left + terms.left @ left + self._d_left(left)
        residual += np.hstack([by_mirnas, left]) @ np.vstack([right, right @ terms.right])
        dX: Matrix = left @ right
        fitting = terms.fitting(dX)
        fitting[self.cross] = 0
        residual += fitting
        return dX

    def _H_within_cross(self, values: Vector) -> Vector:
        """The cross of H X, for an X that is zero elsewhere."""
        terms, (i, j) = self.terms, self.cross
        column, row = values[: len(self.X)], values[len(self.X) :]
        by_mirnas = terms.left @ column + self._d_left(column[:, None])[:, 0]
        by_diseases = row @ terms.right
        in_column = by_mirnas + terms.right[j, j] * column
        in_row = by_diseases + (terms.left[i, i] + self.d_similarity.sum()) * row
        in_column[i] = in_row[j] = by_mirnas[i] + by_diseases[j]
        product: Vector = (2 * terms.alpha + self.B) * values + np.concatenate([in_column, in_row])
        return product

    def _d_left(self, X: Matrix) -> Matrix:
        """The change in 2 lambda_n Ln X."""
        result: Matrix = X - X[self.cross.row]
        in_row = -self.d_similarity @ result
        result *= self.d_similarity[:, None]
        result[self.cross.row] = in_row
        return result
