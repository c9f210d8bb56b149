"""What metrics and curves compute from a ranks table. docs/architecture.md lists its columns."""

from typing import Any

import numpy as np

from mdabench.algebra import below_and_tied
from mdabench.core.arrays import SIDES, Indices, Side, Vector
from mdabench.core.arrays import mean as mean
from mdabench.core.plugins import Scope

DEGREE_BINS = {"0": 0, "1_2": 1, "3_9": 3, "10_29": 10, "30_up": 30}
"""Name -> the lowest training degree in the bin."""


def rank_share(below: Any, tied: Any, candidates: Any) -> Any:
    """The share of candidates scoring lower, plus half the share scoring the same. NaN with none."""
    with np.errstate(invalid="ignore"):
        return (below + tied / 2) / candidates


def shares_among(ascending: Vector, scores: Vector) -> Vector:
    """The rank share of each score among sorted candidate scores."""
    return np.asarray(rank_share(*below_and_tied(ascending, scores), len(ascending)))


def counts(ranks: Any, scope: Scope = "global") -> tuple[Indices, Indices, Indices]:
    """For each test pair, the candidates of that scope that score lower, the same, and in all."""
    prefix = "" if scope == "global" else f"{scope}_"
    below, tied, candidates = (np.asarray(ranks[prefix + name]) for name in ("below", "tied", "candidates"))
    return below, tied, candidates


def shares(ranks: Any, scope: Scope = "global") -> Vector:
    """Each test pair's rank share; NaN for one that has no candidate in that scope."""
    return np.asarray(rank_share(*counts(ranks, scope)))


def tied_shares(ranks: Any, scope: Scope = "global") -> Vector:
    """For each test pair, the share of the candidates of that scope that score exactly the same."""
    _, tied, candidates = counts(ranks, scope)
    return np.asarray(rank_share(tied, 0, candidates))


def mean_over_pools(ranks: Any, values: Vector) -> float:
    """The mean of each pool's mean. A pool is a fold, or all folds where each holds too few pairs."""
    return mean(ranks.assign(value=values).groupby("pool")["value"].mean().to_numpy())


def true_and_false_positives(ranks: Any, scope: Scope = "global") -> tuple[Vector, Vector]:
    """For each test pair, the test pairs of its pool and the candidates that stand at least as high."""
    below, _, candidates = counts(ranks, scope)
    # Scores of different fits do not compare, so they only settle the order between two candidates.
    table = ranks[["pool"]].assign(false=candidates - below, lower=-ranks["score"])
    tiers = table.groupby(["false", "lower"]).ngroup()
    return tiers.groupby(table["pool"]).rank(method="max").to_numpy(), table["false"].to_numpy(float)


def average_precision(ranks: Any, scope: Scope = "global") -> float:
    """The precision at each test pair, averaged within each pool and then over the pools."""
    ranks = ranks[counts(ranks, scope)[2] > 0]
    true, false = true_and_false_positives(ranks, scope)
    return mean_over_pools(ranks, true / (true + false))


def pool_sizes(ranks: Any) -> Indices:
    """For each test pair, the test pairs of its pool."""
    pools = np.asarray(ranks["pool"], np.intp)
    return np.bincount(pools)[pools]


def prevalence(ranks: Any) -> float:
    """The average precision of constant scores."""
    return mean_over_pools(ranks, pool_sizes(ranks) / (pool_sizes(ranks) + ranks["candidates"]))


def by_degree(ranks: Any, side: Side, scope: Scope = "global") -> dict[str, float]:
    """The mean rank share in each of `DEGREE_BINS`, by the training degree of the miRNA or the disease."""
    own, other = (ranks[f"{name}_degree"].to_numpy() for name in (SIDES if side == "mirna" else SIDES[::-1]))
    bins, values = np.digitize(own, list(DEGREE_BINS.values())) - 1, shares(ranks, scope)
    if other.any():  # A pair with an empty row or column counts in that side's bin 0 only, cold starts aside.
        bins[(other == 0) & (own > 0)] = -1
    return {name: mean(values[bins == index]) for index, name in enumerate(DEGREE_BINS)}
