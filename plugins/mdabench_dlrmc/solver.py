"""Minimises |X|_* plus the quadratic terms.

X is the minimum when H X - B + Y = 0 for a subgradient Y of the nuclear norm at X. Thresholding the
singular values of any matrix gives such a pair (X, Y), so each step thresholds once, measures that
residual and moves against it. This is the paper's alternating scheme with a fixed penalty mu, and with a
division by the diagonal of H in place of its Sylvester equation.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.linalg import norm

from mdabench import Matrix
from mdabench_dlrmc.precision import DOUBLE, cheapest, resolves
from mdabench_dlrmc.quadratic import InModes, Quadratic

RELAXATION = 1.5
MEMORY = 4
# The steps hardly move a mode whose curvature is far below mu.
SOFT = 1 / 20  # of mu: such modes are solved beforehand
SETTLED = 1 / 1000  # of mu: for such modes that solution is as good as exact


class Fit(NamedTuple):
    X: Matrix
    last_pair: tuple[Matrix, Matrix]
    converged: bool


def minimise(terms: Quadratic, tolerance: float, max_iterations: int, near: Matrix | None = None) -> Fit:
    """`near` is an X to start from. Only the shortcut has one, to measure its own error."""
    mu = terms.penalty()
    Z: Matrix
    if near is not None:
        Z, allowed = mu * near + terms.B - terms.smoothing(near) - terms.fitting(near), tolerance
    elif isinstance(terms, InModes) and terms.diagonal[0, 0] < SOFT * mu:
        Z, allowed = start_from_soft_modes(terms, mu, tolerance), tolerance * terms.leeway()
    else:
        Z, allowed = terms.B, tolerance
    damping = mu / (terms.diagonal + mu)

    iterates, residuals, moves = (deque[Matrix](maxlen=MEMORY) for _ in range(3))
    for _ in range(max_iterations):
        shrunk = threshold(Z, tolerance)
        X, Y = shrunk / mu, Z - shrunk
        fitting = terms.fitting(X)
        residual = damping * (terms.smoothing(X) + fitting + Y - terms.B)
        iterates.append(X)
        residuals.append(residual)
        weights = anderson_weights(residuals)
        converged = bool(norm(residual) <= allowed * candidate_scale(terms, X, fitting))
        if converged:
            break
        moves.append(Z - RELAXATION * residual)
        Z = blend(weights, moves)

    # Y converges sooner than X, so finish by solving for X with Y held still, sparing the settled modes.
    gain = terms.diagonal / (terms.diagonal**2 + (SETTLED * mu) ** 2)
    correction = gain * blend(weights, residuals) / damping
    return Fit(blend(weights, iterates) - correction, (X, Y), converged)


def candidate_scale(terms: Quadratic, X: Matrix, fitting: Matrix) -> float:
    """What the residual is measured against: 2 alpha |X| over the unknown pairs, since they get ranked."""
    squares = float(np.vdot(X, X - fitting / (2 * terms.beta)))
    # A floor, because the unknown pairs may all score zero.
    floor = float(norm(terms.B)) * min(terms.alpha / terms.beta, 1) / 1000
    return 2 * terms.alpha * float(np.sqrt(max(squares, 0))) + floor


def start_from_soft_modes(terms: InModes, mu: float, tolerance: float) -> Matrix:
    """Large lambdas leave most of X in a few smooth modes: a small problem, with a penalty of its own."""
    soft_X, soft_Y = minimise(terms.softer_than(SOFT * mu), tolerance / 20, max_iterations=30).last_pair
    block = tuple(map(slice, soft_X.shape))
    Y = terms.B - threshold(terms.B, error=1)
    X = (terms.B - Y) / terms.diagonal
    X[block] = soft_X
    X -= (terms.smoothing(X) + terms.fitting(X) + Y - terms.B) / terms.diagonal
    X[block], Y[block] = soft_X, soft_Y
    return mu * X + Y


def threshold(Z: Matrix, error: float) -> Matrix:
    """Z with each singular value lowered by 1, but not below 0."""
    if Z.shape[0] < Z.shape[1]:
        # Sums and dot products of matrices that lie differently in memory take several times as long.
        return np.ascontiguousarray(threshold(Z.T, error).T)
    # The eigenvectors of Z'Z cost far less than an SVD, but they square the range of the values.
    largest = float(np.vdot(Z, Z))
    if not resolves(DOUBLE, largest, error):
        U, values, Vt = np.linalg.svd(Z, full_matrices=False)
        exact: Matrix = U * np.maximum(values - 1, 0) @ Vt
        return exact
    W = Z.astype(cheapest(largest, error), copy=False)
    squares, V = scipy.linalg.eigh(W.T @ W, driver="evd", check_finite=False)
    squares, V = squares[squares > 1], V[:, squares > 1]
    shrunk: Matrix = W @ V * (1 - squares**-0.5) @ V.T
    return shrunk.astype(Z.dtype, copy=False)


def anderson_weights(residuals: Sequence[Matrix]) -> list[float]:
    """The weights, summing to 1, that blend the last few steps into the least residual."""
    gram = np.array([[np.vdot(a, b) for a in residuals] for b in residuals], DOUBLE)
    ridge = 10 * np.finfo(residuals[0].dtype).eps * gram.diagonal() + 1e-200
    weights = np.linalg.solve(gram + np.diag(ridge), np.ones(len(residuals)))
    return [float(weight) for weight in weights / weights.sum()]


def blend(weights: Sequence[float], matrices: Sequence[Matrix]) -> Matrix:
    total = np.zeros_like(matrices[0])
    for weight, matrix in zip(weights, matrices, strict=True):
        total += weight * matrix
    return total
