"""From the names that a user typed to the cells that `predict` may offer as candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdabench.core.arrays import Mask
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.data import disease_key, find_name, known_with_twins, twin_groups


@dataclass(frozen=True, eq=False)
class Query:
    """One ranked list."""

    name: str
    candidates: Mask
    erased: Mask
    """The cells whose pairs the fit does not see. None, unless the query is isolated."""
    notes: Sequence[str] = ()


def queries(dataset: Dataset, diseases: Sequence[str], mirnas: Sequence[str], isolated: bool) -> list[Query]:
    """A query for each name; with no names, one for all pairs."""
    # Once a query's pairs are erased, finding them again is the test.
    offered = np.ones(dataset.shape, dtype=bool) if isolated else ~known_with_twins(dataset)
    found = [_of_disease(dataset, name, offered, isolated) for name in diseases]
    offered = offered & _one_of_each_twin(dataset)
    found += [query for name in mirnas for query in _of_mirna(dataset, name, offered, isolated)]
    found = found or [Query("all pairs", offered, np.zeros_like(offered))]
    for query in found:
        if not query.candidates.any():
            raise InputError(f"There are no candidates for {query.name}: every pair is already known.")
    return list({query.name: query for query in found}.values())


def _of_disease(dataset: Dataset, typed: str, offered: Mask, isolated: bool) -> Query:
    twins = find_name(typed, dataset.diseases, "disease")
    degrees = dataset.associations.sum(axis=0)
    as_typed = [j for j in twins if disease_key(dataset.diseases[j]) == disease_key(typed)]
    column = max(as_typed or twins, key=lambda j: degrees[j])
    name = dataset.diseases[column]
    notes = [] if as_typed else [f"'{typed}' is '{name}' in this dataset."]
    for twin in (j for j in twins if j != column):
        fate = "erased too" if isolated else "not offered as new"
        note = f"The {degrees[twin]:.0f} pairs under the twin name '{dataset.diseases[twin]}' are {fate}."
        if degrees[twin] > degrees[column] and not isolated:
            note += f" '{name}' has only {degrees[column]:.0f}, so the twin gives a better-informed list."
        notes.append(note)
    columns = np.arange(dataset.shape[1])
    erased = np.broadcast_to(np.isin(columns, twins) & isolated, dataset.shape)
    return Query(name, offered & (columns == column), erased, notes)


def _of_mirna(dataset: Dataset, typed: str, offered: Mask, isolated: bool) -> list[Query]:
    """A query for each locus, where the dataset keeps a precursor's loci apart."""
    loci = find_name(typed, dataset.mirnas, "mirna")
    rows = np.arange(dataset.shape[0])[:, None]
    erased = np.broadcast_to(np.isin(rows, loci) & isolated, dataset.shape)
    found = []
    for row in loci:
        name = dataset.mirnas[row]
        notes = [] if name.casefold() == typed.casefold() else [f"'{typed}' is '{name}' in this dataset."]
        found.append(Query(name, offered & (rows == row), erased, notes))
    return found


def _one_of_each_twin(dataset: Dataset) -> Mask:
    """The columns to list a disease under: of twins, the one with the most pairs."""
    degrees = dataset.associations.sum(axis=0)
    kept = np.ones(len(degrees), dtype=bool)
    for group in twin_groups(dataset.diseases):
        kept[group] = False
        kept[max(group, key=lambda j: degrees[j])] = True
    return kept
