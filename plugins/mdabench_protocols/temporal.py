"""The temporal protocol: train on one release, test on the pairs that a later one adds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mdabench import Dataset, Fold, InputError, MissingInformation, PairList, Protocol, parameter
from mdabench.data import counted, is_main, known_with_twins, match_pairs, read_pair_list


@dataclass
class Temporal(Protocol):
    """Methods train on every known pair, and are tested on those that a later release adds."""

    release: str | None = parameter(None, "the later pairs that protocol=temporal tests on", flag="release")

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        release = self._release(dataset)
        match = match_pairs(dataset, release)
        # A pair known under a synonym or a sibling locus is neither a discovery nor a fair candidate.
        known = known_with_twins(dataset)
        new = match.cells & ~known
        # A pair is tested once, however many twin cells it marks.
        tested = new & is_main(dataset, "mirna")[:, None] & is_main(dataset, "disease")
        if not new.any() or (known | new).all():
            raise InputError(
                f"{release.name} leaves nothing to test: it must add some, but not all, of the unknown "
                f"pairs between the miRNAs and diseases of {dataset.name}."
            )
        note = (
            f"{release.name} adds {tested.sum():,} pairs to {dataset.name}. "
            f"Not tested: {counted(match.unmatched_pairs, 'pair')}, under names not matched: "
            f"{_some(match.unmatched_mirnas, dataset.sides[0])} "
            f"and {_some(match.unmatched_diseases, dataset.sides[1])}."
        )
        unmatched = {"mirna": list(match.unmatched_mirnas), "disease": list(match.unmatched_diseases)}
        rows, columns = np.nonzero(tested)
        yield Fold(
            rows,
            columns,
            candidates=~known & ~new,
            is_later=True,
            notes=[*release.notes, note],
            unmatched=unmatched,
        )

    def _release(self, dataset: Dataset) -> PairList:
        if self.release is not None:
            return read_pair_list(self.release, Path(self.release).name)
        release = dataset.later_release() if dataset.later_release else None
        if release is None:
            raise MissingInformation(
                f"{dataset.name} has no later release of its own. Give one with --release FILE."
            )
        return release


def _some(names: Sequence[str], what: str) -> str:
    if not names:
        return counted(0, what)
    more = "; the run's manifest lists all" if len(names) > 3 else ""
    return f"{counted(len(names), what)} ({'; '.join(list(names)[:3])}{more})"
