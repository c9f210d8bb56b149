"""Candidates from start to end: fit on all pairs, rank the unknown ones, check them against evidence."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from mdabench.analysis.marks import Mark, marks_of_manifest
from mdabench.candidates.evidence import match_evidence
from mdabench.candidates.lists import Prediction, Ranking, Shortlist, candidate_table, hit_counts
from mdabench.candidates.queries import Query, queries
from mdabench.config.request import Keywords, Request, request
from mdabench.config.specs import Configuration
from mdabench.core.arrays import Mask, Scores, Side
from mdabench.core.errors import InputError, PluginError
from mdabench.core.plugins import Fold, Predictor
from mdabench.core.spec import Nested, RunSpec
from mdabench.core.training import Training
from mdabench.core.watch import Reads, watching
from mdabench.data import known_with_twins
from mdabench.report.csv_text import csv_bytes
from mdabench.run.dependencies import Inspector, Observed
from mdabench.run.fit import checked_scores
from mdabench.run.inputs import unread_features, with_inputs
from mdabench.run.originals import paths_in
from mdabench.run.outputs import CANDIDATES
from mdabench.run.preflight import preflight
from mdabench.run.progress import tell
from mdabench.run.ranking import Ranker
from mdabench.run.record import manifest_of
from mdabench.run.store import Store, to_json
from mdabench.run.tuning import Setting, choice_record, choose, settings_of

ERASED = "erased pairs"


def predict(
    *overrides: str | Sequence[str],
    disease: str | Sequence[str] = (),
    mirna: str | Sequence[str] = (),
    all: bool = False,
    top: int = 50,
    evidence: str | Path | Sequence[str | Path] = (),
    isolated: bool = False,
    out: str | Path = "results",
    quiet: bool = False,
    **keywords: Unpack[Keywords],
) -> pd.DataFrame:
    """Do what `mdabench predict` does.

    Args:
        overrides: As on the command line, such as "dataset=hmdd2".
        disease, mirna, all: What to list: miRNAs for diseases, diseases for miRNAs, or the best of all pairs.
        top: The length of each list.
        evidence: Sources to check the candidates against, by name or as files of pairs.
        isolated: First erase the pairs of the name asked for.
        out: The folder for the files.
        quiet: Print no notes.
        keywords: As for `compare`, with one option for each group, and no protocol.

    Returns:
        The candidates. With evidence, `attrs["hits"]` holds the rows of candidates_hits.csv.
    """
    prediction = run_prediction(
        request(*overrides, **keywords),
        out,
        diseases=[disease] if isinstance(disease, str) else disease or (),
        mirnas=[mirna] if isinstance(mirna, str) else mirna or (),
        all_pairs=all,
        top=top,
        evidence=[evidence] if isinstance(evidence, str | Path) else evidence or (),
        isolated=isolated,
    )
    if not quiet:
        for note in [
            *prediction.manifest.notes,
            *(note for one in prediction.shortlists for note in one.notes),
        ]:
            tell(note)
    table = prediction.table()
    table.attrs["hits"] = prediction.hits().to_dict("records")
    return table


def run_prediction(
    asked: Request,
    out: str | Path,
    *,
    diseases: Sequence[str] = (),
    mirnas: Sequence[str] = (),
    all_pairs: bool = False,
    top: int = 50,
    evidence: Sequence[str | Path] = (),
    isolated: bool = False,
) -> Prediction:
    if sum(map(bool, (diseases, mirnas, all_pairs))) != 1:
        raise InputError("Give exactly one of --disease NAME, --mirna NAME and --all.")
    if isolated and all_pairs:
        raise InputError("--isolated erases the pairs of one --disease or --mirna; it cannot go with --all.")
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    store = Store(out)
    CANDIDATES.check(store.folder, paths_in([*evidence, *asked.data.values(), *asked.flags.values()]))
    cold_side: Side | None = None if not isolated else "disease" if diseases else "mirna"
    with store.keeping_tracebacks():
        with watching():  # a plugin may read its files as it is set up
            config = Configuration(asked, "predict")
            spec = config.only_spec(cold_side)
        found = queries(spec.dataset, diseases, mirnas, isolated)
        prediction = _prediction(spec, config.registry.yardstick(), found, evidence, top)
    for remark in unread_features([spec], [prediction.manifest]):
        tell(remark)

    store.create()
    table, hits, record = CANDIDATES.names
    files = {table: csv_bytes(prediction.table()), record: to_json(dataclasses.asdict(prediction.manifest))}
    if not prediction.hits().empty:
        files[hits] = csv_bytes(prediction.hits())
    with store.lock:  # the files of two commands must not mix
        CANDIDATES.keep_earlier(store.folder)
        CANDIDATES.replace(files, store.folder)
    return prediction


def _prediction(
    spec: RunSpec, yardstick: Predictor, asked: Sequence[Query], evidence: Sequence[str | Path], top: int
) -> Prediction:
    sources, notes = match_evidence(spec.dataset, evidence)
    settings, full = settings_of(spec), Training.of(spec.dataset, spec.preset, spec.seed)
    if isinstance(spec.tuning, Nested) and not settings:
        raise InputError(f"tune=nested has no effect: {spec.label} has no parameter left to search.")
    if "groups" in spec.tuning.changed_parameters():
        raise InputError("tune.groups has no effect in `predict`.")
    inspector, reads = Inspector(), Reads()
    inspector.code(spec.predictor)
    preflight([(spec, full, Fold(np.arange(0), np.arange(0)))])
    known, is_isolated = known_with_twins(spec.dataset), spec.protocol.cold_side is not None
    shortlists, tuned = [], list[dict[str, Any]]()
    for fit in [[query] for query in asked] if is_isolated else [asked]:
        train = full.without(*np.nonzero(fit[0].erased))
        train.usage.warnings.clear()
        with watching() as seen:
            scores, choice = _fit(spec, settings, train)
        reads.add(seen)
        tuned += [{"queries": [query.name for query in fit], **choice}] if choice else []
        said = [f"The predictor warned: {text}." for text in train.warnings]
        said += [
            f"Nested tuning chose {name}={value}." for name, value in sorted(choice.get("params", {}).items())
        ]
        context = train.afresh(spec.seed)  # what the explanations read is no input of the predictor
        popularity = checked_scores(yardstick, context)
        for query in fit:
            ranking = Ranking.of(query.name, query.candidates, scores, popularity)
            shortlists.append(_shortlist(query, ranking, context, known, sources, top, said))
    attributes, similarities = full.usage.names()
    dependencies = inspector.dependencies(spec, similarities, Observed.after(reads))
    # Evidence may be older than the dataset, so an input computed from its pairs counts as leaky here too.
    manifest = with_inputs(manifest_of(spec), spec, attributes, similarities, True, dependencies)
    manifest = dataclasses.replace(manifest, tuned=tuned, notes=[*manifest.notes, *notes])
    return Prediction(
        shortlists, manifest, marks_of_manifest(manifest) | ({Mark.ISOLATED} if is_isolated else set())
    )


def _fit(spec: RunSpec, settings: Sequence[Setting], train: Training) -> tuple[Scores, dict[str, Any]]:
    """The scores, and the record of what tuning chose, if it did."""
    try:
        if not isinstance(spec.tuning, Nested):
            return checked_scores(spec.predictor, train), {}
        ranker = Ranker.of(spec.dataset, spec.protocol.cold_side)
        best, scores = choose(spec.predictor, settings, train, ranker, spec.metric, spec.tuning.inner_folds)
        predictor = dataclasses.replace(spec.predictor, **settings[best])
        return checked_scores(predictor, train), choice_record(settings, best, scores)
    except PluginError as error:
        raise PluginError(f"Predictor '{spec.label}' failed: {error}") from error


def _shortlist(
    query: Query,
    ranking: Ranking,
    train: Training,
    known: Mask,
    sources: Mapping[str, Mask],
    top: int,
    said: list[str],
) -> Shortlist:
    if query.erased.any():
        sources = {ERASED: known & query.erased, **sources}
    table = candidate_table(ranking, top, train, known & ~query.erased, sources)
    notes = [*query.notes, *said]
    if np.ptp(ranking.scores) == 0 and len(ranking.scores) > 1:
        notes.append("All candidates have the same score, so their order means nothing.")
    elif tied := int((table["tied_with"] > 0).sum()):
        notes.append(f"Candidates with a tied score ({tied} of these) keep the dataset's order.")
    notes += [
        f"'{source}' has none of the candidates for {query.name}; it may not cover that name."
        for source, cells in sources.items()
        if not (cells & query.candidates).any()
    ]
    return Shortlist(query.name, len(ranking.scores), table, hit_counts(ranking, sources), notes)
