"""Candidates from start to end: fit on all pairs, rank the unknown ones, check them against evidence."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from mdabench.config.selection import Keywords, Selection, select
from mdabench.core.arrays import SIDES, Mask, Scores
from mdabench.core.dataset import PairList
from mdabench.core.errors import InputError, PluginError
from mdabench.core.training import Training
from mdabench.data import known_with_twins, match_pairs, read_pair_list
from mdabench.data.log import counted
from mdabench.evaluation.fit import checked_scores, describe_failure
from mdabench.results.candidates import Prediction, Ranking, Shortlist, candidate_table, hit_counts
from mdabench.results.csv_text import write_csv
from mdabench.results.marks import EXTERNAL, REBUILT, SIMULATED, Mark
from mdabench.results.store import Store
from mdabench.workflows.load import Model, select_model
from mdabench.workflows.progress import tell
from mdabench.workflows.queries import Query, queries

ERASED = "erased pairs"
_LEAKY = Mark("leaky", "", "a similarity was computed from known pairs, even any that --isolated erases")
_ISOLATED = Mark("isolated", "", "the pairs of the name asked for were erased, and count as candidates")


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
    """Do what `mdabench predict` does, and return the candidates.

    With evidence, `attrs["hits"]` holds the rows of candidates_hits.csv.
    """
    prediction = run_prediction(
        select(*overrides, **keywords),
        out,
        diseases=[disease] if isinstance(disease, str) else disease or (),
        mirnas=[mirna] if isinstance(mirna, str) else mirna or (),
        all_pairs=all,
        top=top,
        evidence=[evidence] if isinstance(evidence, str | Path) else evidence or (),
        isolated=isolated,
    )
    if not quiet:
        for note in [*prediction.notes, *(note for one in prediction.shortlists for note in one.notes)]:
            tell(note)
    table = prediction.table()
    table.attrs["hits"] = prediction.hits().to_dict("records")
    return table


def run_prediction(
    selection: Selection,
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
    for path in [*evidence, *(value for value in selection.literals.values() if isinstance(value, str))]:
        if Path(path).resolve() in (store.folder / "candidates.csv", store.folder / "candidates_hits.csv"):
            raise InputError(f"The result would overwrite its input, {path}. Choose another --out.")
    model = select_model(selection)
    asked = queries(model.dataset, diseases, mirnas, isolated)
    sources, evidence_notes = _match_evidence(model, evidence)
    store.create()

    shared = None if isolated else _fit(model, asked[0])
    fits = (shared or _fit(model, query) for query in asked)
    shortlists = [
        _shortlist(model, query, *fit, sources, top) for query, fit in zip(asked, fits, strict=True)
    ]
    prediction = Prediction(
        shortlists,
        {
            "dataset": model.dataset.name,
            "similarity": model.setting.similarity.label,
            "predictor": model.setting.predictor.label,
        },
        _marks(model, isolated),
        [*model.dataset.notes, *evidence_notes],
    )

    with store.lock:  # the files of two commands must not mix
        write_csv(prediction.table(), store.folder / "candidates.csv")
        if (hits := prediction.hits()).empty:
            (store.folder / "candidates_hits.csv").unlink(missing_ok=True)  # it is about other candidates
        else:
            write_csv(hits, store.folder / "candidates_hits.csv")
    return prediction


def _fit(model: Model, query: Query) -> tuple[Training, Scores]:
    train = model.training().without(*np.nonzero(query.erased))
    try:
        for side in SIDES:  # the explanations need both, even where the predictor does not
            train.similarity(train.preset_name(side), side)
        return train, checked_scores(model.predictor, train)
    except InputError:
        raise
    except Exception as error:
        raise PluginError(f"Predictor '{model.predictor.name}' failed: {describe_failure(error)}") from error


def _shortlist(
    model: Model, query: Query, train: Training, scores: Scores, sources: Mapping[str, Mask], top: int
) -> Shortlist:
    known = known_with_twins(model.dataset)
    if query.erased.any():
        sources = {ERASED: known & query.erased, **sources}
    ranking = Ranking.of(query.name, query.candidates, scores, train)
    table = candidate_table(ranking, top, train, known & ~query.erased, sources)
    notes = [*query.notes, *(f"The predictor warned: {text}." for text in train.warnings)]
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


def _match_evidence(model: Model, evidence: Sequence[str | Path]) -> tuple[dict[str, Mask], list[str]]:
    """Each source's cells, and a note of how well its names matched."""
    dataset = model.dataset
    known = known_with_twins(dataset)
    sources, notes = {}, list[str]()
    for source in dict.fromkeys(evidence):
        pair_list = _read_evidence(model, source)
        match = match_pairs(dataset, pair_list)
        if not match.cells.any():
            raise InputError(
                f"No pair of the evidence '{source}' names both a miRNA and a disease of {dataset.name}, "
                f"such as '{dataset.mirnas[0]}' and '{dataset.diseases[0]}'."
            )
        is_unique = sum(Path(other).name == Path(source).name for other in set(evidence)) == 1
        name = Path(source).name if is_unique else str(source)
        sources[name] = match.cells
        lacking = f"{counted(len(match.unmatched_mirnas), 'miRNA')}, "
        lacking += counted(len(match.unmatched_diseases), "disease")
        notes += pair_list.notes
        notes.append(
            f"Evidence '{name}' lists {counted(len(set(pair_list.pairs)), 'pair')}, "
            f"{match.unmatched_pairs:,} with a name that the dataset lacks ({lacking}). "
            f"The rest mark {counted(int(match.cells.sum()), 'cell')}, "
            f"{(match.cells & known).sum():,} already known."
        )
    return sources, notes


def _read_evidence(model: Model, source: str | Path) -> PairList:
    named = model.loader.evidence()
    if isinstance(source, str) and source.lower() in named:
        return named[source.lower()]()
    if not Path(source).exists():
        others = f", or one of: {', '.join(named)}" if named else ""
        raise InputError(f"No evidence '{source}' for {model.dataset.name}. Give a file of pairs{others}.")
    return read_pair_list(source)


def _marks(model: Model, isolated: bool) -> list[Mark]:
    applies = {
        SIMULATED: model.dataset.simulated,
        _LEAKY: model.leaky,
        _ISOLATED: isolated,
        REBUILT: bool(model.predictor.reconstruction),
        EXTERNAL: model.predictor.external,
    }
    return [mark for mark, holds in applies.items() if holds]
