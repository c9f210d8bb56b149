"""DLRMC with one pair hidden: an estimate from the minimum for all pairs, or a refit where that is in doubt.

The estimate is not exact, and nor is a refit, which stops at `tolerance`. Both errors are measured on the
data at hand. A fold is refitted if together they could move the hidden pair's score or ranks noticeably.
"""

from __future__ import annotations

import math
from typing import Protocol

import numpy as np

from mdabench import Matrix, RowShortcut, Scores, Training, Vector
from mdabench.algebra import divide
from mdabench_dlrmc.cross import Cross
from mdabench_dlrmc.hidden_pair import Estimate, HiddenPair, Minimum
from mdabench_dlrmc.precision import SINGLE
from mdabench_dlrmc.quadratic import InCells, Quadratic
from mdabench_dlrmc.solver import minimise

LEAST_TOLERANCE = 0.005  # a lower one asks for more than the estimate gives
TIGHT_TOLERANCE = 1e-4  # of the fits that stand for a true minimum
TRIAL_FOLDS = 8
LEAST_SPREAD = 0.1  # so few trials may agree by chance
MARGIN = 2.5  # typical errors
SCORE_LIMIT = 0.01  # of the margin, in standard deviations of the scores
GLOBAL_LIMIT, LOCAL_LIMIT = 0.005, 0.01  # of the rank share that the margin could win or lose


class DLRMC(Protocol):
    """What the shortcut needs of the method."""

    lambda_mirna: float
    tolerance: float
    max_iterations: int

    def score(self, train: Training) -> Scores: ...

    def terms(self, train: Training) -> Quadratic: ...


def shortcut(method: DLRMC, full: Training) -> LeaveOneOut | None:
    """None unless H is near its diagonal, and hiding a pair changes one row and column of Sm at most."""
    rows = full.similarity_rows("mirna")
    if not (full.is_fixed("disease") and (full.is_fixed("mirna") or rows)):
        return None
    if method.tolerance < LEAST_TOLERANCE:
        return None
    terms = method.terms(full)
    if not isinstance(terms, InCells) or terms.alpha < terms.beta or terms.B.dtype != SINGLE:
        return None
    tight = minimise(terms, TIGHT_TOLERANCE, method.max_iterations)
    return LeaveOneOut(method, full, rows, Minimum(terms, tight)) if tight.converged else None


class LeaveOneOut:
    """`rows` gives a miRNA's similarities with a pair hidden, or is None if they never change."""

    def __init__(self, method: DLRMC, full: Training, rows: RowShortcut | None, minimum: Minimum) -> None:
        self.method, self.full, self.rows, self.minimum = method, full, rows, minimum
        self.allowed = SCORE_LIMIT * float(minimum.X.std())

        # A little looser than a refit, since a fold may stop one step sooner than the fit on all pairs.
        like_a_refit = minimise(minimum.terms, 1.1 * method.tolerance, method.max_iterations).X
        self.refit_errors = _root_mean_square(like_a_refit - minimum.X)  # for each disease
        self.relative_refit_errors = divide(self.refit_errors, _root_mean_square(minimum.X))

        pairs = np.random.default_rng(0).permutation(np.argwhere(full.associations))
        trials = [self._trial(row, column) for row, column in pairs[:TRIAL_FOLDS]]
        self.bias, self.spread = float(np.mean(trials)), float(np.std(trials))

    def __call__(self, row: int, column: int) -> Scores:
        scores = self.if_decided(row, column)
        return self.method.score(self.full.without(row, column)) if scores is None else scores

    def if_decided(self, row: int, column: int) -> Scores | None:
        """The estimated scores, or None if the fold needs a refit."""
        scores, neglected = self._estimate(row, column)
        held = float(scores[row, column])
        own_error = neglected * math.hypot(self.bias, max(self.spread, LEAST_SPREAD))
        refit_error = math.hypot(self.refit_errors[column], self.relative_refit_errors[column] * held)
        margin = MARGIN * math.hypot(own_error, refit_error)
        is_decided = (
            margin < self.allowed
            and abs(held) > self.allowed  # only a refit gives the exact zeros of support.py, and their ties
            and _share_at_stake(scores, held, margin) <= GLOBAL_LIMIT
            and _share_at_stake(scores[:, column], held, margin) <= LOCAL_LIMIT
        )
        if not is_decided:
            return None
        # The estimate began from a fit that knew the pair, so the pair gets the low end of its error.
        scores[row, column] -= neglected * max(self.bias + self.spread, 0)
        return scores

    def _estimate(self, row: int, column: int) -> Estimate:
        before = self.full.mirna_similarity[row]
        change: Vector = (self.rows(row, column) if self.rows else before) - before
        change[row] = 0
        d_similarity = (2 * self.method.lambda_mirna * change).astype(SINGLE)
        return HiddenPair(self.minimum, Cross(row, column), d_similarity).estimate()

    def _trial(self, row: int, column: int) -> float:
        """How far the estimate puts the hidden pair above the fold's minimum, in units of `neglected`."""
        scores, neglected = self._estimate(row, column)
        terms = self.method.terms(self.full.without(row, column))
        near = scores if isinstance(terms, InCells) else None
        fit = minimise(terms, TIGHT_TOLERANCE / 2, self.method.max_iterations, near)
        return float(divide(scores[row, column] - terms.to_cells(fit.X)[row, column], neglected))


def _root_mean_square(matrix: Matrix) -> Vector:
    """Of each column."""
    result: Vector = np.sqrt(np.mean(matrix**2, axis=0))
    return result


def _share_at_stake(scores: Matrix, held: float, margin: float) -> float:
    """The share of the scores that lie within the margin of the held one, on its more crowded side."""
    low, middle, high = (np.count_nonzero(scores < limit) for limit in (held - margin, held, held + margin))
    return float(max(middle - low, high - middle) / scores.size)
