"""The MeSH tree: its headings, their ids and their tree numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mdabench import InputError
from mdabench.data import disease_key, synonym_key

_MTREES_LINE = re.compile(r"(.+);([A-Z]\d+(?:\.\d+)*)")
_DISEASE_CATEGORIES = ("C", "F03")


@dataclass(frozen=True)
class Mesh:
    headings: dict[str, str] = field(default_factory=dict)
    """Tree number -> heading."""
    names: dict[str, str] = field(default_factory=dict)
    """MeSH id -> heading. An mtrees file has no ids."""

    @classmethod
    def from_table(cls, path: Path) -> "Mesh":
        """The pinned table: id, heading, tree number."""
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
        return cls({row[2]: row[1] for row in rows}, {row[0]: row[1] for row in rows})

    @classmethod
    def from_mtrees(cls, path: Path) -> "Mesh":
        """A file from the National Library of Medicine, with lines of `heading;tree number`."""
        try:
            lines = path.read_text("utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            raise InputError(f"Cannot read the MeSH file {path}: {error}") from error
        headings = {}
        for number, line in enumerate(lines, 1):
            if parts := _MTREES_LINE.fullmatch(line.strip()):
                headings[parts[2]] = parts[1]
            elif line.strip():
                raise InputError(
                    f"{path}, line {number}: expected a line of an mtrees file, "
                    "such as 'Lung Neoplasms;C04.588.894.797.520'."
                )
        return cls(headings)

    def place(self, diseases: Sequence[str]) -> tuple[dict[str, list[str]], dict[str, str]]:
        """The tree numbers of the diseases that MeSH knows, and the heading at each number above them."""
        numbers_of = defaultdict(list)
        for number, heading in self.headings.items():
            numbers_of[heading].append(number)
        found = self._find(diseases)
        tree_numbers = {name: numbers_of[found[name]] for name in diseases if name in found}
        terms = {}
        for number in (number for numbers in tree_numbers.values() for number in numbers):
            while number:
                terms[number] = self.headings.get(number, number)
                number = number.rpartition(".")[0]
        return tree_numbers, terms

    def _find(self, diseases: Sequence[str]) -> dict[str, str]:
        """Name -> heading: by id, by spelling, or else as the one disease heading that is a synonym."""
        by_spelling = {disease_key(heading): heading for heading in set(self.headings.values())}
        found = {}
        for name in diseases:
            identifier = name.strip().upper().removeprefix("MESH:")
            if heading := self.names.get(identifier) or by_spelling.get(disease_key(name)):
                found[name] = heading
        by_synonym = defaultdict(list)
        for heading in {h for number, h in self.headings.items() if number.startswith(_DISEASE_CATEGORIES)}:
            by_synonym[synonym_key(heading)].append(heading)
        for name in diseases:
            if name not in found and len(synonyms := by_synonym[synonym_key(name)]) == 1:
                found[name] = synonyms[0]
        return found
