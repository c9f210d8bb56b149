"""Where each test pair stands among the candidates: the rows of the ranks table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdabench.algebra import below_and_tied
from mdabench.core.arrays import Cells, Indices, Mask, Scores, Side, Vector
from mdabench.core.dataset import Dataset
from mdabench.core.plugins import Fold
from mdabench.data.matching import Groups, spread_over, twin_groups
from mdabench.folds import hidden_cells
from mdabench.ranks import rank_share

if TYPE_CHECKING:
    from pandas import DataFrame

Ranks = NDArray[np.void]

# docs/architecture.md defines each column.
_COUNTS = [scope + name for scope in ("", "warm_", "local_") for name in ("below", "tied", "candidates")]
_PLACES = ["repeat", "fold", "pool", "row", "column", "local_index", "mirna_degree", "disease_degree"]
_FLOATS = ["score", "matched_share", "subset_share"]
RANKS = np.dtype([*((name, "i4") for name in _PLACES + _COUNTS), *((name, "f8") for name in _FLOATS)])

_MOST_COUNTED = 4  # test pairs of a fold; binning costs as much as a few counts
_MOST_COMPARED = 100  # levels; with more, a binary search is quicker than comparing with each
_BLOCK_CELLS = 2**15  # these stay in the processor's cache while they are binned


def as_mask(cells: Cells, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask[cells] = True
    return mask


def ranks_table(ranks: Ranks, mirnas: Sequence[str], diseases: Sequence[str]) -> "DataFrame":
    import pandas as pd

    table = pd.DataFrame(ranks).assign(pooled_share=np.nan)
    table.insert(0, "mirna", np.array(mirnas, dtype=object)[ranks["row"]])
    table.insert(1, "disease", np.array(diseases, dtype=object)[ranks["column"]])
    return table


def _bins(values: Vector, levels: Vector) -> Indices:
    """2n for a value that is above just n of the ascending levels, or 2n + 1 if it equals the next."""
    if len(levels) > _MOST_COMPARED:
        passed = levels.searchsorted(values)
    else:
        small_counts = np.zeros(len(values), np.uint8)
        for level in levels:
            small_counts += (values > level).view(np.uint8)
        passed = small_counts.astype(np.intp)
    return np.asarray(2 * passed + (values == levels.take(passed, mode="clip")))


@dataclass(frozen=True, eq=False)
class Ranker:
    """Ranks the test pairs of any fold of one split."""

    known: Mask
    candidates: Mask
    synonyms: Groups = ()
    """Groups of columns that name one disease."""
    cold_side: Side | None = None
    pools_folds: bool = False
    """Whether precision is taken over all folds at once, because each holds too few pairs."""
    loci: Groups = ()
    """Groups of rows that name one miRNA."""

    @classmethod
    def of(cls, dataset: Dataset, cold_side: Side | None = None) -> "Ranker":
        """With every unknown cell as a candidate."""
        known = dataset.associations > 0
        return cls(
            known, ~known, twin_groups(dataset, "disease"), cold_side, loci=twin_groups(dataset, "mirna")
        )

    def rank(self, scores: Scores, fold: Fold, number: int = 0) -> Ranks:
        if fold.candidates is not None:
            own = replace(self, candidates=as_mask(fold.candidates, scores.shape))
            return own.rank(scores, replace(fold, candidates=None), number)
        rows, columns = hidden_cells(fold)
        is_pair = self.known[rows, columns]
        row_degrees = self._degrees[0] - np.bincount(rows[is_pair], minlength=scores.shape[0])
        column_degrees = self._degrees[1] - np.bincount(columns[is_pair], minlength=scores.shape[1])
        test_scores = scores[fold.rows, fold.columns]

        ranks = np.zeros(len(test_scores), RANKS)
        ranks["repeat"], ranks["fold"], ranks["pool"] = fold.repeat, number, 0 if self.pools_folds else number
        ranks["row"], ranks["column"], ranks["score"] = fold.rows, fold.columns, test_scores
        ranks["mirna_degree"], ranks["disease_degree"] = row_degrees[fold.rows], column_degrees[fold.columns]

        warm = self._warm_candidates(row_degrees, column_degrees)
        ranks["candidates"], ranks["warm_candidates"] = self._count, np.count_nonzero(warm)
        count = self._by_counting if len(test_scores) <= _MOST_COUNTED else self._by_binning
        names = "below", "tied", "warm_below", "warm_tied", "matched_share"
        for name, values in zip(
            names, count(scores, test_scores, warm, row_degrees + 1.0, column_degrees + 1.0), strict=True
        ):
            ranks[name] = values
        is_cold = (
            (row_degrees[fold.rows] == 0)
            | (column_degrees[fold.columns] == 0)
            | self._known_under_a_twin(fold)
        )
        for name in "warm_below", "warm_tied", "warm_candidates":
            ranks[name][is_cold] = 0
        self._rank_locally(scores, test_scores, ranks)
        ranks["subset_share"] = self._subset_shares(scores, ranks, np.flatnonzero(column_degrees == 0))
        return ranks

    @cached_property
    def _degrees(self) -> tuple[Indices, Indices]:
        return self.known.sum(axis=1), self.known.sum(axis=0)

    @cached_property
    def _count(self) -> int:
        return int(np.count_nonzero(self.candidates))

    @cached_property
    def _new_candidates(self) -> Mask:
        return self.candidates & ~spread_over(self.known, self.loci, self.synonyms)

    @cached_property
    def _candidate_ones(self) -> NDArray[Any]:
        # Sums of degrees are whole numbers, which float32 holds exactly up to 2**24.
        return self.candidates.astype(np.float32 if self.known.sum() + self.known.shape[1] < 2**24 else float)

    def _warm_candidates(self, row_degrees: Indices, column_degrees: Indices) -> Mask:
        warm = self._new_candidates.copy()
        warm[row_degrees == 0] = warm[:, column_degrees == 0] = False
        return warm

    @cached_property
    def _twins(self) -> tuple[Indices, Indices]:
        """For each cell, a number that it shares with its twins; and the known pairs under each number."""
        rows, columns = (np.arange(size) for size in self.known.shape)
        for firsts, groups in (rows, self.loci), (columns, self.synonyms):
            for group in groups:
                firsts[list(group)] = group[0]
        numbers = rows[:, None] * len(columns) + columns
        return numbers, np.bincount(numbers[self.known], minlength=self.known.size)

    def _known_under_a_twin(self, fold: Fold) -> Mask:
        """For each test pair, whether the fit saw it under a synonym of its disease or a sibling locus."""
        if not self.loci and not self.synonyms:
            return np.zeros(len(fold.rows), bool)
        (numbers, counts), cells = self._twins, hidden_cells(fold)
        hidden, tested = np.sort(numbers[cells][self.known[cells]]), numbers[fold.rows, fold.columns]
        return np.asarray(counts[tested] > hidden.searchsorted(tested, "right") - hidden.searchsorted(tested))

    def _by_counting(
        self, scores: Scores, test_scores: Vector, warm: Mask, row_degrees: Vector, column_degrees: Vector
    ) -> Any:
        weights = column_degrees.astype(self._candidate_ones.dtype)
        total = row_degrees @ (self._candidate_ones @ weights)

        def count(cells: Mask) -> tuple[int, int, float]:
            """Of these cells: the candidates, the warm ones, and the candidates' weight by degrees."""
            cells &= self.candidates
            if not (number := int(np.count_nonzero(cells))):
                return 0, 0, 0.0
            return (
                number,
                int(np.count_nonzero(cells & warm)),
                row_degrees @ (cells.astype(weights.dtype) @ weights),
            )

        lower = np.transpose([count(scores < score) for score in test_scores])
        equal = np.transpose([count(scores == score) for score in test_scores])
        return lower[0], equal[0], lower[1], equal[1], rank_share(lower[2], equal[2], total)

    def _by_binning(
        self, scores: Scores, test_scores: Vector, warm: Mask, row_degrees: Vector, column_degrees: Vector
    ) -> Any:
        levels, level_of_pair = np.unique(test_scores, return_inverse=True)
        size = 2 * len(levels) + 1
        totals = np.zeros((3, size))  # in each bin: the candidates, the warm ones, the weight by degrees
        step = max(1, _BLOCK_CELLS // scores.shape[1])
        for start in range(0, len(scores), step):
            rows = slice(start, start + step)
            cells = self.candidates[rows]
            bins = _bins(scores[rows][cells], levels)
            totals[0] += np.bincount(bins, minlength=size)
            totals[1] += np.bincount(bins[warm[rows][cells]], minlength=size)
            totals[2] += np.bincount(bins, np.outer(row_degrees[rows], column_degrees)[cells], minlength=size)
        lower, equal = totals.cumsum(axis=1)[:, 2 * level_of_pair], totals[:, 2 * level_of_pair + 1]
        return lower[0], equal[0], lower[1], equal[1], rank_share(lower[2], equal[2], totals[2].sum())

    def _subset_shares(self, scores: Scores, ranks: Ranks, unknown: Indices) -> Vector:
        """Among the candidates of the diseases with no training pair, or of the others, as the pair is."""
        rivals = np.sort(scores[:, unknown][self.candidates[:, unknown]])
        theirs = np.array([*below_and_tied(rivals, ranks["score"]), np.full(len(ranks), len(rivals))])
        others = np.array([ranks["below"], ranks["tied"], ranks["candidates"]]) - theirs
        return np.asarray(rank_share(*np.where(ranks["disease_degree"] == 0, theirs, others)))

    def _rank_locally(self, scores: Scores, test_scores: Vector, ranks: Ranks) -> None:
        owners, eligible = ranks["row"], self.candidates
        if self.cold_side != "mirna":
            owners, eligible, scores = ranks["column"], eligible.T, scores.T
        ranks["local_index"] = owners
        for owner in set(owners.tolist()):
            own, rivals = owners == owner, np.sort(scores[owner][eligible[owner]])
            ranks["local_below"][own], ranks["local_tied"][own] = below_and_tied(rivals, test_scores[own])
            ranks["local_candidates"][own] = len(rivals)
