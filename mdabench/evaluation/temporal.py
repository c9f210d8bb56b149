"""The temporal protocol: train on one release, test on the pairs that a later one adds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mdabench.core.dataset import Dataset, PairList
from mdabench.core.errors import InputError
from mdabench.core.interfaces import DatasetLoader
from mdabench.core.parameters import parameter
from mdabench.data import known_with_twins, match_pairs, read_pair_list
from mdabench.evaluation.protocols import Fold, Protocol, Split


@dataclass
class Temporal(Protocol):
    """Trains on every pair and tests on those that a later release adds."""

    release: str | None = parameter(None, "a file of later pairs, as --release gives it")

    def split(self, dataset: Dataset, seed: int, loader: DatasetLoader | None = None) -> Split:
        release = self._release(dataset, loader)
        match = match_pairs(dataset, release)
        # A pair known under a twin name is neither a discovery nor a fair candidate.
        known = known_with_twins(dataset)
        new = match.cells & ~known
        if not new.any() or (known | new).all():
            raise InputError(
                f"{release.name} leaves nothing to test: it must add some, but not all, of the unknown "
                f"pairs between the miRNAs and diseases of {dataset.name}."
            )
        note = (
            f"{release.name} adds {new.sum():,} pairs to {dataset.name}. Names not matched: "
            f"{_some(match.unmatched_mirnas, 'miRNAs')} and {_some(match.unmatched_diseases, 'diseases')}."
        )
        unmatched = {"mirna": list(match.unmatched_mirnas), "disease": list(match.unmatched_diseases)}
        rows, columns = np.nonzero(new)
        return Split([Fold(rows, columns)], ~known & ~new, [*release.notes, note], unmatched)

    def _release(self, dataset: Dataset, loader: DatasetLoader | None) -> PairList:
        if self.release is not None:
            return replace(read_pair_list(Path(self.release)), name=Path(self.release).name)
        release = loader.later_release() if loader else None
        if release is None:
            raise InputError(f"{dataset.name} has no later release of its own. Give one with --release FILE.")
        return release


def _some(names: Sequence[str], what: str) -> str:
    if not names:
        return f"0 {what}"
    more = "; the run's manifest lists all" if len(names) > 3 else ""
    return f"{len(names):,} {what} ({'; '.join(list(names)[:3])}{more})"
