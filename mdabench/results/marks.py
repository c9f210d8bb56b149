"""The caveats that go with a row wherever it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mdabench.results.run import Manifest, Run

SEPARATOR = "; "


@dataclass(frozen=True)
class Mark:
    name: str
    letter: str
    """What stands for it in a terminal or a figure. Empty if the group's title says it."""
    meaning: str


LEAKY = Mark("leaky", "L", "its inputs came partly from test pairs; do not compare it with leak-free rows")
SIMULATED = Mark("simulated", "", "the data are simulated and say nothing about real miRNAs or diseases")
SAMPLED = Mark("sampled", "", "only a seeded sample of the folds ran; read each figure with its interval")
BEST = Mark("best of sweep", "B", "the setting was chosen on test data, so it looks too good")
TUNED = Mark("tuned here", "T", "its defaults were chosen on this dataset's test pairs")
REBUILT = Mark("reconstruction", "R", "parts of it could not be confirmed from its paper")
EXTERNAL = Mark("external", "X", "its scores were computed outside mdabench, which cannot rule out a leak")
WARNED = Mark("warned", "W", "the method raised a warning in some fits")
BELOW_CHANCE = Mark("below chance", "U", "its AUC is under 0.5; check the sign of the scores")
TIED = Mark("mostly tied", "=", "a test pair ties with most of its candidates, so the method says little")
CONSTANT = Mark("near-constant", "C", "the test pairs' scores differ by less than 0.1% of their size")
SHIFTING = Mark("pooled unsound", "P", "scores shift between fits, so its pooled AUC means nothing")
_ALL = (
    LEAKY,
    SIMULATED,
    SAMPLED,
    BEST,
    TUNED,
    REBUILT,
    EXTERNAL,
    WARNED,
    BELOW_CHANCE,
    TIED,
    CONSTANT,
    SHIFTING,
)
MARKS = {mark.name: mark for mark in _ALL}


def is_sampled(manifest: Manifest) -> bool:
    return bool((manifest.protocol_params.get("sample") or manifest.pairs) < manifest.pairs)


def marks(run: Run, numbers: Mapping[str, float], best_of_sweep: bool) -> list[str]:
    """The names of the marks that apply to a run with these metrics."""
    manifest = run.manifest
    applies = {
        LEAKY: manifest.leaky,
        SIMULATED: manifest.simulated,
        SAMPLED: is_sampled(manifest),
        BEST: best_of_sweep,
        TUNED: manifest.tuned_on_dataset,
        REBUILT: bool(manifest.reconstruction),
        EXTERNAL: manifest.external,
        WARNED: bool(manifest.warnings),
    }
    if run.ranks is not None:
        scores = run.ranks["score"].to_numpy()
        ties = numbers["local_tied_share" if manifest.headline == "local_auc" else "tied_share"]
        applies |= {
            BELOW_CHANCE: numbers[manifest.headline] < 0.5,
            TIED: ties > 0.5,
            CONSTANT: ties <= 0.5 and bool(0 < np.ptp(scores) < 1e-3 * np.abs(scores).max()),
            SHIFTING: abs(numbers["pooled_auc"] - numbers["global_auc"]) > 0.02,
        }
    return [mark.name for mark, holds in applies.items() if holds]
