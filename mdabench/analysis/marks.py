"""The caveats that go with a result wherever it is shown."""

from enum import Enum

import numpy as np

from mdabench.analysis.measure import Measure
from mdabench.analysis.statistics import Estimate
from mdabench.ranks import mean, shares, tied_shares
from mdabench.run.record import Manifest, Run

SEPARATOR = "; "


class Mark(Enum):
    """Its words, the letter for them in a table or figure (none if the title says it), and its meaning."""

    LEAKY = "leaky", "L", "its inputs came partly from test pairs; do not compare it with leak-free rows"
    UNVERIFIED = "unverified", "?", "it read an input that is not known to be independent of the test pairs"
    SIMULATED = "simulated", "", "the data are simulated and say nothing about biology"
    SAMPLED = "sampled", "", "only a sample of the folds ran; read each figure with its interval"
    ISOLATED = "isolated", "", "the pairs of the name asked for were erased, and count as candidates"
    BEST = "best of sweep", "B", "the setting was chosen on test data, so it looks too good"
    TUNED = "tuned here", "T", "its defaults were chosen on data that hold some of these pairs"
    REBUILT = "reconstruction", "R", "parts of it could not be confirmed from its paper"
    EXTERNAL = "external", "X", "its scores were computed outside mdabench, which cannot rule out a leak"
    WARNED = "warned", "W", "the method raised a warning in some fits"
    CHANCE = "near chance", "N", "its interval holds what guessing earns"
    BELOW_CHANCE = "below chance", "U", "it does worse than guessing; check the sign of the scores"
    TIED = "mostly tied", "=", "a test pair ties with most of its candidates, so the method says little"
    CONSTANT = "near-constant", "C", "the test pairs' scores differ by less than 0.1% of their size"
    SHIFTING = "pooled unsound", "P", "scores shift between fits, so its pooled AUC means nothing"

    def __init__(self, words: str, letter: str, meaning: str) -> None:
        self.words, self.letter, self.meaning = words, letter, meaning


def marks_of_manifest(manifest: Manifest) -> set[Mark]:
    applies = {
        Mark.LEAKY: manifest.leaky,
        Mark.UNVERIFIED: manifest.inputs == "unverified" and manifest.status == "ok",
        Mark.SIMULATED: manifest.simulated,
        Mark.SAMPLED: manifest.sample,
        Mark.TUNED: manifest.tuned_on_dataset,
        Mark.REBUILT: manifest.reconstruction,
        Mark.EXTERNAL: manifest.external,
        Mark.WARNED: manifest.warnings,
    }
    return {mark for mark, holds in applies.items() if holds}


def marks_of_result(run: Run, metric: Measure, result: Estimate) -> set[Mark]:
    """`result` is the run's figure in the metric that ranks."""
    if (ranks := run.ranks) is None:
        return set()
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
