"""Attributes: all that is known besides the pairs, each with where it came from."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from mdabench.core.arrays import Indices, Matrix, digest, frozen
from mdabench.core.errors import InputError, unknown_name

Axis: TypeAlias = Literal["mirna", "disease", "pair"]
Origin: TypeAlias = Literal["independent", "declared", "unverified", "suspected", "from_pairs"]


@dataclass(frozen=True, eq=False)
class Deferred:
    """Values of an `Attribute` that load when they are first read, in each process that reads them.

    Args:
        load: Returns the values. It is pickled for the workers.
        version: Stands for the values in fingerprints, so it must change whenever they would.
    """

    load: Callable[[], Any]
    version: str
    held: list[Any] = field(default_factory=list, init=False, repr=False)
    """The values, once they are loaded."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.load, self.version)

    def get(self) -> Any:
        if not self.held:
            self.held.append(self.load())
        return self.held[0]


@dataclass(frozen=True, eq=False)
class Attribute:
    """Side information, with its origin.

    Args:
        values: For a side, a row for each name: an array, a sparse matrix, a list of texts, or a dict,
            Series or DataFrame by name. A square array is a matrix between the names. For pairs, a
            DataFrame with the columns `row` and `column`, and `time` if the rows are dated.
            A side's values may be `Deferred`.
        axis: "mirna", "disease" or "pair".
        origin: "independent" of the pairs, computed "from_pairs" of the dataset, or "unverified".
            A user's file is "declared" under `--independent`, and "suspected" if it looks computed
            from pairs.
        date: Of the latest knowledge in it, such as "2015-05". It is for readers, and hides nothing.
    """

    values: Any
    axis: Axis
    origin: Origin = "unverified"
    date: str = ""

    def __post_init__(self) -> None:
        for word, value, allowed in ("axis", self.axis, Axis), ("origin", self.origin, Origin):
            if value not in get_args(allowed):
                raise unknown_name(word, str(value), get_args(allowed))
        if isinstance(self.values, Deferred) and self.axis == "pair":
            raise InputError("Rows about pairs cannot be Deferred: each fold must hide its own.")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(self.values, np.ndarray):  # arrays come out of a pickle writable
            vars(self)["values"] = frozen(self.values)

    def aligned(self, mirnas: Sequence[str], diseases: Sequence[str]) -> "Attribute":
        """A frozen copy in the order of these names. The other methods take this form for granted."""
        if isinstance(self.values, Deferred):
            load = partial(_aligned_values, self, mirnas, diseases)
            return replace(self, values=Deferred(load, self.values.version))
        if self.axis == "pair":
            return replace(self, values=_pair_table(self.values, len(mirnas), len(diseases)))
        names = mirnas if self.axis == "mirna" else diseases
        rows = _frozen_rows(_in_order(self.values, names))
        count = len(rows) if isinstance(rows, tuple) else rows.shape[0]
        if count != len(names):
            raise InputError(f"it has {count} rows, but there are {len(names)} {self.axis} names.")
        return replace(self, values=rows)

    def loaded(self) -> "Attribute":
        """With its values in place of a `Deferred`."""
        return replace(self, values=self.values.get()) if isinstance(self.values, Deferred) else self

    def read(self) -> Any:
        """The values for a plugin. What cannot be frozen is copied: a fold could leave its pairs in it."""
        if isinstance(self.values, Deferred):
            return self.loaded().read()
        if isinstance(self.values, tuple | np.ndarray):
            return self.values
        values = self.values.copy()
        if self.axis != "pair":
            values.data.setflags(write=False)
        return values

    @property
    def fingerprint(self) -> str:
        values = self.values
        if isinstance(values, Deferred):
            parts: list[Any] = ["deferred", values.version]
        elif self.axis == "pair":
            parts = [list(values), values.to_numpy(object).tolist()]
        elif isinstance(values, tuple | np.ndarray):
            parts = [values]
        else:
            parts = [values.shape, values.data, values.indices, values.indptr]
        return digest(self.axis, self.origin, *parts)

    def take(self, rows: Indices, columns: Indices) -> "Attribute":
        """For a dataset of only these rows and columns, in this order."""
        values = self.values
        if isinstance(values, Deferred):
            load = partial(_taken_values, self, rows, columns)
            return replace(self, values=Deferred(load, digest(values.version, rows, columns)))
        if self.axis == "pair":
            values = values[values["row"].isin(rows) & values["column"].isin(columns)].copy()
            for name, kept in ("row", rows), ("column", columns):
                values[name] = values[name].map({old: new for new, old in enumerate(kept.tolist())})
            return replace(self, values=values)
        kept = rows if self.axis == "mirna" else columns
        if isinstance(values, tuple):
            return replace(self, values=[values[index] for index in kept])
        is_square = values.shape == (values.shape[0],) * 2
        return replace(self, values=values[kept][:, kept] if is_square else values[kept])

    def visible(self, associations: Matrix, cut: float | None = None) -> "Attribute":
        """Of rows about pairs, those about these training pairs and dated no later than the cut.

        Rows about unknown cells go too. If they stayed, a missing row would point to a hidden pair.
        """
        table = self.values
        kept = associations[table["row"], table["column"]] > 0
        if cut is not None:
            kept &= table["time"].to_numpy(float) <= cut if "time" in table else False
        return replace(self, values=table[kept].reset_index(drop=True))


def _aligned_values(attribute: Attribute, mirnas: Sequence[str], diseases: Sequence[str]) -> Any:
    loaded = attribute.loaded()
    try:
        return loaded.aligned(mirnas, diseases).values
    except InputError as error:
        raise InputError(f"A deferred attribute does not fit: {error}") from None


def _taken_values(attribute: Attribute, rows: Indices, columns: Indices) -> Any:
    return attribute.loaded().take(rows, columns).values


def _in_order(values: Any, names: Sequence[str]) -> Any:
    """Values given by name, in the order of the names."""
    if isinstance(values, Mapping):
        if values.keys().isdisjoint(names):
            raise InputError(f"none of its keys is a name of the dataset, such as '{names[0]}'.")
        return [values.get(name) for name in names]
    if not hasattr(values, "iloc"):
        return values
    if list(values.index) == list(range(len(names))):
        return values.to_numpy()
    values = values.rename(index=str)
    if not (values.index.is_unique and set(names) <= set(values.index)):
        raise InputError("its index must hold every name of the dataset, once.")
    is_square = values.ndim == 2 and set(values.columns) == set(values.index)
    return (values.loc[list(names), list(names)] if is_square else values.loc[list(names)]).to_numpy()


def _frozen_rows(values: Any) -> Any:
    """Numbers as a float array or a CSR array; anything else as nested tuples."""
    if hasattr(values, "tocsr"):
        from scipy.sparse import csr_array

        sparse = csr_array(values, dtype=float, copy=True)
        sparse.sum_duplicates()
        return sparse
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "biuf":
        values = _as_tuples(values)
    if not isinstance(values, tuple) and np.ndim(values) == 0:
        raise InputError(f"its values must be a row for each name, not one {type(values).__name__}.")
    with suppress(ValueError):  # rows of different lengths
        if np.asarray(values).dtype.kind in "biuf":
            return frozen(values)
    return values


def _as_tuples(value: Any) -> Any:
    if isinstance(value, str):  # by far the commonest
        return value
    if isinstance(value, np.ndarray):
        return _as_tuples(value.tolist())
    if isinstance(value, set | frozenset):
        return _as_tuples(sorted(value))
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value


def _pair_table(values: Any, mirnas: int, diseases: int) -> Any:
    import pandas as pd

    if not isinstance(values, pd.DataFrame) or not {"row", "column"} <= set(values):
        raise InputError("rows about pairs must be a DataFrame with the columns 'row' and 'column'.")
    for name, size in ("row", mirnas), ("column", diseases):
        if not values[name].isin(range(size)).all():
            raise InputError(f"'{name}' must hold positions from 0 to {size - 1}.")
    if "time" in values and not pd.api.types.is_numeric_dtype(values["time"]):
        raise InputError("'time' must hold numbers, such as years or PubMed ids.")
    # A category would outlive the rows that a fold hides, and a list in a cell could be written to.
    table = values.astype(dict.fromkeys(values.select_dtypes("category"), object))
    cells = {name: column.map(_as_tuples) for name, column in table.items() if column.dtype == object}
    return pd.DataFrame({**table, **cells}).astype({"row": int, "column": int}).reset_index(drop=True)
