"""The ways to hide some training pairs, so that a model can learn to find them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mdabench import Indices, Training
from mdabench.dates import first_reports, periods

PAST = 0.5
"""The latest share of the training pairs, which the periods divide between them."""
LARGEST_BURST = 0.01
"""Of a period's pairs, the share that may come from one disease at one time."""


class Lesson(NamedTuple):
    """Training data, and pairs that it lacks."""

    train: Training
    rows: Indices
    columns: Indices


def random_lessons(train: Training, count: int) -> Iterator[Lesson]:
    """The pairs are dealt into inner folds, and each is hidden in turn."""
    rows, columns = np.nonzero(train.associations)
    for part in np.array_split(train.rng.permutation(len(rows)), count):
        yield Lesson(train.without(rows[part], columns[part]), rows[part], columns[part])


def has_a_past(train: Training) -> bool:
    """Whether most training pairs are dated, and not all alike."""
    if not train.has_attribute("reports") or "time" not in train.attribute("reports"):
        return False
    times = first_reports(train.attribute("reports"))["time"]
    return bool(len(times) > train.associations.sum() / 2 and times.nunique() > 1)


def dated_lessons(train: Training, count: int) -> Iterator[Lesson]:
    """What was known at the start of a period, and the pairs that were first reported in it."""
    first = first_reports(train.attribute("reports"))
    for cut, end in periods(first["time"].to_numpy(), count, PAST / count):
        later = first[first["time"] > cut]
        past = train.without(later["row"].to_numpy(), later["column"].to_numpy(), cut=cut)
        found = _without_bursts(later[later["time"] <= end], train.rng)
        yield Lesson(past, found["row"].to_numpy(), found["column"].to_numpy())


def _without_bursts(pairs: Any, rng: np.random.Generator) -> Any:
    """One screen can report a thousand miRNAs for a disease. Whole, it would drown the other examples."""
    shuffled = pairs.iloc[rng.permutation(len(pairs))]
    return shuffled.groupby(["time", "column"]).head(max(5, round(LARGEST_BURST * len(pairs))))
