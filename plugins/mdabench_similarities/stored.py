"""Similarities that come with the data as finished matrices."""

from dataclasses import dataclass

from mdabench import Matrix, MissingInformation, Side, Similarity, Training

WANG_2010 = "Wang et al., Bioinformatics 2010;26:1644"


def missing(train: Training, similarity: str, field: str, what: str) -> MissingInformation:
    """The error for a dataset that lacks `what`, with the reason that it gives for `field`."""
    reason = train.side_information.unavailable.get(field, "This dataset has none.")
    return MissingInformation(
        f"Similarity '{similarity}' needs {what}. {reason.rstrip()}\n"
        "Use similarity=gip, which needs nothing but the pairs."
    )


class _Stored(Similarity):
    """The dataset's matrix of the same name."""

    uses_associations = False

    def compute(self, train: Training, side: Side) -> Matrix:
        matrices = train.side_information.matrices(side)
        if self.name not in matrices:
            raise missing(train, self.name, self.name, f"a ready-made {side} matrix")
        return matrices[self.name]


@dataclass
class Misim2010(_Stored):
    """The MISIM matrix of 2010, computed from pairs that are also test pairs."""

    citation = WANG_2010
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        known = train.side_information
        if self.name in known.mirna_matrices:
            return known.mirna_matrices[self.name]
        if self.name in known.leaky:
            raise MissingInformation(
                "MISIM 2010 was computed from pairs that are also test pairs, "
                "so only similarity=published may use it."
            )
        raise MissingInformation(
            "This dataset has no MISIM 2010 matrix, which similarity=published needs. "
            "Use similarity=leak_free, or one of the datasets hmdd1, hmdd2 and jiang2010."
        )


@dataclass
class DiseaseFunction(_Stored):
    """The disease functional similarity that comes with MDA-SKF."""

    citation = "Jiang et al., Front Genet 2018;9:618, doi:10.3389/fgene.2018.00618"
    sides = ("disease",)


@dataclass
class Supplied(_Stored):
    """Your own matrix, given with the data."""
