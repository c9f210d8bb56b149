"""Candidates for a disease or a miRNA, in order, each with what a reader needs to judge it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdabench.algebra import below_and_tied
from mdabench.analysis.labels import effective_params, settings_text
from mdabench.analysis.marks import SEPARATOR, Mark, marks_text
from mdabench.core.arrays import Indices, Mask, Matrix, Scores, Side, Vector
from mdabench.core.training import Training
from mdabench.run.record import Manifest

CUTOFFS = (20, 50)  # those of the papers' case studies


@dataclass(frozen=True, eq=False)
class Ranking:
    """One query's candidates, best first. Equal scores keep the dataset's order."""

    query: str
    rows: Indices
    columns: Indices
    scores: Vector
    popularity: Vector

    @classmethod
    def of(cls, query: str, candidates: Mask, scores: Scores, popularity: Scores) -> "Ranking":
        order = np.argsort(-scores[candidates], kind="stable")
        rows, columns = (index[order] for index in np.nonzero(candidates))
        return cls(query, rows, columns, scores[rows, columns], popularity[rows, columns])


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The answer to one query."""

    query: str
    candidates: int
    table: pd.DataFrame
    hits: Sequence[Mapping[str, object]]
    notes: Sequence[str]


@dataclass(frozen=True, eq=False)
class Prediction:
    """All that one `predict` found."""

    shortlists: Sequence[Shortlist]
    manifest: Manifest
    marks: set[Mark]

    def table(self) -> pd.DataFrame:
        return self._labelled(pd.concat([one.table for one in self.shortlists], ignore_index=True))

    def hits(self) -> pd.DataFrame:
        return self._labelled(pd.DataFrame([row for one in self.shortlists for row in one.hits]))

    def _labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Every row says where it came from, so that a caveat survives copying and pasting."""
        m = self.manifest
        setting = {
            name: getattr(m, name) for name in ("dataset", "similarity", "predictor", "seed", "inputs")
        }
        return frame.assign(
            **setting, params=settings_text(effective_params(m)), marks=marks_text(self.marks)
        )


def candidate_table(
    ranking: Ranking, top: int, train: Training, known: Mask, evidence: Mapping[str, Mask]
) -> pd.DataFrame:
    """The first `top` candidates. `known` marks the pairs that may be named as their neighbours."""
    rows, columns, scores = ranking.rows[:top], ranking.columns[:top], ranking.scores[:top]
    _, level = below_and_tied(ranking.scores[::-1], scores)
    more_popular, _ = below_and_tied(np.sort(-ranking.popularity), -ranking.popularity[:top])
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(rows) + 1),
            "mirna": [train.mirnas[row] for row in rows],
            "disease": [train.diseases[column] for column in columns],
            "score": scores,
            "evidence": [
                SEPARATOR.join(source for source, cells in evidence.items() if cells[cell])
                for cell in zip(rows, columns, strict=True)
            ],
            "popularity_rank": more_popular + 1,
            **_nearest(train, "mirna", train.mirna_similarity, rows, known.T, columns),
            **_nearest(train, "disease", train.disease_similarity, columns, known, rows),
            "tied_with": level - 1,
        }
    )


def hit_counts(ranking: Ranking, evidence: Mapping[str, Mask]) -> list[dict[str, object]]:
    """How many of the first 20 and 50 each source confirms, beside popularity and chance."""
    sources = {name: cells[ranking.rows, ranking.columns] for name, cells in evidence.items()}
    if len(sources) > 1:
        sources["any"] = np.any(list(sources.values()), axis=0)
    total = len(ranking.rows)
    return [
        {
            "query": ranking.query,
            "source": source,
            "top": top,
            "hits": expected_hits(ranking.scores, confirmed, top),
            "popularity_hits": expected_hits(ranking.popularity, confirmed, top),
            "chance_hits": top * float(confirmed.mean()),
            "confirmed": int(confirmed.sum()),
            "candidates": total,
        }
        for source, confirmed in sources.items()
        for top in sorted({min(cutoff, total) for cutoff in CUTOFFS})
    ]


def expected_hits(scores: Vector, confirmed: Mask, top: int) -> float:
    """Hits among the `top` highest scores, averaged over every order of those that tie at the cut."""
    cut = np.partition(scores, -top)[-top]
    above = scores > cut
    return float(confirmed[above].sum() + (top - above.sum()) * confirmed[scores == cut].mean())


def _nearest(
    train: Training, side: Side, similarity: Matrix, own: Indices, partners: Mask, other: Indices
) -> dict[str, object]:
    """Of the miRNAs known for a candidate's disease, the one most like its miRNA; or the other way round."""
    names, values = [], []
    for index, partner in zip(own, other, strict=True):
        likeness = similarity[index] * partners[partner]
        best = likeness.argmax()
        names.append(train.names(side)[best] if likeness[best] > 0 else "")
        values.append(likeness[best] if likeness[best] > 0 else np.nan)
    return {f"nearest_{side}": names, f"nearest_{side}_similarity": values}
