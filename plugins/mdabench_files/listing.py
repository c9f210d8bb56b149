"""Associations as a file gives them, before any name is merged."""

from dataclasses import dataclass

import numpy as np

from mdabench import Indices, Mask, Matrix, Side
from mdabench.data import NOUNS


@dataclass
class Axis:
    """The miRNAs or the diseases of a file."""

    names: list[str]
    codes: Indices
    """For each listed pair, the position of its name."""
    origin: str
    """Where the names come from: "list", "matrix", "name file", or "numbers" if there are none."""


Listing = dict[Side, Axis]

NOT_BINARY = "Say which values are associations with --positive nonzero, above-zero or one."


def numbered_names(side: Side, count: int, first: int = 1) -> list[str]:
    return [f"{NOUNS[side]} {number}" for number in range(first, first + count)]


def is_positive(values: Matrix, rule: str | None) -> Mask:
    return np.asarray(values > 0 if rule == "above-zero" else values == 1 if rule == "one" else values != 0)
