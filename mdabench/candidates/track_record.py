"""How the same method would have done on a list: fitted on the earlier pairs, judged by the last period's."""

from dataclasses import dataclass

import pandas as pd

from mdabench.analysis.marks import Mark, in_order, marks_of_manifest
from mdabench.candidates.fits import Fits
from mdabench.candidates.hits import Hits
from mdabench.candidates.queries import Query
from mdabench.core.arrays import SIDES, Mask, Scores
from mdabench.core.errors import MissingInformation
from mdabench.core.plugins import Fold
from mdabench.core.spec import RunSpec
from mdabench.data import known_with_twins, twin_groups
from mdabench.data.matching import spread_over
from mdabench.dates import is_by_pubmed_id
from mdabench.folds import dated_folds, hidden_cells
from mdabench.run.ranking import as_mask
from mdabench.run.record import Manifest

TOP = 20
LAST_SHARE = 0.1
"""Of all pairs, those that the last period adds, as nearly as the dates allow."""


@dataclass(frozen=True)
class TrackRecord:
    """Of one list."""

    cut: float
    description: str
    hits: Hits
    marks: set[Mark]
    """Those that the list itself does not have."""

    def __str__(self) -> str:
        own, popularity, chance = self.hits.shown
        caveats = "".join(f" [{mark.words}: {mark.meaning}]" for mark in in_order(self.marks))
        return (
            f"Track record: with the same method fitted on {self.description}, {own} of the top "
            f"{self.hits.top} were reported next (popularity {popularity}, chance {chance}).{caveats}"
        )


@dataclass(frozen=True, eq=False)
class Past:
    """A fit that knew nothing of the last period, and what that period then reported."""

    manifest: Manifest
    scores: Scores
    popularity: Scores
    cut: float
    description: str
    """Of the pairs that the fit knew."""
    candidates: Mask
    reported: Mask

    def record(self, query: Query, marks_of_list: set[Mark]) -> TrackRecord | None:
        """None if the last period reported nothing that the list could have foreseen."""
        cells = query.cells & self.candidates
        reported = self.reported[cells]
        if not reported.any():
            return None
        hits = Hits.of(self.scores[cells], self.popularity[cells], reported, min(TOP, len(reported)))
        return TrackRecord(self.cut, self.description, hits, marks_of_manifest(self.manifest) - marks_of_list)


def past_of(spec: RunSpec, reports: pd.DataFrame, fits: Fits) -> Past:
    dataset = spec.dataset
    folds = dated_folds(dataset.associations, reports, 1, LAST_SHARE)
    if not folds or (cut := folds[0].cut) is None:
        raise MissingInformation("it takes pairs of at least two dates.")
    # A pair with no date is hidden too, but is neither a hit nor a miss.
    hidden = Fold(*hidden_cells(folds[0]), cut=cut)
    fit = fits.fit(spec, hidden)
    later = as_mask((folds[0].rows, folds[0].columns), dataset.shape)
    earlier = (dataset.associations > 0) & ~as_mask((hidden.rows, hidden.columns), dataset.shape)

    twins = [twin_groups(dataset, side) for side in SIDES]
    reported = spread_over(later, *twins) & ~spread_over(earlier, *twins)
    limit = f"PubMed id {cut:.0f}" if is_by_pubmed_id(reports) else f"{cut:.10g}"
    description = f"the first {earlier.sum() / dataset.pairs:.0%} of the pairs (up to {limit})"
    candidates = reported | ~known_with_twins(dataset)
    return Past(
        fit.manifest, fit.scores, fits.popularity(spec, hidden), cut, description, candidates, reported
    )
