"""DLRMC with one pair hidden: an estimate from the minimum for all pairs, or a refit where that is in doubt.

The estimate is not exact, and nor is a refit, which stops at `tolerance`. A fold is refitted unless the two
errors together leave the hidden pair's score and ranks all but unchanged.
"""

from __future__ import annotations

import math
from typing import Protocol

import numpy as np

from mdabench import Matrix, RowShortcut, Scores, Training, Vector
from mdabench.algebra import divide
from mdabench_dlrmc.cross import Cross
from mdabench_dlrmc.hidden_pair import HiddenPair, Minimum
from mdabench_dlrmc.precision import SINGLE
from mdabench_dlrmc.quadratic import InCells, Quadratic
from mdabench_dlrmc.solver import minimise

LEAST_TOLERANCE = 0.005  # a lower one asks for more than the estimate gives
TIGHT_TOLERANCE = 2e-4  # for the minimum that every fold starts from
MARGIN = 2.5  # typical errors
# The most that the margin may span: of the scores' standard deviation, and of the global and local rivals.
SCORE_LIMIT, GLOBAL_LIMIT, LOCAL_LIMIT = 0.01, 0.005, 0.02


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
    if not tight.converged:
        return None
    # A little looser than a refit, since a fold may stop one step sooner than the fit on all pairs.
    usual = minimise(terms, 1.1 * method.tolerance, method.max_iterations)
    return LeaveOneOut(method, full, rows, Minimum(terms, tight), usual.X)


class LeaveOneOut:
    """`usual` is a fit on all pairs as accurate as a refit, which shows how far a refit errs, and where."""

    def __init__(
        self, method: DLRMC, full: Training, rows: RowShortcut | None, minimum: Minimum, usual: Matrix
    ) -> None:
        self.method, self.full, self.rows, self.minimum = method, full, rows, minimum
        self.refit_errors = np.sqrt(np.mean((usual - minimum.X) ** 2, axis=0))  # for each disease
        self.relative_errors = divide(self.refit_errors, np.sqrt(np.mean(minimum.X**2, axis=0)))
        self.allowed = SCORE_LIMIT * float(minimum.X.std())

    def __call__(self, row: int, column: int) -> Scores:
        scores = self.estimate(row, column)
        return self.method.score(self.full.without(row, column)) if scores is None else scores

    def estimate(self, row: int, column: int) -> Scores | None:
        """None if it cannot decide the fold."""
        pair = HiddenPair(self.minimum, Cross(row, column), self._d_similarity(row, column))
        scores, own_error = pair.estimate()
        held = float(scores[row, column])
        margin = MARGIN * math.hypot(
            own_error, self.refit_errors[column], self.relative_errors[column] * held
        )
        if (
            margin >= self.allowed
            or abs(held) <= self.allowed  # only a refit gives the exact zeros of support.py, and their ties
            or _share_passed(scores, held, margin) > GLOBAL_LIMIT
            or _share_passed(scores[:, column], held, margin) > LOCAL_LIMIT
        ):
            return None
        # The estimate began from a fit that knew the pair, so the doubt goes against the pair.
        scores[row, column] -= own_error
        return scores

    def _d_similarity(self, row: int, column: int) -> Vector:
        before = self.full.mirna_similarity[row]
        change: Vector = (self.rows(row, column) if self.rows else before) - before
        change[row] = 0
        return (2 * self.method.lambda_mirna * change).astype(SINGLE)


def _share_passed(scores: Matrix, held: float, margin: float) -> float:
    """The share of the scores that the held one would pass, on average, if it moved by the margin."""
    within = np.count_nonzero(scores <= held + margin) - np.count_nonzero(scores < held - margin)
    return float(within / 2 / scores.size)
