"""Finding a dataset's miRNAs and diseases under the names that other sources use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mdabench.core.arrays import SIDES, Mask, Side
from mdabench.core.dataset import Dataset, PairList
from mdabench.data.names import positions
from mdabench.data.vocabulary import rule_of

Groups = Sequence[Sequence[int]]


@dataclass(frozen=True, eq=False)
class Match:
    """A list of pairs laid over a dataset. Unmatched names are spelt as the list spells them."""

    cells: Mask
    unmatched_mirnas: Sequence[str]
    unmatched_diseases: Sequence[str]
    unmatched_pairs: int
    """Distinct pairs of the list whose miRNA or disease the dataset lacks."""


def places(dataset: Dataset, side: Side) -> dict[str, list[int]]:
    """Key -> the rows of that miRNA, or the columns of that disease, the one with the most pairs first."""
    profiles = dataset.associations if side == "mirna" else dataset.associations.T
    found = positions(dataset.names(side), partial(rule_of(dataset).key, side=side))
    for group in found.values():
        if len(group) > 1:
            group.sort(key=lambda index: -profiles[index].sum())
    return found


def twin_groups(dataset: Dataset, side: Side) -> list[list[int]]:
    """The rows of one miRNA (its loci), or the columns of one disease (its synonyms), where several."""
    return [group for group in places(dataset, side).values() if len(group) > 1]


def is_main(dataset: Dataset, side: Side) -> Mask:
    """For each row or column, whether it stands for its twins: it is the one with the most pairs."""
    main = np.zeros(len(dataset.names(side)), bool)
    main[[group[0] for group in places(dataset, side).values()]] = True
    return main


def known_with_twins(dataset: Dataset) -> Mask:
    """The cells that are known under their own names, a synonym of the disease or a sibling locus."""
    return spread_over(dataset.associations > 0, *(twin_groups(dataset, side) for side in SIDES))


def spread_over(cells: Mask, row_groups: Groups, column_groups: Groups) -> Mask:
    """The cells, and all that differ from one of them only within these groups."""
    spread = cells.copy()
    for view, groups in (spread, row_groups), (spread.T, column_groups):
        for group in groups:
            view[list(group)] = view[list(group)].any(axis=0)
    return spread


def match_pairs(dataset: Dataset, pair_list: PairList) -> Match:
    """Mark every cell that the list names. A pair marks its twins too."""
    pairs, rule = set(pair_list.pairs), rule_of(dataset)

    def located(names: set[str], side: Side) -> dict[str, list[int]]:
        by_key = places(dataset, side)
        return {name: by_key.get(rule.key(name, side), []) for name in names}

    rows, columns = located({m for m, _ in pairs}, "mirna"), located({d for _, d in pairs}, "disease")
    cells = np.zeros(dataset.shape, dtype=bool)
    for mirna, disease in pairs:
        for row in rows[mirna]:
            cells[row, columns[disease]] = True
    return Match(
        cells,
        unmatched_mirnas=sorted(name for name, found in rows.items() if not found),
        unmatched_diseases=sorted(name for name, found in columns.items() if not found),
        unmatched_pairs=sum(not (rows[mirna] and columns[disease]) for mirna, disease in pairs),
    )
