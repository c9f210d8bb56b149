"""Similarities that come with the data as finished matrices."""

from dataclasses import dataclass
from typing import Any

from mdabench import Matrix, MissingInformation, Side, Similarity, Training, matrix_name

WANG_2010 = "Wang et al., Bioinformatics 2010;26:1644"
_ADVICE = "Use similarity=gip, which needs nothing but the pairs."


def missing(similarity: str, what: str, reason: str, advice: str = _ADVICE) -> MissingInformation:
    return MissingInformation(f"Similarity '{similarity}' needs {what}. {reason.rstrip()} {advice}")


def needed(train: Training, attribute: str, similarity: str, what: str, advice: str = _ADVICE) -> Any:
    """An attribute that a similarity cannot do without. `what` describes it."""
    try:
        return train.attribute(attribute)
    except MissingInformation as error:
        raise missing(similarity, what, str(error), advice) from None


class _Stored(Similarity):
    """The dataset's matrix of the same name."""

    uses_associations = False

    def compute(self, train: Training, side: Side) -> Matrix:
        matrix: Matrix = needed(train, matrix_name(self.name, side), self.name, f"a ready-made {side} matrix")
        return matrix


@dataclass
class Misim2010(_Stored):
    """The MISIM matrix of 2010, computed from pairs that are also test pairs."""

    citation = WANG_2010
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        advice = "It comes with hmdd1, hmdd2 and jiang2010, and only similarity=published may use it."
        matrix: Matrix = needed(train, matrix_name(self.name, side), self.name, "MISIM 2010", advice)
        return matrix


@dataclass
class DiseaseFunction(_Stored):
    """The disease functional similarity that comes with MDA-SKF."""

    citation = "Jiang et al., Front Genet 2018;9:618, doi:10.3389/fgene.2018.00618"
    sides = ("disease",)


@dataclass
class Supplied(_Stored):
    """Your own matrix, given with the data."""
