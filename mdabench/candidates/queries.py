"""From the names that a user typed to the cells that `predict` may offer as candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdabench.candidates.cold_start import with_disease
from mdabench.core.arrays import Mask, Side
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.core.spec import RunSpec
from mdabench.data import counted, disease_key, find_name, is_main, known_with_twins
from mdabench.data.lookup import find_disease


@dataclass(frozen=True, eq=False)
class Query:
    """One ranked list."""

    name: str
    side: Side | None
    """That of the name. None for all pairs."""
    dataset: Dataset
    """The one asked for, or a wider one if that lacks the disease."""
    cells: Mask
    """Those that the list is about, known or not."""
    erased: Mask | None = None
    """If the query is isolated, the cells whose pairs the fit does not see."""
    is_cold: bool = False
    """Whether the name has no pairs."""
    notes: Sequence[str] = ()

    def candidates(self, known: Mask) -> Mask:
        # Once a query's pairs are erased, finding them again is the test.
        return self.cells & ~known if self.erased is None else self.cells


def queries(spec: RunSpec, diseases: Sequence[str], mirnas: Sequence[str], isolated: bool) -> list[Query]:
    """A query for each name; with no names, one for all pairs."""
    dataset = spec.dataset
    found = [_of_disease(spec, name, isolated) for name in diseases]
    found += [query for name in mirnas for query in _of_mirna(dataset, name, isolated)]
    found = found or [all_pairs(dataset)]
    known = known_with_twins(dataset)
    for query in found:
        if query.erased is not None and not (query.erased & known).any():
            raise _nothing_to_erase(dataset, query.name)
        if query.dataset is dataset and not query.candidates(known).any():
            raise InputError(f"There are no candidates for {query.name}: every pair is already known.")
    return list({query.name: query for query in found}.values())


def _nothing_to_erase(dataset: Dataset, name: str) -> InputError:
    return InputError(f"--isolated has no effect: {dataset.name} has no pair of {name} to erase.")


def all_pairs(dataset: Dataset) -> Query:
    return Query("all pairs", None, dataset, np.outer(is_main(dataset, "mirna"), is_main(dataset, "disease")))


def _of_disease(spec: RunSpec, typed: str, isolated: bool) -> Query:
    dataset, name = spec.dataset, find_disease(typed, spec.dataset)
    notes = [] if disease_key(name) == disease_key(typed) else [f"'{typed}' is read as '{name}'."]
    if name not in dataset.diseases:
        if isolated:
            raise _nothing_to_erase(dataset, name)
        dataset, changes = with_disease(spec, name)
        notes += changes
    query = _of_column(dataset, name, isolated)
    return replace(query, notes=[*notes, *query.notes])


def _of_column(dataset: Dataset, name: str, isolated: bool) -> Query:
    """Of twin columns or rows, the one with the most pairs is ranked, whichever name was typed."""
    column, *twins = find_name(name, dataset, "disease")
    degrees = dataset.associations.sum(axis=0)
    fate = "erased too" if isolated else "not offered as new"
    notes = [
        f"Under its other name '{dataset.diseases[twin]}': {counted(int(degrees[twin]), 'pair')}, {fate}."
        for twin in twins
    ]
    columns = np.arange(dataset.shape[1])
    return Query(
        name,
        "disease",
        dataset,
        cells=np.outer(is_main(dataset, "mirna"), columns == column),
        erased=np.broadcast_to(np.isin(columns, [column, *twins]), dataset.shape) if isolated else None,
        is_cold=not degrees[column],
        notes=notes,
    )


def _of_mirna(dataset: Dataset, typed: str, isolated: bool) -> list[Query]:
    """Where the dataset keeps a precursor's loci apart: the one that was typed, or else a query for each."""
    loci = sorted(find_name(typed, dataset, "mirna"))
    as_typed = [row for row in loci if disease_key(dataset.mirnas[row]) == disease_key(typed)]
    rows = np.arange(dataset.shape[0])[:, None]
    return [
        Query(
            dataset.mirnas[row],
            "mirna",
            dataset,
            cells=(rows == row) & is_main(dataset, "disease"),
            erased=np.broadcast_to(np.isin(rows, loci), dataset.shape) if isolated else None,
            is_cold=not dataset.associations[row].any(),
            notes=[] if as_typed else [f"'{typed}' is read as '{dataset.mirnas[row]}'."],
        )
        for row in as_typed or loci
    ]
