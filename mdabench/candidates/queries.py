"""From the names that a user typed to the cells that `predict` may offer as candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdabench.core.arrays import Mask
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.data import counted, disease_key, find_name, is_main, known_with_twins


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
    offered = offered & is_main(dataset, "disease")
    found += [query for name in mirnas for query in _of_mirna(dataset, name, offered, isolated)]
    found = found or [Query("all pairs", offered, np.zeros_like(offered))]
    for query in found:
        if not query.candidates.any():
            raise InputError(f"There are no candidates for {query.name}: every pair is already known.")
    return list({query.name: query for query in found}.values())


def _of_disease(dataset: Dataset, typed: str, offered: Mask, isolated: bool) -> Query:
    """Of twin columns, the one with the most pairs is ranked, whichever name was typed."""
    column, *twins = find_name(typed, dataset, "disease")
    name, degrees = dataset.diseases[column], dataset.associations.sum(axis=0)
    notes = [] if disease_key(name) == disease_key(typed) else [f"'{typed}' is '{name}' in this dataset."]
    fate = "erased too" if isolated else "not offered as new"
    notes += [
        f"Under its other name '{dataset.diseases[twin]}': {counted(int(degrees[twin]), 'pair')}, {fate}."
        for twin in twins
    ]
    columns = np.arange(dataset.shape[1])
    erased = np.broadcast_to(np.isin(columns, [column, *twins]) & isolated, dataset.shape)
    return Query(name, offered & (columns == column), erased, notes)


def _of_mirna(dataset: Dataset, typed: str, offered: Mask, isolated: bool) -> list[Query]:
    """Where the dataset keeps a precursor's loci apart: the one that was typed, or else a query for each."""
    loci = sorted(find_name(typed, dataset, "mirna"))
    as_typed = [row for row in loci if disease_key(dataset.mirnas[row]) == disease_key(typed)]
    rows = np.arange(dataset.shape[0])[:, None]
    erased = np.broadcast_to(np.isin(rows, loci) & isolated, dataset.shape)
    found = []
    for row in as_typed or loci:
        name = dataset.mirnas[row]
        notes = [] if as_typed else [f"'{typed}' is '{name}' in this dataset."]
        found.append(Query(name, offered & (rows == row), erased, notes))
    return found
