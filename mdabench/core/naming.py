"""What a dataset needs to tell which names mean the same, and which name a number stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from mdabench.core.arrays import Side


class NameRule(Protocol):
    """What `mdabench.data.Vocabulary` implements."""

    def key(self, name: str, side: Side) -> str:
        """Equal for the names of one miRNA, or of one disease."""


@dataclass(frozen=True)
class Numbering:
    """How a dataset's own file numbers its names, so that a numbered test file can be read alike."""

    names: Mapping[Side, Mapping[int, str]]
    is_stated: bool
    """False for a matrix: its rows are counted here from 0, but a list may count them from 1."""
    diseases_first: bool = False
