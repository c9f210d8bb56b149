"""From queries to their lists: which share a fit, and what goes with each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from mdabench.analysis.marks import Mark, marks_of_manifest
from mdabench.candidates import notes
from mdabench.candidates.evidence import match_evidence
from mdabench.candidates.fits import Fit, Fits
from mdabench.candidates.lists import Prediction, Ranking, Shortlist, candidate_table, hit_counts
from mdabench.candidates.queries import Query
from mdabench.candidates.reasons import Reasons
from mdabench.candidates.track_record import Past, past_of
from mdabench.core.arrays import Mask
from mdabench.core.errors import InputError, PluginError
from mdabench.core.plugins import Fold
from mdabench.core.spec import RunSpec
from mdabench.data import known_with_twins
from mdabench.dates import dated_reports
from mdabench.run.record import Manifest, manifest_of

ERASED = "erased pairs"


def answer(
    spec: RunSpec, asked: Sequence[Query], fits: Fits, evidence: Sequence[str | Path], top: int
) -> Prediction:
    """An isolated name and an added disease each get a fit of their own, so no list depends on another."""
    matched = {
        dataset: match_evidence(dataset, evidence) for dataset in dict.fromkeys(q.dataset for q in asked)
    }
    shared = [query for query in asked if query.dataset is spec.dataset and query.erased is None]
    groups = ([shared] if shared else []) + [[query] for query in asked if query not in shared]
    shortlists: dict[Query, Shortlist] = {}
    manifests = []
    # This fit comes first, so that nothing which a plugin keeps in memory can hold the later pairs.
    reports = dated_reports(spec.dataset)
    past = _past(spec, reports, fits) if shared and reports is not None else None
    for group in groups:
        sources, _ = matched[group[0].dataset]
        found, manifest = _from_one_fit(replace(spec, dataset=group[0].dataset), group, fits, sources, top)
        shortlists |= found
        manifests.append(manifest)
    if past:
        shortlists |= {query: _with_track_record(shortlists[query], query, past) for query in shared}

    age, (_, on_evidence) = notes.on_age(spec.dataset), matched[groups[0][0].dataset]
    manifest = _joined(manifest_of(spec), manifests)
    manifest = replace(manifest, notes=[*manifest.notes, *on_evidence, *filter(None, [age])])
    return Prediction([shortlists[query] for query in asked], manifest, age)


def _from_one_fit(
    spec: RunSpec, group: Sequence[Query], fits: Fits, sources: Mapping[str, Mask], top: int
) -> tuple[dict[Query, Shortlist], Manifest]:
    known, erased = known_with_twins(spec.dataset), group[0].erased
    hidden = Fold(np.arange(0), np.arange(0))
    if erased is not None:
        rows, columns = np.nonzero(erased)
        hidden = Fold(rows, columns)
        known, sources = known & ~erased, {ERASED: known & erased, **sources}
    fit, popularity = fits.fit(spec, hidden), fits.popularity(spec, hidden)
    reasons = Reasons(spec.dataset, known, fit.similarities)
    shortlists = {}
    for query in group:
        ranking = Ranking.of(query.candidates(known), fit.scores, popularity)
        shortlists[query] = _shortlist(query, fit, ranking, reasons, sources, top)
    tuned = [{"queries": [query.name for query in group], **choice} for choice in fit.manifest.tuned]
    return shortlists, replace(fit.manifest, tuned=tuned)


def _shortlist(
    query: Query, fit: Fit, ranking: Ranking, reasons: Reasons, sources: Mapping[str, Mask], top: int
) -> Shortlist:
    listed = [reasons.of(*cell) for cell in ranking.cells(top)]
    table = candidate_table(ranking, listed, query.dataset, sources)
    applies = {Mark.ISOLATED: query.erased is not None, Mark.COLD: query.is_cold}
    return Shortlist(
        query=query.name,
        side=query.side,
        candidates=len(ranking.scores),
        table=table,
        reasons=listed,
        hits=hit_counts(ranking, sources),
        marks=marks_of_manifest(fit.manifest) | {mark for mark, holds in applies.items() if holds},
        notes=[
            *query.notes,
            *notes.on_cold_start(query, fit),
            *notes.on_fit(fit.manifest),
            *notes.on_novelty(listed),
            *notes.on_ties(ranking, int((table["tied_with"] > 0).sum())),
            *notes.on_coverage(query, ranking, sources),
        ],
    )


def _past(spec: RunSpec, reports: pd.DataFrame, fits: Fits) -> Past | str:
    """Or why there is none. A method that cannot be fitted on the earlier pairs still has its lists."""
    try:
        return past_of(spec, reports, fits)
    except (InputError, PluginError) as error:
        return str(error)


def _with_track_record(shortlist: Shortlist, query: Query, past: Past | str) -> Shortlist:
    if isinstance(past, Past) and (record := past.record(query, shortlist.marks)):
        return replace(shortlist, track_record=record)
    cause = "the last period reported no new pair for this list." if isinstance(past, Past) else past
    return replace(shortlist, notes=[*shortlist.notes, f"No track record: {cause}"])


def _joined(manifest: Manifest, of_fits: Sequence[Manifest]) -> Manifest:
    """With all that the fits read and chose. The worst of their inputs counts."""
    found = {own.inputs for own in of_fits}
    return replace(
        manifest,
        code=of_fits[0].code,
        fingerprint=" ".join(own.fingerprint for own in of_fits),
        finished=max(own.finished for own in of_fits),
        warnings=dict(sum((Counter(own.warnings) for own in of_fits), Counter())),
        read={name: origin for own in of_fits for name, origin in own.read.items()},
        inputs="leaky" if "leaky" in found else "unverified" if "unverified" in found else "clean",
        tuned=[choice for own in of_fits for choice in own.tuned],
        versions={name: version for own in of_fits for name, version in own.versions.items()},
    )
