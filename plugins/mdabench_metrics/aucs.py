"""AUCs: means of the test pairs' rank shares. They differ in the candidates that a pair is ranked among."""

from typing import Any

from mdabench import Metric, Vector
from mdabench.ranks import mean, shares


class GlobalAuc(Metric):
    """The chance that a test pair scores higher than a candidate: 0.5 for guessing, 1 at best."""

    title = "global AUC"
    chance = 0.5

    def per_pair(self, ranks: Any) -> Vector:
        return shares(ranks, self.scope)


class WarmAuc(GlobalAuc):
    """The chance that a test pair scores higher than a candidate (0.5 for guessing, 1 at best), counting only
    warm cells: those whose miRNA and disease both keep a training pair, and that are not known under a
    synonym. An empty row or column would give a test pair away."""

    title = "warm AUC"
    scope = "warm"


class LocalAuc(GlobalAuc):
    """The chance that a test pair scores higher than a candidate of the same disease, or of the same miRNA
    where miRNAs are hidden whole."""

    title = "local AUC"
    scope = "local"


class PooledAuc(GlobalAuc):
    """Global AUC, with the candidates scored by the fit on all pairs and each test pair by its own fit."""

    title = "pooled AUC"
    shown_in = "leaderboard"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["pooled_share"].to_numpy()


class DegreeMatchedAuc(GlobalAuc):
    """Global AUC against candidates that are about as well studied as the test pairs: each is weighted by
    (miRNA degree + 1)(disease degree + 1), a degree being a number of training pairs."""

    title = "degree-matched AUC"
    shown_in = "leaderboard"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["matched_share"].to_numpy()


class KnownDiseaseAuc(GlobalAuc):
    """Global AUC, counting only the test pairs and candidates whose disease has a training pair."""

    title = "known-disease AUC"
    shown_in = "details"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["subset_share"].where(ranks["disease_degree"] > 0).to_numpy()


class UnknownDiseaseAuc(KnownDiseaseAuc):
    """Global AUC, counting only the test pairs and candidates whose disease has no training pair."""

    title = "unknown-disease AUC"

    def per_pair(self, ranks: Any) -> Any:
        return ranks["subset_share"].where(ranks["disease_degree"] == 0).to_numpy()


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


METRICS = [
    WarmAuc,
    GlobalAuc,
    LocalAuc,
    PooledAuc,
    DegreeMatchedAuc,
    KnownDiseaseAuc,
    UnknownDiseaseAuc,
    LocalAucByDisease,
    SkippedDiseases,
]
