"""AUCs: means of the test pairs' rank shares. They differ in the candidates that a pair is ranked among."""

from typing import Any

from mdabench import Metric, Vector
from mdabench.ranks import mean, shares


class GlobalAuc(Metric):
    """The mean rank share of the test pairs among all candidates."""

    title = "global AUC"
    chance = 0.5

    def per_pair(self, ranks: Any) -> Vector:
        return shares(ranks, self.scope)


class WarmAuc(GlobalAuc):
    """The mean rank share among cells whose miRNA and disease both keep a training pair."""

    title = "warm AUC"
    scope = "warm"


class LocalAuc(GlobalAuc):
    """The mean rank share within the pair's disease, or its miRNA where miRNAs are hidden whole."""

    title = "local AUC"
    scope = "local"


class PooledAuc(GlobalAuc):
    """The mean rank share among the candidates as scored by the fit on all pairs."""

    title = "pooled AUC"
    shown_in = "leaderboard"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["pooled_share"].to_numpy()


class DegreeMatchedAuc(GlobalAuc):
    """Global AUC with each candidate weighted by (miRNA degree + 1)(disease degree + 1)."""

    title = "degree-matched AUC"
    shown_in = "leaderboard"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["matched_share"].to_numpy()


class LocalAucByDisease(Metric):
    """Local AUC in which each disease counts once."""

    title = "local AUC by disease"
    shown_in = "details"
    scope = "local"

    def compute(self, ranks: Any) -> float:
        return mean(_by_disease(ranks))


class SkippedDiseases(Metric):
    """The number of tested diseases that have no candidate to rank against."""

    title = "skipped diseases"
    shown_in = "csv"
    higher_is_better = False

    def compute(self, ranks: Any) -> float:
        return float(_by_disease(ranks).isna().sum())


def _by_disease(ranks: Any) -> Any:
    return ranks.assign(share=shares(ranks, "local")).groupby("column")["share"].mean()


METRICS = [WarmAuc, GlobalAuc, LocalAuc, PooledAuc, DegreeMatchedAuc, LocalAucByDisease, SkippedDiseases]
