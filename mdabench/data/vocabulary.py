"""The one rule for "the same miRNA" and "the same disease"."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mdabench.core.arrays import Side
from mdabench.core.dataset import Dataset
from mdabench.core.naming import NameRule
from mdabench.data.names import disease_key, mirna_key, precursor, tidy
from mdabench.data.thesaurus import Thesaurus, Tree, numbers_above, numbers_by_heading

_IDENTIFIER = re.compile(r"(?:mesh:? ?)?([cd]\d{6,9})|o?mim:? ?(\d{6})", re.IGNORECASE)
BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[-,_/()\[\].:]")
_PLURAL = re.compile(r"s (?<=[a-z]{4}s )")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Takes a name to its standard one. An empty vocabulary goes by spelling alone."""

    headings: Mapping[str, str] = field(default_factory=dict)
    """A MeSH id, "OMIM:104300", or the `term_keys` form of a disease's name -> its heading."""
    precursors: Mapping[str, str] = field(default_factory=dict)
    """The `mirna_key` of a former name or of an accession -> the precursor's current name."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The `disease_key` of a name on either side -> the name that the user wants for it."""
    thesaurus: Thesaurus = field(default_factory=Thesaurus)
    _keys: dict[tuple[str, Side], str] = field(default_factory=dict, init=False, repr=False)

    def key(self, name: str, side: Side) -> str:
        """Equal for the names of one miRNA, or of one disease."""
        if (name, side) not in self._keys:  # a command asks for each of a dataset's names many times
            self._keys[name, side] = self._key(name, side)
        return self._keys[name, side]

    def _key(self, name: str, side: Side) -> str:
        name = self.renamed(name)
        if side == "mirna":
            return self.precursors.get(mirna_key(name), mirna_key(name))
        return disease_key(self.heading(name) or name)

    def renamed(self, name: str) -> str:
        """The name after the user's aliases."""
        if not self.aliases:
            return name
        return self.aliases.get(disease_key(name)) or self.aliases.get(mirna_key(name), name)

    def shown(self, name: str, side: Side) -> str:
        """A name for a reader: a miRNA's current precursor, or a heading in place of a bare id."""
        name = tidy(name)
        if side == "disease":
            return (_IDENTIFIER.fullmatch(name) and self.heading(name)) or name
        # "mir7" may be no more than a label, so it is not dressed up as hsa-mir-7.
        is_known = ("-" in name and precursor(name)) or name.casefold() in self.precursors
        return self.key(name, side) if is_known else name

    def heading(self, name: str) -> str | None:
        """The heading of a disease, from any of its names or ids."""
        name = tidy(name)
        if found := _IDENTIFIER.fullmatch(name):
            return self.headings.get(found[1].upper() if found[1] else f"OMIM:{found[2]}")
        if (heading := self.headings.get(term_keys([name])[0])) or not (parts := BRACKETED.fullmatch(name)):
            return heading
        # A bracket may repeat the name, as in "hepatocellular carcinoma (HCC)", but not narrow it.
        heading, bracket = self.heading(parts[1]), parts[2]
        abbreviation = ".*".join(re.sub(r"\W", "", bracket))
        repeats = bracket.isupper() and re.search(rf"\b{abbreviation}", parts[1], re.IGNORECASE)
        return heading if repeats or self.heading(bracket) == heading else None

    def descriptor(self, name: str) -> str | None:
        """The MeSH id of a disease, from any of its names."""
        return self._descriptors.get(self.heading(name) or "")

    @cached_property
    def _descriptors(self) -> dict[str, str]:
        # In order, so that a descriptor (D) takes the place of a supplementary record (C).
        ids = sorted(key for key in self.headings if key.startswith(("C", "D")))
        return {self.headings[own]: own for own in ids}

    def place(self, diseases: Sequence[str], tree: Tree) -> tuple[dict[str, list[str]], Tree]:
        """The tree numbers of the diseases that the tree has, and the heading at each number above them."""
        numbers_of, tree_numbers = numbers_by_heading(tree), {}
        for name in diseases:
            numbers = numbers_of.get(name.casefold()) or numbers_of.get((self.heading(name) or "").casefold())
            if numbers:
                tree_numbers[name] = sorted(numbers)
        terms: dict[str, str] = {}
        for number in (number for numbers in tree_numbers.values() for number in numbers):
            terms |= {own: tree.get(own, own) for own in [number, *numbers_above(number)]}
        return tree_numbers, terms


def term_keys(names: Iterable[str]) -> list[str]:
    """The form in which diseases are looked up: without word order, punctuation, accents or plurals.

    It works on one text, which is several times faster for a whole thesaurus.
    """
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", "\n".join(names))).lower()
    text = _PUNCTUATION.sub(" ", text.replace("[unspecific]", "").replace("\n", " \n") + " ")
    text = _PLURAL.sub(" ", text.replace("'s ", " ").replace("'", "").replace("ies ", "y "))
    return [" ".join(sorted(line.split())) for line in text.split("\n")]


def unambiguous(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Key -> value, for the keys that have one value only."""
    found: dict[str, str] = {}
    for key, value in entries:
        found[key] = value if found.get(key, value) == value else ""
    return {key: value for key, value in found.items() if value}


def rule_of(dataset: Dataset) -> NameRule:
    """What says which of a dataset's names mean the same: its vocabulary, or else spelling alone."""
    return dataset.vocabulary or Vocabulary()


def vocabulary_of(dataset: Dataset) -> Vocabulary:
    """An empty one if the dataset has a rule of another kind."""
    return dataset.vocabulary if isinstance(dataset.vocabulary, Vocabulary) else Vocabulary()
