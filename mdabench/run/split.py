"""A protocol's folds, checked. A split depends on the dataset, the protocol and the seed alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from mdabench.core.arrays import Cells, Indices, Mask, Matrix, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, MissingInformation, PluginError, plugin_code
from mdabench.core.plugins import Fold, Protocol
from mdabench.dates import dated_reports, time_matrix
from mdabench.run.ranking import Ranker, as_mask


@dataclass(frozen=True, eq=False)
class Split:
    folds: Sequence[Fold]
    ranker: Ranker
    leaves_one_out: bool
    """Each fold hides just the one pair that it tests, so a predictor's shortcut applies."""
    tested: Mask

    @cached_property
    def tests_known_pairs(self) -> bool:
        return bool((self.tested & self.ranker.known).any())

    @property
    def is_later(self) -> bool:
        """Whether all test pairs came later than the dataset, so that nothing made from it can hold them."""
        return all(fold.is_later for fold in self.folds) and not self.tests_known_pairs

    @property
    def earliest_cut(self) -> float | None:
        """None unless every fold hides all that came after some time."""
        cuts = [fold.cut for fold in self.folds if fold.cut is not None]
        return min(cuts) if len(cuts) == len(self.folds) else None

    @cached_property
    def fingerprint(self) -> str:
        def listed(cells: Cells | None) -> str | None:
            return None if cells is None else digest(np.asarray(cells))

        folds = [
            (
                fold.repeat,
                fold.rows.tolist(),
                fold.columns.tolist(),
                listed(fold.hidden),
                listed(fold.candidates),
                fold.cut,
            )
            for fold in self.folds
        ]
        return digest(folds, self.ranker.cold_side)


def check_splittable(dataset: Dataset) -> None:
    if not 1 < dataset.pairs < dataset.associations.size:
        raise InputError("A benchmark needs at least two known pairs and one unknown pair.")


def split_of(protocol: Protocol, dataset: Dataset, seed: int) -> Split:
    check_splittable(dataset)
    if lacking := [name for name in protocol.needs if name not in dataset.all_attributes]:
        problem = f"protocol={protocol.name} needs the attribute '{lacking[0]}', which {dataset.name} lacks."
        reason = dataset.side_information.unavailable.get(lacking[0])
        raise MissingInformation(f"{problem} {reason}" if reason else problem)
    ranker = Ranker.of(dataset, protocol.cold_side)
    with plugin_code(f"Protocol '{protocol.name}' failed: "):
        given = list(protocol.split(dataset, np.random.default_rng(seed)))
    folds, times = [], cache(partial(_first_times, dataset))
    for number, fold in enumerate(given, 1):
        try:
            folds.append(_checked(fold, ranker.known, times))
        except (TypeError, ValueError) as error:
            raise PluginError(f"Protocol '{protocol.name}', fold {number}: {error}.") from None
    tested = np.zeros(dataset.shape, bool)
    for fold in folds:
        tested[fold.rows, fold.columns] = True
    candidates = ranker.candidates & ~tested
    if not folds or not candidates.any():
        raise PluginError(f"Protocol '{protocol.name}' leaves no {'candidate' if folds else 'fold'}.")
    extras = (extra for fold in folds for extra in (fold.hidden, fold.candidates, fold.cut))
    is_plain = all(len(fold.rows) == 1 for fold in folds) and all(extra is None for extra in extras)
    leaves_one_out = is_plain and not protocol.cold_side and bool(ranker.known[tested].all())
    ranker = replace(ranker, candidates=candidates, pools_folds=leaves_one_out or bool(protocol.cold_side))
    return Split(folds, ranker, leaves_one_out, tested)


def _first_times(dataset: Dataset) -> Matrix | None:
    reports = dated_reports(dataset)
    return None if reports is None else time_matrix(reports, dataset.shape)


def _checked(fold: Fold, known: Mask, first_times: Callable[[], Matrix | None]) -> Fold:
    """The fold with index arrays, and with `hidden` as rows and columns that repeat no test pair."""
    if not isinstance(fold, Fold):
        raise ValueError(f"it is a {type(fold).__name__}, not a Fold")
    rows, columns = _positions((fold.rows, fold.columns), known.shape, "test pairs")
    if not len(rows):
        raise ValueError("it has no test pair")
    if len(rows) > 1 and len(np.unique(rows * known.shape[1] + columns)) < len(rows):
        raise ValueError("it lists a test pair twice")
    if not isinstance(fold.repeat, int | np.integer) or fold.repeat < 0:
        raise ValueError(f"its repeat must be a whole number from 0, not {fold.repeat!r}")
    if isinstance(fold.notes, str):
        raise ValueError("its notes must be a list of texts, not one text")
    hidden: Cells | None = None
    candidates: Cells | None = None
    if fold.cut is not None and np.isnan(fold.cut):
        raise ValueError("its cut must be a number")
    if fold.hidden is not None or fold.cut is not None:
        also = (
            np.zeros(known.shape, bool)
            if fold.hidden is None
            else _mask(fold.hidden, known.shape, "hidden pairs")
        )
        if fold.cut is not None and (times := first_times()) is not None:
            also |= times > fold.cut
        also &= known
        also[rows, columns] = False
        hidden = also.nonzero()[0], also.nonzero()[1]
    if fold.candidates is not None:
        candidates = _mask(fold.candidates, known.shape, "candidates")
        if not candidates.any() or (candidates & known).any() or candidates[rows, columns].any():
            raise ValueError("its candidates must be some cells that are neither known nor tested")
    return replace(
        fold, rows=rows, columns=columns, repeat=int(fold.repeat), hidden=hidden, candidates=candidates
    )


def _mask(cells: Cells, shape: tuple[int, ...], what: str) -> Mask:
    if not isinstance(cells, np.ndarray):
        return as_mask(_positions(cells, shape, what), shape)
    if cells.shape != shape or cells.dtype != bool:
        raise ValueError(f"its {what} must be (rows, columns), or a boolean mask of shape {shape}")
    return cells.copy()


def _positions(cells: Sequence[object], shape: tuple[int, ...], what: str) -> tuple[Indices, Indices]:
    axes = [np.asarray(axis) for axis in cells]
    if len(axes) != 2 or axes[0].ndim != 1 or axes[0].shape != axes[1].shape:
        raise ValueError(f"its {what} must be rows and columns of one length")
    for axis, size in zip(axes, shape, strict=True):
        if len(axis) and (axis.dtype.kind not in "iu" or axis.min() < 0 or axis.max() >= size):
            raise ValueError(
                f"its {what} must be whole-number positions in the {shape[0]} x {shape[1]} matrix"
            )
    return axes[0].astype(np.intp), axes[1].astype(np.intp)
