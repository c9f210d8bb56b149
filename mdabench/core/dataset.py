"""A dataset: the known pairs, their names, and what else is known about them."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import numpy as np

from mdabench.core.arrays import SIDES, Matrix, Side, digest, frozen
from mdabench.core.attribute import Attribute
from mdabench.core.errors import InputError
from mdabench.core.naming import NameRule, Numbering
from mdabench.core.side_information import SideInformation

MAX_CELLS = 50_000_000
DATASET_EVENT = "mdabench.dataset"
"""The `sys.audit` event of a new `Dataset`, by which the audit sees a plugin load one."""


@dataclass(frozen=True)
class PairList:
    """Pairs by name from outside a dataset: a later release, or evidence for candidates."""

    name: str
    pairs: Sequence[tuple[str, str]]
    """(miRNA, disease), spelt as the source spells them."""
    _: KW_ONLY
    notes: Sequence[str] = ()
    """What was left out in reading it."""
    negatives: Sequence[tuple[str, str]] = ()
    """The rows that the source labels as no association."""


@dataclass(frozen=True)
class PublishedSplit:
    """The test set that comes with a benchmark, which `protocol=given` uses if it is given no file."""

    test: PairList
    _: KW_ONLY
    cut: float | None = None
    """If the test pairs are those first reported after some time, that time."""
    quoted: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Method -> metric -> the figure that the benchmark's paper gives. Shown as quoted, never ranked."""


@dataclass(frozen=True)
class Superseded:
    """Says that a dataset is an old release, whose candidates may have been reported since."""

    year: int
    """Of its latest pairs."""
    by: str
    """The name of the dataset to use instead."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Known associations (miRNAs x diseases, 0 or 1) with their names and attributes."""

    associations: Matrix
    mirnas: Sequence[str]
    """Unique names, one for each row."""
    diseases: Sequence[str]
    """Unique names, one for each column."""
    side_information: SideInformation = field(default_factory=SideInformation)
    """What the bundled similarities are computed from."""
    name: str = ""
    citation: str = ""
    simulated: bool = False
    """True if the pairs are invented. Results are then marked."""
    notes: Sequence[str] = ()
    """Facts that a reader of the results needs. The terminal and the report show them."""
    default_similarity: str | None = None
    """The preset to use when the user names none, if `leak_free` does not suit this data."""
    _: KW_ONLY
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    """What `train.attribute(name)` gives, besides the attributes of `side_information`."""
    sides: tuple[str, str] = ("miRNA", "disease")
    """What a report calls one row and one column, such as ("drug", "target")."""
    details: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Heading -> lines, for `mdabench data`."""
    later_release: Callable[[], PairList | None] | None = None
    """Loads the pairs that were found later. The harness takes this and `evidence` from the loader."""
    evidence: Mapping[str, Callable[[], PairList]] = field(default_factory=dict)
    """Name -> a function that loads the pairs for `predict --evidence NAME`."""
    published_split: PublishedSplit | None = None
    """The benchmark's own test set, for `protocol=given`."""
    superseded: Superseded | None = None
    papers: Callable[[], Iterable[tuple[str, str, int]]] | None = None
    """Loads (miRNA, disease, PubMed id) for `predict` to cite, besides any `pmid` of the `reports`."""
    vocabulary: NameRule | None = None
    """Which names mean the same. By default MeSH and miRBase say, if the miRNAs have miRBase's names."""
    numbering: Numbering | None = None
    """Unless given, a number in a test file is a position in `associations`."""
    with_names: Callable[[Mapping[Side, Sequence[str]]], "Dataset"] | None = None
    """Loads the dataset again with further names, which have no pairs but may have attributes."""
    all_attributes: Mapping[str, Attribute] = field(init=False, repr=False)
    """`attributes` and those of `side_information`. It is not an argument."""

    def __post_init__(self) -> None:
        own = vars(self)  # the fields are frozen
        own["mirnas"], own["diseases"] = tuple(map(str, self.mirnas)), tuple(map(str, self.diseases))
        check_size(*self.shape)
        own["associations"] = frozen(self.associations)
        self._check()
        own["attributes"] = self._aligned(self.attributes)
        usual = self._aligned(self.side_information.attributes(self.mirnas, self.diseases))
        own["all_attributes"] = {**usual, **self.attributes}
        sys.audit(DATASET_EVENT, self)

    def _check(self) -> None:
        if self.associations.shape != self.shape:
            raise InputError(
                f"The associations have shape {self.associations.shape}, "
                f"but there are {self.shape[0]} miRNAs (rows) and {self.shape[1]} diseases (columns)."
            )
        if not ((self.associations == 0) | (self.associations == 1)).all():
            raise InputError("The associations hold values other than 0 and 1.")
        if isinstance(self.sides, str) or len(self.sides) != 2 or not all(self.sides):
            raise InputError(f"The sides need two names, such as drug and target, not {self.sides!r}.")
        for side in SIDES:
            repeated = [name for name, count in Counter(self.names(side)).items() if count > 1]
            if repeated:
                raise InputError(f"The {side} name '{repeated[0]}' appears more than once.")

    def _aligned(self, attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
        aligned = {}
        for name, attribute in attributes.items():
            if not isinstance(attribute, Attribute):
                raise InputError(f"The attribute '{name}' must be an Attribute(values, axis, origin).")
            try:
                aligned[name] = attribute.aligned(self.mirnas, self.diseases)
            except InputError as error:
                raise InputError(f"The attribute '{name}' does not fit: {error}") from None
        return aligned

    def names(self, side: Side) -> Sequence[str]:
        return self.mirnas if side == "mirna" else self.diseases

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.mirnas), len(self.diseases)

    @cached_property
    def pairs(self) -> int:
        """The number of known pairs."""
        return int(np.count_nonzero(self.associations))

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a pair, a name, its meaning, an attribute or its origin does."""
        attributes = {name: attribute.fingerprint for name, attribute in self.all_attributes.items()}
        rule = self.vocabulary
        keys = [[rule.key(name, side) for name in self.names(side)] for side in SIDES] if rule else []
        return digest(self.associations, self.mirnas, self.diseases, attributes, *keys)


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
