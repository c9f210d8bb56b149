"""Merging the spellings, arms and loci of one name."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mdabench import Indices, Side
from mdabench.data import NOUNS, counted, disease_key, mirna_key, name_key, positions, precursor, quoted, tidy
from mdabench_files.cues import is_mirna, share
from mdabench_files.listing import Axis
from mdabench_files.log import Log


@dataclass
class Folding:
    """The rule by which one side's names are merged."""

    side: Side
    aliases: Mapping[str, str]
    keep_names: bool

    def rename(self, name: str) -> str:
        return self.aliases.get(disease_key(name)) or self.aliases.get(mirna_key(name), name)

    def key(self, name: str) -> str:
        return self.rename(name) if self.keep_names else name_key(self.side)(self.rename(name))

    def apply(self, axis: Axis, log: Log) -> tuple[list[str], Indices]:
        """The merged names, and for each of the file's names the position of its merged one."""
        if axis.origin == "numbers":
            return axis.names, np.arange(len(axis.names))
        groups = [*positions(axis.names, self.key).items()]
        # Sorted, so that the order of a file's rows cannot change the folds. A name file states an order.
        if axis.origin != "name file":
            groups.sort()
        uses = np.bincount(axis.codes, minlength=len(axis.names))
        names, target = [], np.zeros(len(axis.names), dtype=np.intp)
        for position, (_, members) in enumerate(groups):
            target[members] = position
            spellings = [(self.rename(axis.names[i]), axis.names[i], uses[i]) for i in members]
            # An alias's target first, then the commonest spelling.
            best = min(spellings, key=lambda found: (found[0] == found[1], -found[2], found[0]))[0]
            names.append(self._shown(best))
        self._report(axis, names, [members for _, members in groups], log)
        return names, target

    def _shown(self, name: str) -> str:
        if self.keep_names:
            return name
        # "mir7" may be no more than a label, so it is not dressed up as hsa-mir-7.
        return (self.side == "mirna" and "-" in tidy(name) and precursor(name)) or tidy(name)

    def _report(self, axis: Axis, names: list[str], groups: list[list[int]], log: Log) -> None:
        noun = NOUNS[self.side]
        if len(names) < len(axis.names):
            log.notes.append(f"Merged {len(axis.names):,} {noun} names into {len(names):,}.")
        for name, members in zip(names, groups, strict=True):
            written = sorted(axis.names[index] for index in members)
            if len(written) > 1 or tidy(written[0]) != tidy(name):
                heading = f"{'Merged' if len(written) > 1 else 'Renamed'} {noun} names"
                log.detail(heading, f"{name} <- {quoted(written, len(written))}")
        if self.side == "mirna" and 0.5 < share(names, is_mirna) < 1:
            odd = [name for name in names if not is_mirna(name)]
            log.notes.append(f"Kept {counted(len(odd), 'name')} unlike a miRNA's: {quoted(odd)}.")
            log.detail("Names unlike a miRNA's", *odd)
