"""The caveats that go with a result wherever it is shown."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal

import numpy as np
import pandas as pd

from mdabench.analysis.measure import Measure
from mdabench.analysis.statistics import Estimate
from mdabench.ranks import mean, shares, tied_shares
from mdabench.run.record import Manifest

SEPARATOR = "; "


class Mark(Enum):
    """Its words, where a table or figure shows them, and its meaning."""

    LEAKY = "leaky", "name", "its inputs came partly from test pairs; do not compare it with leak-free rows"
    UNVERIFIED = (
        "unverified",
        "name",
        "it read an input that is not known to be independent of the test pairs",
    )
    SIMULATED = "simulated", "title", "the data are simulated and say nothing about biology"
    SAMPLED = "sampled", "title", "only a sample of the folds ran; read each figure with its interval"
    ISOLATED = "isolated", "title", "the pairs of the name asked for were erased, and count as candidates"
    COLD = "cold start", "title", "the dataset has no pair of the name asked for, so its list is less sure"
    BEST = "best of sweep", "name", "the setting was chosen on test data, so it looks too good"
    TUNED = "tuned here", "key", "its defaults were chosen on data that hold some of these pairs"
    STAND_IN = (
        "stand-in",
        "name",
        "it has a paper's name but not its equations, and says nothing of that method",
    )
    REBUILT = "reconstruction", "key", "parts of it could not be confirmed from its paper"
    EXTERNAL = "external", "name", "its scores were computed outside mdabench, which cannot rule out a leak"
    WARNED = "warned", "key", "the method raised a warning in some fits"
    CHANCE = "near chance", "key", "its interval holds what guessing earns"
    BELOW_CHANCE = "below chance", "key", "it does worse than guessing; check the sign of the scores"
    TIED = "mostly tied", "key", "a test pair ties with most of its candidates, so the method says little"
    CONSTANT = "near-constant", "key", "the test pairs' scores differ by less than 0.1% of their size"
    SHIFTING = "pooled unsound", "key", "scores shift between fits, so its pooled AUC means nothing"

    def __init__(self, words: str, place: Literal["name", "key", "title"], meaning: str) -> None:
        self.words, self.place, self.meaning = words, place, meaning


def marks_of_manifest(manifest: Manifest) -> set[Mark]:
    applies = {
        Mark.LEAKY: manifest.leaky,
        Mark.UNVERIFIED: manifest.inputs == "unverified" and manifest.status == "ok",
        Mark.SIMULATED: manifest.simulated,
        Mark.SAMPLED: manifest.sample,
        Mark.TUNED: manifest.tuned_on_dataset,
        Mark.STAND_IN: manifest.stand_in,
        Mark.REBUILT: manifest.reconstruction and not manifest.stand_in,
        Mark.EXTERNAL: manifest.external,
        Mark.WARNED: manifest.warnings,
    }
    return {mark for mark, holds in applies.items() if holds}


def marks_of_result(tables: Sequence[pd.DataFrame], metric: Measure, result: Estimate) -> set[Mark]:
    """From a method's ranks table for each seed, and its figure in the metric that ranks."""
    if not tables:
        return set()
    ranks = pd.concat(tables)
    scores, chance = ranks["score"].to_numpy(), np.nan if metric.chance is None else metric.chance
    is_tied, is_near_chance = (
        mean(tied_shares(ranks, metric.scope)) > 0.5,
        result.low <= chance <= result.high,
    )
    applies = {
        Mark.CHANCE: is_near_chance,
        Mark.BELOW_CHANCE: metric.sign * (result.value - chance) < 0 and not is_near_chance,
        Mark.TIED: is_tied,
        Mark.CONSTANT: not is_tied and 0 < np.ptp(scores) < 1e-3 * np.abs(scores).max(),
        Mark.SHIFTING: abs(mean(ranks["pooled_share"]) - mean(shares(ranks))) > 0.02,
    }
    return {mark for mark, holds in applies.items() if holds}


def in_order(marks: set[Mark]) -> list[Mark]:
    return [mark for mark in Mark if mark in marks]


def marks_text(marks: set[Mark]) -> str:
    return SEPARATOR.join(mark.words for mark in in_order(marks))
