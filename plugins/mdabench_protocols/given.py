"""A paper's own split: the test pairs, and perhaps its negatives, come from files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mdabench import (
    SIDES,
    Dataset,
    Fold,
    InputError,
    Mask,
    PairList,
    Protocol,
    PublishedSplit,
    Side,
    parameter,
)
from mdabench.data import Numbering, counted, padded, places, quoted, read_pair_list, rule_of
from mdabench_protocols.numbered import listed_names, with_names_for_numbers


@dataclass
class Given(Protocol):
    """Each fold tests one given set of pairs, and trains on the rest."""

    test: tuple[str, ...] = parameter((), "the test pairs of protocol=given; one file a fold", flag="test")
    index_base: int | None = parameter(
        None, "the number that test files give to the first row of a matrix", choices=(0, 1)
    )

    def prepare(self, dataset: Dataset) -> Dataset:
        """Names that only a test file has join the dataset, as cold starts."""
        if self._published(dataset):
            return dataset
        rule, lists = rule_of(dataset), self._lists(dataset)
        new: dict[Side, list[str]] = {}
        for side in SIDES:
            listed = listed_names(lists, side)
            by_key, known = {rule.key(name, side): name for name in sorted(listed)}, places(dataset, side)
            new[side] = [name for key, name in by_key.items() if key not in known]
        if not any(new.values()):
            return dataset
        notes = [
            f"Only the test files have {counted(len(new[side]), noun)} ({quoted(new[side])}). With no "
            "training pair, each is a cold start: it counts in the global AUC, not in the warm AUC."
            for side, noun in zip(SIDES, dataset.sides, strict=True)
            if new[side]
        ]
        wider = dataset.with_names(new) if dataset.with_names else padded(dataset, new)
        return replace(wider, notes=(*wider.notes, *notes))

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        if published := self._published(dataset):
            for fold in _folds(dataset, [published.test]):
                yield replace(fold, cut=published.cut, quoted=published.quoted)
        else:
            yield from _folds(dataset, self._lists(dataset))

    def _published(self, dataset: Dataset) -> PublishedSplit | None:
        """The dataset's own test set, unless the user gives one."""
        if self.test or not dataset.published_split:
            return None
        if self.index_base is not None:
            raise InputError("given.index_base has no effect: it is for the files of --test.")
        return dataset.published_split

    def _lists(self, dataset: Dataset) -> list[PairList]:
        """The test files, with the dataset's names in place of numbers."""
        files = [self.test] if isinstance(self.test, str | Path) else self.test
        if not files:
            raise InputError("protocol=given needs the test pairs. Give --test FILE, once for each fold.")
        numbering = dataset.numbering or Numbering(
            {s: dict(enumerate(dataset.names(s))) for s in SIDES}, False
        )
        order = "disease-mirna" if numbering.diseases_first else None
        lists = [read_pair_list(file, Path(file).name, orientation=order) for file in files]
        if len({bool(own.negatives) for own in lists}) > 1:
            raise InputError(
                "Some test files have rows labelled 0 and some do not. Give all, or none, negatives."
            )
        lists = with_names_for_numbers(lists, dataset, numbering, self.index_base)
        for own in lists:
            _check_overlap(own, dataset)
        return lists


def _folds(dataset: Dataset, lists: Sequence[PairList]) -> Iterator[Fold]:
    known = dataset.associations > 0
    tests = [_cells(dataset, own.pairs) for own in lists]
    tested = np.any(tests, axis=0)
    for own, test in zip(lists, tests, strict=True):
        hidden = int((test & known).sum())
        note = f"{own.name}: {counted(dataset.pairs - hidden, 'training pair')}, "
        note += counted(int(test.sum()), "test pair")
        if test.sum() < len(own.pairs):
            note += f" (from {len(own.pairs):,} rows, after merging synonyms)"
        if hidden:
            note += f", {hidden:,} of them in the dataset and hidden from the fit"
        if hidden == dataset.pairs:
            raise InputError(f"{own.name} holds every pair of {dataset.name}: none is left to train on.")
        candidates = None
        if own.negatives:
            negatives = _cells(dataset, own.negatives)
            candidates = negatives & ~known & ~tested
            if not candidates.any():
                raise InputError(f"{own.name}: every row labelled 0 is a known pair or a test pair.")
            note += f". Its {counted(int(candidates.sum()), 'negative')} are the only candidates"
            if false := int((negatives & ~candidates).sum()):
                note += f"; {false:,} more are left out, as they are known pairs or test pairs"
        rows, columns = np.nonzero(test)
        yield Fold(rows, columns, candidates=candidates, notes=[*own.notes, f"{note}."])


def _check_overlap(pairs: PairList, dataset: Dataset) -> None:
    rule = rule_of(dataset)
    for place, side in enumerate(SIDES):
        if places(dataset, side).keys() & {rule.key(pair[place], side) for pair in pairs.pairs}:
            return
    raise InputError(
        f"{pairs.name} shares no name with {dataset.name}: it has {quoted(pairs.pairs[0])}, "
        f"where the dataset has {quoted([dataset.mirnas[0], dataset.diseases[0]])}."
    )


def _cells(dataset: Dataset, pairs: Sequence[tuple[str, str]]) -> Mask:
    """A name stands for its own row or column, or else for the twin with the most pairs."""
    rule, indices = rule_of(dataset), []
    for place, side in enumerate(SIDES):
        by_key, at = places(dataset, side), {name: index for index, name in enumerate(dataset.names(side))}
        at |= {name: by_key[rule.key(name, side)][0] for name in {pair[place] for pair in pairs} - at.keys()}
        indices.append([at[pair[place]] for pair in pairs])
    cells = np.zeros(dataset.shape, bool)
    cells[indices[0], indices[1]] = True
    return cells
