"""What lies behind an AUC: ties, and degrees."""

from typing import Any, ClassVar

from mdabench import SIDES, Metric, Side, Vector
from mdabench.data import NOUNS
from mdabench.ranks import DEGREE_BINS, by_degree, shares, tied_shares


class TiedShare(Metric):
    """The mean share of candidates that tie with a test pair."""

    title = "tied share"
    shown_in = "details"
    higher_is_better = False

    def per_pair(self, ranks: Any) -> Vector:
        return tied_shares(ranks, self.scope)


class LocalTiedShare(TiedShare):
    """The mean share of its disease's candidates that tie with a test pair."""

    title = "local tied share"
    scope = "local"


class GlobalAucTiesLost(Metric):
    """Global AUC if every tie were lost."""

    title = "global AUC, ties lost"
    shown_in = "details"

    def per_pair(self, ranks: Any) -> Vector:
        return shares(ranks) - tied_shares(ranks) / 2


class GlobalAucTiesWon(GlobalAucTiesLost):
    """Global AUC if every tie were won."""

    title = "global AUC, ties won"

    def per_pair(self, ranks: Any) -> Vector:
        return shares(ranks) + tied_shares(ranks) / 2


class _ByDegree(Metric):
    side: ClassVar[Side]
    degrees: ClassVar[str]

    def compute(self, ranks: Any) -> float:
        return by_degree(ranks, self.side)[self.degrees]


def _by_degree(side: Side, degrees: str) -> type:
    pairs = degrees.replace("_up", " or more").replace("_", " to ")
    words = f"{NOUNS[side]} degree {pairs}"
    declared = {
        "name": f"auc_{side}_degree_{degrees}",
        "title": f"AUC, {words}",
        "__doc__": f"Global AUC of the test pairs whose {NOUNS[side]} has {pairs} training pairs.",
    }
    shown_in = "details" if degrees == "0" else "csv"
    return type(
        "ByDegree", (_ByDegree,), {**declared, "side": side, "degrees": degrees, "shown_in": shown_in}
    )


METRICS: list[type] = [TiedShare, LocalTiedShare, GlobalAucTiesLost, GlobalAucTiesWon]
METRICS += [_by_degree(side, degrees) for side in SIDES for degrees in DEGREE_BINS]
