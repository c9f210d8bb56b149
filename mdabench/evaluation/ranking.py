"""Where each test pair stands among the candidates: the rows of the ranks table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdabench.core.arrays import Indices, Mask, Matrix, Scores, Side, Vector
from mdabench.evaluation.protocols import Fold

Ranks = NDArray[np.void]

RANKS = np.dtype(
    [
        ("repeat", "i4"),
        ("fold", "i4"),  # numbered through all repeats
        ("row", "i4"),
        ("column", "i4"),
        ("score", "f8"),
        ("mirna_degree", "i4"),  # training pairs in this fold
        ("disease_degree", "i4"),
        ("below", "i4"),  # candidates that score lower in the same fit
        ("tied", "i4"),
        ("candidates", "i4"),
        ("local_below", "i4"),  # the same among the candidates of the pair's disease (or miRNA)
        ("local_tied", "i4"),
        ("local_candidates", "i4"),
        ("matched_share", "f8"),  # the rank share with candidates weighted by (r+1)(c+1)
    ]
)


def rank_share(below: Any, tied: Any, candidates: Any) -> Any:
    """The share of candidates scoring lower, plus half the share scoring the same. NaN with none."""
    with np.errstate(invalid="ignore"):
        return (below + tied / 2) / candidates


def _places(ascending: Vector, scores: Vector) -> tuple[Indices, Indices]:
    """For each score, how many of the sorted ones are lower, and how many are not higher."""
    return ascending.searchsorted(scores, "left"), ascending.searchsorted(scores, "right")


def shares_among(ascending: Vector, scores: Vector) -> Vector:
    """The rank share of each score among sorted candidate scores."""
    below, not_above = _places(ascending, scores)
    return np.asarray(rank_share(below, not_above - below, len(ascending)))


class Ranker:
    """Ranks the test pairs of any fold of one split."""

    def __init__(self, associations: Matrix, candidates: Mask, local_side: Side) -> None:
        self.known = associations > 0
        self.candidates = candidates
        self.local_side = local_side
        self.degrees = self.known.sum(axis=1), self.known.sum(axis=0)
        self.count = np.count_nonzero(candidates)
        # Sums of degrees are whole numbers, which float32 holds exactly up to 2**24.
        self.exact: Any = np.float32 if self.known.sum() + candidates.shape[1] < 2**24 else np.float64
        self.candidate_ones = candidates.astype(self.exact)

    def rank(self, scores: Scores, fold: Fold, number: int) -> Ranks:
        hidden = self.known[fold.rows, fold.columns]
        r = self.degrees[0] - np.bincount(fold.rows[hidden], minlength=scores.shape[0])
        c = self.degrees[1] - np.bincount(fold.columns[hidden], minlength=scores.shape[1])
        held = scores[fold.rows, fold.columns]

        ranks = np.empty(len(held), RANKS)
        ranks["repeat"], ranks["fold"] = fold.repeat, number
        ranks["row"], ranks["column"], ranks["score"] = fold.rows, fold.columns, held
        ranks["mirna_degree"], ranks["disease_degree"] = r[fold.rows], c[fold.columns]
        ranks["candidates"] = self.count
        # A sort costs as much as a few dozen counts.
        place = self._by_counting if len(held) <= 32 else self._by_sorting
        ranks["below"], ranks["tied"], ranks["matched_share"] = place(scores, held, r + 1.0, c + 1.0)
        self._rank_locally(scores, held, ranks)
        return ranks

    def _by_counting(self, scores: Scores, held: Vector, r: Vector, c: Vector) -> Any:
        column_weights = c.astype(self.exact)
        total = r @ (self.candidate_ones @ column_weights)

        def count(cells: Mask) -> tuple[int, float]:
            cells &= self.candidates
            number = int(np.count_nonzero(cells))
            return number, float(r @ (cells.astype(self.exact) @ column_weights)) if number else 0.0

        places = []
        for score in held:
            (below, weight_below), (tied, weight_tied) = count(scores < score), count(scores == score)
            places.append((below, tied, rank_share(weight_below, weight_tied, total)))
        return np.transpose(places)

    def _by_sorting(self, scores: Scores, held: Vector, r: Vector, c: Vector) -> Any:
        values = scores[self.candidates]
        order = np.argsort(values)
        ascending = values[order]
        weight = np.concatenate([[0], np.cumsum(np.outer(r, c)[self.candidates][order])])
        below, not_above = _places(ascending, held)
        matched = rank_share(weight[below], weight[not_above] - weight[below], weight[-1])
        return below, not_above - below, matched

    def _rank_locally(self, scores: Scores, held: Vector, ranks: Ranks) -> None:
        owners, eligible = ranks["row"], self.candidates
        if self.local_side == "disease":
            owners, eligible, scores = ranks["column"], eligible.T, scores.T
        for owner in set(owners.tolist()):
            own, rivals = owners == owner, np.sort(scores[owner][eligible[owner]])
            below, not_above = _places(rivals, held[own])
            ranks["local_below"][own], ranks["local_tied"][own] = below, not_above - below
            ranks["local_candidates"][own] = len(rivals)
