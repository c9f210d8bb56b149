"""The caveats that go with a row wherever it is shown."""

from collections.abc import Mapping

import numpy as np

from mdabench.results.run import Manifest, Run

LEAKY = "leaky"
BEST_OF_SWEEP = "best of sweep"
SEPARATOR = "; "
MARKS = {
    LEAKY: "a similarity was computed from the test pairs, so the figures do not compare with leak-free ones",
    "simulated": "the data are simulated and say nothing about real miRNAs or diseases",
    "sampled": "only a seeded sample of the LOOCV folds ran; read each figure with its interval",
    BEST_OF_SWEEP: "the best of several settings, chosen on test data, so its figures are optimistic",
    "tuned here": "its defaults were chosen on test data of this dataset, so its figures are optimistic",
    "reconstruction": "parts of the method could not be confirmed from its paper",
    "external": "the scores were computed outside mdabench, which cannot rule out a leak",
    "warned": "the method raised a warning in some fits, such as not converging",
    "below chance": "the AUC is under 0.5; check the sign of the scores",
    "mostly tied": "a test pair ties with most of its candidates, so the method says little about them",
    "near-constant": "the test pairs' scores differ by less than 0.1% of their size",
    "pooled unsound": "scores shift between fits, so the pooled AUC, which compares across fits, means nothing",
}


def is_sampled(manifest: Manifest) -> bool:
    return bool((manifest.protocol_params.get("sample") or manifest.pairs) < manifest.pairs)


def marks(run: Run, numbers: Mapping[str, float], best_of_sweep: bool) -> list[str]:
    """The keys of `MARKS` that apply to a run with these metrics."""
    manifest = run.manifest
    applies = {
        LEAKY: manifest.leaky,
        "simulated": manifest.simulated,
        "sampled": is_sampled(manifest),
        BEST_OF_SWEEP: best_of_sweep,
        "tuned here": manifest.tuned_on_dataset and manifest.tune == "none",
        "reconstruction": bool(manifest.reconstruction),
        "external": manifest.external,
        "warned": bool(manifest.warnings),
    }
    if run.ranks is not None:
        scores = run.ranks["score"].to_numpy()
        ties = numbers["local_tied_share" if manifest.headline == "local_auc" else "tied_share"]
        applies |= {
            "below chance": numbers[manifest.headline] < 0.5,
            "mostly tied": ties > 0.5,
            "near-constant": ties <= 0.5 and bool(0 < np.ptp(scores) < 1e-3 * np.abs(scores).max()),
            "pooled unsound": abs(numbers["pooled_auc"] - numbers["global_auc"]) > 0.02,
        }
    return [mark for mark, holds in applies.items() if holds]
