"""Merging the spellings, synonyms, arms and loci of one name."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mdabench import Indices, Side
from mdabench.data import NOUNS, Vocabulary, counted, positions, precursor, quoted, tidy
from mdabench_files.cues import is_mirna, share
from mdabench_files.listing import Axis
from mdabench_files.log import Log


@dataclass
class Folding:
    """The rule by which one side's names are merged."""

    side: Side
    vocabulary: Vocabulary
    keep_names: bool

    def key(self, name: str) -> str:
        return self.vocabulary.renamed(name) if self.keep_names else self.vocabulary.key(name, self.side)

    def apply(self, axis: Axis, log: Log) -> tuple[list[str], Indices]:
        """The merged names, and for each of the file's names the position of its merged one."""
        if axis.origin == "numbers":
            return axis.names, np.arange(len(axis.names))
        by_key = positions(axis.names, self.key)
        # Sorted, so that the order of a file's rows cannot change the folds. A name file states an order.
        groups = [by_key[key] for key in (by_key if axis.origin == "name file" else sorted(by_key))]
        if self.keep_names and len(set(axis.names)) < len(axis.names):  # a repeated name keeps each place
            groups = [[index] for index in range(len(axis.names))]
        uses, seen = np.bincount(axis.codes, minlength=len(axis.names)), Counter[str]()
        names, target = [], np.zeros(len(axis.names), dtype=np.intp)
        for position, members in enumerate(groups):
            target[members] = position
            spellings = [(self.vocabulary.renamed(axis.names[i]), axis.names[i], uses[i]) for i in members]
            # An alias's target first, then the commonest spelling.
            best = min(spellings, key=lambda found: (found[0] == found[1], -found[2], found[0]))[0]
            name = best if self.keep_names else self.vocabulary.shown(best, self.side)
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
        self._report(axis, names, groups, log)
        return names, target

    def _report(self, axis: Axis, names: list[str], groups: list[list[int]], log: Log) -> None:
        noun = NOUNS[self.side]
        if len(names) < len(axis.names):
            log.notes.append(f"Merged {len(axis.names):,} {noun} names into {len(names):,}.")
        for name, members in zip(names, groups, strict=True):
            written = sorted(axis.names[index] for index in members)
            if len(written) > 1 or tidy(written[0]) != tidy(name):
                heading = f"{'Merged' if len(written) > 1 else 'Renamed'} {noun} names"
                log.detail(heading, f"{name} <- {quoted(written, len(written))}")
        odd = [name for name in names if not precursor(name)]
        if self.side == "mirna" and odd and share(names, is_mirna) > 0.5:
            log.notes.append(f"Kept {counted(len(odd), 'name')} unlike one miRNA's: {quoted(odd)}.")
            log.detail("Names unlike one miRNA's", *odd)
