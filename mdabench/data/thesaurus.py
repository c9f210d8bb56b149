"""What `predict` knows of diseases beyond a dataset's names. It merges no names, and is in no fingerprint."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

Tree = Mapping[str, str]
"""Tree number -> heading."""


@dataclass(frozen=True, eq=False)
class Thesaurus:
    """A tree of headings, and the words that people use in place of them."""

    tree: Tree = field(default_factory=dict)
    disease_branches: tuple[str, ...] = ("",)
    """How the tree numbers of diseases begin."""
    everyday_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The `term_keys` form of an abbreviation or a lay name -> the headings that it may stand for."""
    near_words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The `term_keys` form of a word -> words to try in its place, such as "kidney" for "renal"."""

    @cached_property
    def diseases(self) -> set[str]:
        return {heading for number, heading in self.tree.items() if number.startswith(self.disease_branches)}


def numbers_by_heading(tree: Tree) -> dict[str, list[str]]:
    """The headings are in lower case."""
    numbers = defaultdict(list)
    for number, heading in tree.items():
        numbers[heading.casefold()].append(number)
    return dict(numbers)


def numbers_above(number: str) -> list[str]:
    """The ancestors of a tree number, the nearest first."""
    ancestors = []
    while number := number.rpartition(".")[0]:
        ancestors.append(number)
    return ancestors
