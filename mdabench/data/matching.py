"""Finding a dataset's miRNAs and diseases under the names that other sources, and people, use."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from mdabench.core.arrays import Mask, Side
from mdabench.core.dataset import Dataset, PairList
from mdabench.core.errors import InputError
from mdabench.data.names import (
    disease_key,
    mirna_key,
    name_key,
    positions,
    synonym_key,
    tidy,
    twin_groups,
    twin_key,
)


@dataclass(frozen=True, eq=False)
class Match:
    """A list of pairs laid over a dataset. Unmatched names are spelt as the list spells them."""

    cells: Mask
    unmatched_mirnas: Sequence[str]
    unmatched_diseases: Sequence[str]
    unmatched_pairs: int
    """Distinct pairs of the list whose miRNA or disease the dataset lacks."""


def known_with_twins(dataset: Dataset) -> Mask:
    """The cells that are known under their own disease or under a twin of it."""
    return spread_over(dataset.associations > 0, twin_groups(dataset.diseases))


def spread_over(cells: Mask, groups: Sequence[Sequence[int]]) -> Mask:
    """The cells, and those of the same row in the other columns of each one's group."""
    spread = cells.copy()
    for group in groups:
        spread[:, group] = cells[:, group].any(axis=1, keepdims=True)
    return spread


def match_pairs(dataset: Dataset, pair_list: PairList) -> Match:
    """Mark every cell that the list names. One pair can mark several: loci, twins or mapped names."""
    pairs = set(pair_list.pairs)
    by_precursor = positions(dataset.mirnas, mirna_key)
    rows = {name: by_precursor.get(mirna_key(name), []) for name in {mirna for mirna, _ in pairs}}
    columns = _columns(dataset.diseases, {disease for _, disease in pairs}, pair_list)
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


def _columns(diseases: Sequence[str], listed: set[str], pair_list: PairList) -> dict[str, list[int]]:
    """Each listed name's columns: by the list's own name map if it has one, else by `synonym_key`."""
    if not pair_list.disease_names:
        by_synonym = positions(diseases, synonym_key)
        return {name: by_synonym.get(synonym_key(name), []) for name in listed}
    name_map = {disease_key(ours): theirs for ours, theirs in pair_list.disease_names.items()}
    mapped = defaultdict(list)
    for column, disease in enumerate(diseases):
        for name in name_map.get(disease_key(disease), [disease]):
            mapped[disease_key(name)].append(column)
    return {name: mapped[disease_key(name)] for name in listed}


def find_name(query: str, names: Sequence[str], side: Side) -> list[int]:
    """Where `query` stands among `names`, with its twins. A near miss is an error with suggestions."""
    if side == "mirna":
        # A dataset that keeps loci or arms apart must answer to the exact name of one.
        found = positions(names, _plain).get(_plain(query))
        found = found or positions(names, mirna_key).get(mirna_key(query))
    else:
        is_exact = disease_key(query) in map(disease_key, names)
        key = twin_key if is_exact else synonym_key
        found = positions(names, key).get(key(query))
    if found:
        return found
    close = ", ".join(f"'{name}'" for name in _suggestions(query, names, side))
    hint = f"Did you mean {close}?" if close else f"`mdabench data --names {side}` lists them."
    raise InputError(f"The dataset has no {'miRNA' if side == 'mirna' else side} '{query}'. {hint}")


def _plain(name: str) -> str:
    return tidy(name).casefold()


def _suggestions(query: str, names: Sequence[str], side: Side, count: int = 5) -> list[str]:
    """Names that hold every word of the query, then names spelt much like it."""
    key = name_key(side) if side == "mirna" else synonym_key
    spelling = {key(name): tidy(name) for name in names}
    words = key(query).split()
    holding = sorted((k for k in spelling if words and all(word in k for word in words)), key=len)
    as_typed = {_plain(name): tidy(name) for name in names}
    alike = [as_typed[k] for k in get_close_matches(_plain(query), as_typed, n=count, cutoff=0.7)]
    alike += [spelling[k] for k in get_close_matches(key(query), spelling, n=count, cutoff=0.7)]
    # One word may be right where the other is mistyped, as in "lung cancr".
    sharing = sorted((k for k in spelling if set(words) & set(k.split())), key=len)
    return list(dict.fromkeys([spelling[k] for k in holding] + alike + [spelling[k] for k in sharing]))[
        :count
    ]
