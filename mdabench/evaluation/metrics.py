"""Every metric of one run, from its ranks table."""

from typing import Any

import numpy as np
import pandas as pd

from mdabench.core.arrays import SIDES, Indices, Vector
from mdabench.evaluation.ranking import rank_share

AUCS = ("warm_auc", "global_auc", "local_auc", "pooled_auc")
TOPS = (20, 50)
DEGREE_BINS = {"0": 0, "1_2": 1, "3_9": 3, "10_29": 10, "30_up": 30}
"""Name -> the lowest training degree in the bin."""


def metrics(ranks: pd.DataFrame, *, pools_folds: bool, local_side: str) -> dict[str, float]:
    """Leaderboard column -> value. A metric that does not apply is NaN."""
    shares = {name: pair_shares(ranks, name) for name in AUCS}
    below, tied, candidates = _columns(ranks, "below", "tied", "candidates")
    local_tied, local_candidates = _columns(ranks, "local_tied", "local_candidates")
    repeat, disease = _columns(ranks, "repeat", "column")
    precision = _precisions(ranks, pools_folds)
    by_disease = means_by(disease, shares["local_auc"])
    return {
        **{name: mean(values) for name, values in shares.items()},
        **{name: mean(values) for name, values in precision.items()},
        "degree_matched_auc": mean(ranks["matched_share"].to_numpy()),
        "local_auc_by_disease": mean(by_disease),
        "skipped_diseases": int(np.isnan(by_disease).sum()),
        **{f"recall_top_{top}": mean(found) for top, found in in_top(ranks, local_side).items()},
        "tied_share": mean(rank_share(tied, 0, candidates)),
        "local_tied_share": mean(rank_share(local_tied, 0, local_candidates)),
        "global_auc_ties_lost": mean(rank_share(below, 0, candidates)),
        "global_auc_ties_won": mean(rank_share(below + tied, 0, candidates)),
        **{
            f"auc_{side}_degree_{name}": value
            for side in SIDES
            for name, value in by_degree(ranks, side, shares["global_auc"]).items()
        },
        **{f"{name}_sd": _spread(means_by(repeat, shares[name])) for name in AUCS if name != "pooled_auc"},
        "ap_sd": _spread(means_by(repeat, precision["ap"])),
        "repeats": len(np.unique(repeat)),
        "test_pairs": len(ranks),
        "warm_pairs": int(np.isfinite(shares["warm_auc"]).sum()),
    }


def pair_shares(ranks: pd.DataFrame, metric: str) -> Vector:
    """The rank shares whose mean is one of `AUCS`; NaN for a pair that the metric leaves out."""
    if metric == "pooled_auc":
        return ranks["pooled_share"].to_numpy(float)
    prefix = "local_" if metric == "local_auc" else ""
    shares: Vector = rank_share(*_columns(ranks, prefix + "below", prefix + "tied", prefix + "candidates"))
    if metric == "warm_auc":
        shares[np.minimum(*_columns(ranks, "mirna_degree", "disease_degree")) == 0] = np.nan
    return shares


def true_and_false_positives(ranks: pd.DataFrame, pools: Indices) -> tuple[Vector, Vector]:
    """For each test pair, the test pairs of its pool and the candidates that stand at least as high."""
    below, candidates, score = _columns(ranks, "below", "candidates", "score")
    ahead, level = _places(pools, candidates - below, -score)
    return (ahead + level).astype(float), (candidates - below).astype(float)


def in_top(ranks: pd.DataFrame, local_side: str) -> dict[int, Vector]:
    """Each pair's chance of a place in its disease's (or miRNA's) top list, with ties drawn by lot.

    The list holds the fold's other test pairs too, as the list that a biologist gets would.
    """
    fold, owner, score = _columns(ranks, "fold", "row" if local_side == "mirna" else "column", "score")
    below, tied, candidates = _columns(ranks, "local_below", "local_tied", "local_candidates")
    ahead, level = _places(fold.astype(np.int64) * (owner.max() + 1) + owner, -score)
    above = candidates - below - tied + ahead
    return {top: np.clip((top - above) / (tied + level), 0, 1) for top in TOPS}


def by_degree(ranks: pd.DataFrame, side: str, shares: Vector) -> dict[str, float]:
    """The mean share in each of `DEGREE_BINS`, by the training degree of the miRNA or the disease."""
    degree, other = _columns(ranks, f"{side}_degree", *(f"{s}_degree" for s in SIDES if s != side))
    bins = np.digitize(degree, list(DEGREE_BINS.values())) - 1
    if other.any():  # A pair with an empty line counts in that line's bin 0 only, cold starts aside.
        bins[(other == 0) & (degree > 0)] = -1
    return {name: mean(shares[bins == index]) for index, name in enumerate(DEGREE_BINS)}


def mean(values: Vector) -> float:
    """The mean of the values that are not NaN. Sorting makes it the same in any row order."""
    kept = np.sort(values[~np.isnan(values)])
    return float(kept.mean()) if len(kept) else np.nan


def means_by(keys: Indices, values: Vector) -> Vector:
    """For each key in ascending order, the mean of its values that are not NaN."""
    _, index = np.unique(keys, return_inverse=True)
    with np.errstate(invalid="ignore"):
        return np.bincount(index, np.nan_to_num(values)) / np.bincount(index, ~np.isnan(values))


def _precisions(ranks: pd.DataFrame, pools_folds: bool) -> dict[str, Vector]:
    """Per pair, weighted so that a plain mean over pairs is the mean over folds."""
    fold, candidates = _columns(ranks, "fold", "candidates")
    pools = np.zeros_like(fold) if pools_folds else fold
    sizes = np.bincount(pools)
    positives = sizes[pools]
    weight = len(ranks) / np.count_nonzero(sizes) / positives
    true, false = true_and_false_positives(ranks, pools)
    return {
        "ap": weight * true / (true + false),
        "prevalence": weight * positives / (positives + candidates),
        "balanced_ap": weight * true / (true + false * positives / candidates),
    }


def _places(pools: Indices, *keys: Any) -> tuple[Indices, Indices]:
    """For each item, how many of its pool sort before it, and how many level with it, itself included."""
    order = np.lexsort((*reversed(keys), pools))
    steps = np.any([np.diff(key[order]) != 0 for key in (pools, *keys)], axis=0)
    tier = np.empty(len(order), np.intp)
    tier[order] = np.concatenate([[0], np.cumsum(steps)])
    sizes = np.bincount(tier)
    return (np.cumsum(sizes) - sizes)[tier] - np.searchsorted(pools[order], pools), sizes[tier]


def _spread(values: Vector) -> float:
    kept = values[~np.isnan(values)]
    return float(kept.std(ddof=1)) if len(kept) > 1 else np.nan


def _columns(ranks: pd.DataFrame, *names: str) -> list[Any]:
    return [ranks[name].to_numpy() for name in names]
