"""Candidates for a disease or a miRNA, in order, each with what a reader needs to judge it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdabench.algebra import below_and_tied
from mdabench.analysis.labels import effective_params, settings_text
from mdabench.analysis.marks import SEPARATOR, Mark, marks_text
from mdabench.candidates.hits import Hits
from mdabench.candidates.reasons import Reason
from mdabench.candidates.track_record import TrackRecord
from mdabench.core.arrays import Indices, Mask, Scores, Side, Vector
from mdabench.core.dataset import Dataset
from mdabench.run.record import Manifest

CUTOFFS = (20, 50)  # those of the papers' case studies


@dataclass(frozen=True, eq=False)
class Ranking:
    """One query's candidates, best first. Equal scores keep the dataset's order."""

    rows: Indices
    columns: Indices
    scores: Vector
    popularity: Vector

    @classmethod
    def of(cls, candidates: Mask, scores: Scores, popularity: Scores) -> "Ranking":
        order = np.argsort(-scores[candidates], kind="stable")
        rows, columns = (index[order] for index in np.nonzero(candidates))
        return cls(rows, columns, scores[rows, columns], popularity[rows, columns])

    def cells(self, top: int) -> list[tuple[int, int]]:
        return list(zip(self.rows[:top].tolist(), self.columns[:top].tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The answer to one query."""

    query: str
    side: Side | None
    """That of the name asked for."""
    candidates: int
    table: pd.DataFrame
    reasons: Sequence[Reason]
    """One for each row of the table."""
    hits: Sequence[tuple[str, Hits]]
    """Each with the name of its source."""
    marks: set[Mark]
    notes: Sequence[str]
    track_record: TrackRecord | None = None

    @property
    def extent(self) -> str:
        return f"top {len(self.table):,} of {self.candidates:,} candidates"

    @property
    def remarks(self) -> list[str]:
        """The notes, and then the track record."""
        return [*self.notes, str(self.track_record)] if self.track_record else list(self.notes)


@dataclass(frozen=True, eq=False)
class Prediction:
    """All that one `predict` found."""

    shortlists: Sequence[Shortlist]
    manifest: Manifest
    age: str = ""
    """For an old release, the one of the manifest's notes that says so."""

    @property
    def marks(self) -> set[Mark]:
        return {mark for one in self.shortlists for mark in one.marks}

    @property
    def setting(self) -> str:
        return f"{self.manifest.predictor} on {self.manifest.dataset}, similarity {self.manifest.similarity}"

    def table(self) -> pd.DataFrame:
        return pd.concat(
            [one.table.assign(**self._labels(one)) for one in self.shortlists], ignore_index=True
        )

    def hits(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"query": one.query, "source": source, **asdict(hits), **self._labels(one)}
            for one in self.shortlists
            for source, hits in one.hits
        )

    def track_records(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"query": one.query, "cut": record.cut, **asdict(record.hits), **self._labels(one, record.marks)}
            for one in self.shortlists
            if (record := one.track_record)
        )

    def _labels(self, shortlist: Shortlist, more_marks: Collection[Mark] = ()) -> dict[str, Any]:
        """Every row says where it came from, so that a caveat survives copying and pasting."""
        names = ("dataset", "similarity", "predictor", "seed", "inputs")
        return {
            **{name: getattr(self.manifest, name) for name in names},
            "params": settings_text(effective_params(self.manifest)),
            "marks": marks_text({*shortlist.marks, *more_marks}),
        }


def candidate_table(
    ranking: Ranking, reasons: Sequence[Reason], dataset: Dataset, evidence: Mapping[str, Mask]
) -> pd.DataFrame:
    """The first candidates: those that the reasons are for."""
    top = len(reasons)
    cells, scores = ranking.cells(top), ranking.scores[:top]
    _, level = below_and_tied(ranking.scores[::-1], scores)
    more_popular, _ = below_and_tied(np.sort(-ranking.popularity), -ranking.popularity[:top])
    return pd.DataFrame(
        {
            "rank": np.arange(1, top + 1),
            "mirna": [dataset.mirnas[row] for row, _ in cells],
            "disease": [dataset.diseases[column] for _, column in cells],
            "score": scores,
            "evidence": [
                SEPARATOR.join(source for source, listed in evidence.items() if listed[cell])
                for cell in cells
            ],
            "popularity_rank": more_popular + 1,
            **_nearest(reasons, "mirna"),
            **_nearest(reasons, "disease"),
            "tied_with": level - 1,
            "known_in_subtype": [SEPARATOR.join(pair.disease for pair in own.subtypes) for own in reasons],
            "known_in_parent": [SEPARATOR.join(pair.disease for pair in own.parents) for own in reasons],
            "reported_in": [SEPARATOR.join(map(str, own.reported_in)) for own in reasons],
            "reason": [" | ".join(map(str, own.pairs)) for own in reasons],
        }
    )


def _nearest(reasons: Sequence[Reason], side: Side) -> dict[str, object]:
    pairs = [reason.nearest[side] for reason in reasons]
    return {
        f"nearest_{side}": [pair.name if pair else "" for pair in pairs],
        f"nearest_{side}_similarity": [pair.similarity if pair else np.nan for pair in pairs],
    }


def hit_counts(ranking: Ranking, evidence: Mapping[str, Mask]) -> list[tuple[str, Hits]]:
    """How many of the first 20 and 50 each source confirms."""
    sources = {name: cells[ranking.rows, ranking.columns] for name, cells in evidence.items()}
    if len(sources) > 1:
        sources["any"] = np.any(list(sources.values()), axis=0)
    return [
        (source, Hits.of(ranking.scores, ranking.popularity, confirmed, top))
        for source, confirmed in sources.items()
        for top in sorted({min(cutoff, len(confirmed)) for cutoff in CUTOFFS})
    ]
