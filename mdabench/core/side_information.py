"""The usual attributes by name: the disease tree, families, sequences and ready-made matrices."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from mdabench.core.arrays import SIDES, Matrix, Side, digest
from mdabench.core.attribute import Attribute, Origin
from mdabench.core.errors import InputError

BY_NAME: dict[str, Side] = {"tree_numbers": "disease", "families": "mirna", "sequences": "mirna"}


def matrix_name(name: str, side: Side) -> str:
    """The attribute that holds a ready-made matrix, such as "semantic_disease_matrix"."""
    return f"{name}_{side}_matrix"


@dataclass(frozen=True, eq=False)
class SideInformation:
    """A short way to give a `Dataset` the attributes that the bundled similarities read.

    All of them are unverified, until `as_independent` says otherwise.
    """

    mirna_matrices: Mapping[str, Matrix] = field(default_factory=dict)
    """Name -> a ready-made similarity matrix, such as "sequence"."""
    disease_matrices: Mapping[str, Matrix] = field(default_factory=dict)
    """The same for the diseases, such as "semantic"."""
    tree_numbers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Disease name -> its places in a MeSH-like tree, such as "C04.588.180"."""
    tree_terms: Mapping[str, str] = field(default_factory=dict)
    """Tree number -> its term, so that an ancestor with several numbers counts once."""
    families: Mapping[str, str] = field(default_factory=dict)
    """miRNA name -> its family."""
    sequences: Mapping[str, str] = field(default_factory=dict)
    """miRNA name -> its hairpin sequence."""
    leaky: Sequence[str] = ()
    """Names of matrices computed from the pairs. Only a leaky preset sees them."""
    unavailable: Mapping[str, str] = field(default_factory=dict)
    """Attribute -> why the dataset lacks it, for the error that reading it raises."""
    checksums: frozenset[str] = frozenset()
    """Of the values that are independent. A value that is replaced later is unverified again."""

    def as_independent(self) -> "SideInformation":
        """A copy that vouches for all it holds now, but for `leaky`: none was computed from the pairs."""
        parts = [getattr(self, name) for name in (*BY_NAME, "tree_terms")]
        parts += [*self.mirna_matrices.values(), *self.disease_matrices.values()]
        return replace(self, checksums=frozenset(map(_checksum, parts)))

    def matrices(self, side: Side) -> Mapping[str, Matrix]:
        return self.mirna_matrices if side == "mirna" else self.disease_matrices

    def attributes(self, mirnas: Sequence[str], diseases: Sequence[str]) -> dict[str, Attribute]:
        names, found = {"mirna": mirnas, "disease": diseases}, {}
        for name, side in BY_NAME.items():
            if (known := getattr(self, name)) and name not in self.unavailable:
                found[name] = Attribute([known.get(key) for key in names[side]], side, self._origin(known))
        if self.tree_terms:
            terms = [list(self._terms_above(disease)) for disease in diseases]
            found["tree_terms"] = Attribute(terms, "disease", self._origin(self.tree_terms))
        for side in SIDES:
            for name, matrix in self.matrices(side).items():
                if np.shape(matrix) != (len(names[side]),) * 2:
                    raise InputError(
                        f"The {side} matrix '{name}' has shape {np.shape(matrix)}, "
                        f"but there are {len(names[side])} {side} names."
                    )
                origin = "from_pairs" if name in self.leaky else self._origin(matrix)
                found[matrix_name(name, side)] = Attribute(np.asarray(matrix), side, origin)
        return found

    def _origin(self, values: object) -> Origin:
        return "independent" if _checksum(values) in self.checksums else "unverified"

    def _terms_above(self, disease: str) -> Iterator[tuple[str, str]]:
        for number in self.tree_numbers.get(disease, ()):
            while number:
                if number in self.tree_terms:
                    yield number, self.tree_terms[number]
                number = number.rpartition(".")[0]


def _checksum(values: object) -> str:
    return digest(dict(values) if isinstance(values, Mapping) else np.asarray(values))


@dataclass(eq=False)
class SideInformationView:
    """`train.side_information`: a fold's attributes under the field names of `SideInformation`."""

    _read: Callable[[str], Any]
    _available: Collection[str]
    _names: Callable[[Side], Sequence[str]]

    tree_numbers = cached_property(lambda self: self._by_name("tree_numbers"))
    families = cached_property(lambda self: self._by_name("families"))
    sequences = cached_property(lambda self: self._by_name("sequences"))
    mirna_matrices = property(lambda self: self.matrices("mirna"))
    disease_matrices = property(lambda self: self.matrices("disease"))

    @cached_property
    def tree_terms(self) -> Mapping[str, str]:
        rows = self._read("tree_terms") if "tree_terms" in self._available else ()
        return MappingProxyType({number: term for row in rows for number, term in row})

    def matrices(self, side: Side) -> Mapping[str, Matrix]:
        ending = matrix_name("", side)
        names = {name.removesuffix(ending): name for name in self._available if name.endswith(ending)}
        return _Matrices(names, self._read)

    def _by_name(self, attribute: str) -> Mapping[str, Any]:
        values = self._read(attribute) if attribute in self._available else ()
        rows = zip(self._names(BY_NAME[attribute]), values, strict=False)
        return MappingProxyType({name: value for name, value in rows if value is not None})


@dataclass(eq=False)
class _Matrices(Mapping[str, Matrix]):
    """A matrix counts as read when it is looked up, not when its name is listed."""

    attributes: Mapping[str, str]
    read: Callable[[str], Matrix]

    def __getitem__(self, name: str) -> Matrix:
        return self.read(self.attributes[name])

    def __contains__(self, name: object) -> bool:
        return name in self.attributes

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)
