"""A dataset: the known pairs, their names, and what else is known about either side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType

import numpy as np

from mdabench.core.arrays import SIDES, Matrix, Side, digest, frozen
from mdabench.core.errors import InputError

MAX_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class SideInformation:
    """Everything about the miRNAs and diseases except the pairs. Similarities are computed from it."""

    mirna_matrices: Mapping[str, Matrix] = field(default_factory=dict)
    disease_matrices: Mapping[str, Matrix] = field(default_factory=dict)
    tree_numbers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Disease name -> its places in a MeSH-like tree, such as "C04.588.180"."""
    tree_terms: Mapping[str, str] = field(default_factory=dict)
    """Tree number -> its term, so that an ancestor with several numbers counts once."""
    families: Mapping[str, str] = field(default_factory=dict)
    sequences: Mapping[str, str] = field(default_factory=dict)
    leaky: Sequence[str] = ()
    """Names of matrices computed from pairs that are also test pairs. Only a leaky preset sees them."""
    unavailable: Mapping[str, str] = field(default_factory=dict)
    """Field name -> why it is empty, for the error that a similarity raises."""

    def matrices(self, side: Side) -> Mapping[str, Matrix]:
        return self.mirna_matrices if side == "mirna" else self.disease_matrices

    def read_only(self, *, with_leaky: bool) -> "SideInformation":
        """A copy for plugins to read."""
        mirna, disease = (
            {k: frozen(v) for k, v in self.matrices(side).items() if with_leaky or k not in self.leaky}
            for side in SIDES
        )
        return SideInformation(
            MappingProxyType(mirna),
            MappingProxyType(disease),
            MappingProxyType({name: tuple(numbers) for name, numbers in self.tree_numbers.items()}),
            MappingProxyType(dict(self.tree_terms)),
            MappingProxyType(dict(self.families)),
            MappingProxyType(dict(self.sequences)),
            tuple(self.leaky),
            MappingProxyType(dict(self.unavailable)),
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    """Known associations (miRNAs x diseases, 0 or 1) with names and side information."""

    associations: Matrix
    mirnas: Sequence[str]
    diseases: Sequence[str]
    side_information: SideInformation = field(default_factory=SideInformation)
    name: str = ""
    citation: str = ""
    simulated: bool = False
    notes: Sequence[str] = ()
    """Facts that a reader of the results needs. The terminal and the report show them."""
    default_similarity: str | None = None
    """The preset to use when the user names none, if `leak_free` does not suit this data."""
    leaky: bool = False
    """Marks every result, because side information that any method may use looks computed from the pairs."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "mirnas", tuple(map(str, self.mirnas)))
        object.__setattr__(self, "diseases", tuple(map(str, self.diseases)))
        check_size(*self.shape)
        object.__setattr__(self, "associations", frozen(self.associations))
        if self.associations.shape != self.shape:
            raise InputError(
                f"The associations have shape {self.associations.shape}, "
                f"but there are {self.shape[0]} miRNAs (rows) and {self.shape[1]} diseases (columns)."
            )
        if not ((self.associations == 0) | (self.associations == 1)).all():
            raise InputError("The associations hold values other than 0 and 1.")
        for side in SIDES:
            self._check_side(side)
        # Frozen once here, the matrices are shared by every preset of a sweep.
        mirna, disease = ({k: frozen(v) for k, v in self.side_information.matrices(s).items()} for s in SIDES)
        known = replace(self.side_information, mirna_matrices=mirna, disease_matrices=disease)
        object.__setattr__(self, "side_information", known)

    def _check_side(self, side: Side) -> None:
        names = self.names(side)
        repeated = [name for name, count in Counter(names).items() if count > 1]
        if repeated:
            raise InputError(f"The {side} name '{repeated[0]}' appears more than once.")
        for name, matrix in self.side_information.matrices(side).items():
            if np.shape(matrix) != (len(names), len(names)):
                raise InputError(
                    f"The {side} matrix '{name}' has shape {np.shape(matrix)}, "
                    f"but there are {len(names)} {side} names."
                )

    def names(self, side: Side) -> Sequence[str]:
        return self.mirnas if side == "mirna" else self.diseases

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.mirnas), len(self.diseases)

    @property
    def pairs(self) -> int:
        return int(np.count_nonzero(self.associations))

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a pair, a name or any side information does."""
        known = self.side_information
        parts: list[object] = [self.associations, self.mirnas, self.diseases, sorted(known.leaky)]
        parts += map(dict, (known.tree_numbers, known.tree_terms, known.families, known.sequences))
        for side in SIDES:
            for name, matrix in sorted(known.matrices(side).items()):
                parts += [side, name, np.asarray(matrix)]
        return digest(*parts)


@dataclass(frozen=True)
class PairList:
    """Pairs by name from outside a dataset: a later release, or evidence for candidates."""

    name: str
    pairs: Sequence[tuple[str, str]]
    """(miRNA, disease), spelt as the source spells them."""
    disease_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A dataset's disease name -> the names that this source uses for it."""
    notes: Sequence[str] = ()
    """What was left out in reading it."""


def check_size(mirnas: int, diseases: int) -> None:
    """Refuse a dataset too large to hold, before anything is allocated for it."""
    if mirnas * diseases > MAX_CELLS:
        raise InputError(
            f"{mirnas:,} miRNAs x {diseases:,} diseases is {mirnas * diseases:,} cells; "
            f"the limit is {MAX_CELLS:,}."
        )
    if max(mirnas, diseases) ** 2 > 8 * MAX_CELLS:
        raise InputError(
            f"A similarity between {max(mirnas, diseases):,} names would not fit in memory; "
            f"the limit is {int((8 * MAX_CELLS) ** 0.5):,} names a side."
        )
