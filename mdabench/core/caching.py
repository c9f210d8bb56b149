"""A cached similarity, the record of what computing it read, and the locking that lets folds share it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdabench.core.arrays import Matrix, Side, frozen


@dataclass
class Usage:
    """What a plugin read and said."""

    attributes: set[str] = field(default_factory=set)
    similarities: set[tuple[str, Side]] = field(default_factory=set)
    warnings: set[str] = field(default_factory=set)
    is_random: bool = False
    logged: list[tuple[str, int, float]] = field(default_factory=list)
    """(name, step, value), from `Training.log`."""

    def add(self, other: Usage) -> None:
        self.attributes |= other.attributes
        self.similarities |= other.similarities
        self.warnings |= other.warnings
        self.is_random |= other.is_random

    def names(self) -> tuple[list[str], list[str]]:
        """The attributes, and the similarities as "NAME SIDE"."""
        return sorted(self.attributes), sorted(f"{name} {side}" for name, side in self.similarities)


@dataclass(eq=False)
class Cached:
    """A similarity matrix, what computing it read, and what has been derived from it."""

    matrix: Matrix
    usage: Usage
    seed: int
    derived: dict[Hashable, Any] = field(default_factory=dict)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, matrix=frozen(state["matrix"]), derived={})


def leaves(value: object) -> list[Any]:
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, tuple) else [value]


def lock(value: object) -> bool:
    """Make its arrays read-only, and say whether that leaves nothing in it to write to."""
    parts = leaves(value)
    for leaf in parts:
        if isinstance(leaf, np.ndarray):
            leaf.setflags(write=False)
    return all(isinstance(leaf, np.ndarray | np.number | int | float | str | None) for leaf in parts)
