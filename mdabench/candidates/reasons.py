"""The known pairs that lie closest to a candidate: a reason for it that a reader can check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mdabench.candidates.papers import Papers
from mdabench.candidates.relatives import Relatives
from mdabench.core.arrays import Mask, Matrix, Side, Vector
from mdabench.core.dataset import Dataset

MOST_RELATIVES = 2
MOST_PAPERS = 3
"""A reason names this many subtypes and parents, and this many papers for each pair."""


@dataclass(frozen=True)
class KnownPair:
    """It shares its miRNA or its disease with a candidate."""

    relation: Literal["subtype", "parent", "similar"]
    side: Side
    """Where it differs from the candidate."""
    mirna: str
    disease: str
    pmids: Sequence[int]
    similarity: float = np.nan

    @property
    def name(self) -> str:
        return self.mirna if self.side == "mirna" else self.disease

    def __str__(self) -> str:
        relation = f"similarity {self.similarity:.2f}" if self.relation == "similar" else self.relation
        cited = f"; PMID {', '.join(map(str, self.pmids[:MOST_PAPERS]))}" if self.pmids else ""
        if len(self.pmids) > MOST_PAPERS:
            cited += f" and {len(self.pmids) - MOST_PAPERS} more"
        return f"{self.mirna} in {self.disease} ({relation}{cited})"


@dataclass(frozen=True)
class Reason:
    """What is known around one candidate."""

    reported_in: Sequence[int]
    """Papers that report the candidate itself, though the fit did not know it."""
    subtypes: Sequence[KnownPair]
    parents: Sequence[KnownPair]
    nearest: Mapping[Side, KnownPair | None]

    @property
    def pairs(self) -> list[KnownPair]:
        """Those to show, each once."""
        relatives = [*self.subtypes[:MOST_RELATIVES], *self.parents[:MOST_RELATIVES]]
        shown = {(pair.mirna, pair.disease) for pair in relatives}
        nearest = [self.nearest["disease"], self.nearest["mirna"]]
        return relatives + [pair for pair in nearest if pair and (pair.mirna, pair.disease) not in shown]


class Reasons:
    """Finds the reasons for the candidates of one fit. `known` marks the pairs that they may name."""

    def __init__(self, dataset: Dataset, known: Mask, similarities: Mapping[Side, Matrix]) -> None:
        self.dataset, self.known, self.similarities = dataset, known, similarities
        self.papers, self.relatives = Papers(dataset), Relatives(dataset)

    def of(self, row: int, column: int) -> Reason:
        return Reason(
            reported_in=self.papers.of(self.dataset.mirnas[row], self.dataset.diseases[column]),
            subtypes=self._known_among("subtype", row, self.relatives.subtypes(column)),
            parents=self._known_among("parent", row, self.relatives.parents(column)),
            nearest={
                "mirna": self._nearest_mirna(row, column),
                "disease": self._nearest_disease(row, column),
            },
        )

    def _known_among(
        self, relation: Literal["subtype", "parent"], row: int, columns: Sequence[int]
    ) -> list[KnownPair]:
        known = [column for column in columns if self.known[row, column]]
        return [KnownPair(relation, "disease", *self._cited(row, column)) for column in known]

    def _nearest_mirna(self, row: int, column: int) -> KnownPair | None:
        """Of the miRNAs known for this disease, the one most like this miRNA."""
        other, similarity = _most_similar(self.similarities["mirna"][row], self.known[:, column])
        return KnownPair("similar", "mirna", *self._cited(other, column), similarity) if similarity else None

    def _nearest_disease(self, row: int, column: int) -> KnownPair | None:
        other, similarity = _most_similar(self.similarities["disease"][column], self.known[row])
        return KnownPair("similar", "disease", *self._cited(row, other), similarity) if similarity else None

    def _cited(self, row: int, column: int) -> tuple[str, str, list[int]]:
        mirna, disease = self.dataset.mirnas[row], self.dataset.diseases[column]
        return mirna, disease, self.papers.of(mirna, disease)


def _most_similar(similarities: Vector, among: Mask) -> tuple[int, float]:
    """The similarity is 0 if none is above that. It has the six digits that a stored fit keeps."""
    likeness = np.where(among, similarities, 0)
    best = int(likeness.argmax())
    return best, float(f"{max(likeness[best], 0):.6g}")
