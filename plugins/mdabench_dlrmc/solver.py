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
SETTLED = 1 / 3000  # of mu: for such modes that solution is as good as exact


class Step(NamedTuple):
    X: Matrix
    Y: Matrix
    residual: Matrix  # times mu / (diagonal + mu)


class Fit(NamedTuple):
    X: Matrix
    last_step: Step
    converged: bool


def minimise(terms: Quadratic, tolerance: float, max_iterations: int) -> Fit:
    mu = terms.penalty()
    if isinstance(terms, InModes) and terms.diagonal[0, 0] < SOFT * mu:
        Z, allowed = start_from_soft_modes(terms, mu, tolerance), tolerance * terms.leeway()
    else:
        Z, allowed = terms.B, tolerance
    damping = mu / (terms.diagonal + mu)

    steps: deque[Step] = deque(maxlen=MEMORY)
    for _ in range(max_iterations):
        shrunk = threshold(Z, tolerance)
        X, Y = shrunk / mu, Z - shrunk
        fitting = terms.fitting(X)
        steps.append(Step(X, Y, damping * (terms.smoothing(X) + fitting + Y - terms.B)))
        converged = bool(norm(steps[-1].residual) <= allowed * candidate_scale(terms, X, fitting))
        X, Y, residual = extrapolate(steps)
        if converged:
            break
        Z = mu * X + Y - RELAXATION * residual
    # Y settles sooner than X, so finish by solving for X with Y held still.
    return Fit(X - residual / (damping * (terms.diagonal + SETTLED * mu)), steps[-1], converged)


def candidate_scale(terms: Quadratic, X: Matrix, fitting: Matrix) -> float:
    """What the residual is measured against: 2 alpha |X| over the unknown pairs, since they get ranked."""
    squares = float(np.vdot(X, X - fitting / (2 * terms.beta)))
    floor = float(norm(terms.B)) / 1000  # the unknown pairs may all score zero
    return 2 * terms.alpha * float(np.sqrt(max(squares, 0))) + floor


def start_from_soft_modes(terms: InModes, mu: float, tolerance: float) -> Matrix:
    """Large lambdas leave most of X in a few smooth modes: a small problem, with a penalty of its own."""
    soft = minimise(terms.softer_than(SOFT * mu), tolerance / 20, max_iterations=30).last_step
    block = tuple(map(slice, soft.X.shape))
    Y = terms.B - threshold(terms.B, error=1)
    X = (terms.B - Y) / terms.diagonal
    X[block] = soft.X
    X -= (terms.smoothing(X) + terms.fitting(X) + Y - terms.B) / terms.diagonal
    X[block], Y[block] = soft.X, soft.Y
    return mu * X + Y


def threshold(Z: Matrix, error: float) -> Matrix:
    """Z with each singular value lowered by 1, but not below 0."""
    if Z.shape[0] < Z.shape[1]:
        return threshold(Z.T, error).T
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


def extrapolate(steps: Sequence[Step]) -> Step:
    """Anderson acceleration: the affine combination of the last steps that has the least residual."""
    if len(steps) == 1:
        return steps[0]
    gram = np.array([[np.vdot(a.residual, b.residual) for a in steps] for b in steps], DOUBLE)
    ridge = 10 * np.finfo(steps[0].X.dtype).eps * gram.diagonal() + 1e-200
    weights = np.linalg.solve(gram + np.diag(ridge), np.ones(len(steps)))
    weights = (weights / weights.sum()).astype(steps[0].X.dtype)
    return Step(*(np.tensordot(weights, matrices, axes=1) for matrices in zip(*steps, strict=True)))
