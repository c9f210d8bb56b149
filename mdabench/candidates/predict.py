"""Candidates from start to end: fit on all pairs, rank the unknown ones, check them against evidence."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

import pandas as pd

from mdabench.candidates.answers import answer
from mdabench.candidates.fits import Fits
from mdabench.candidates.lists import Prediction
from mdabench.candidates.page import page
from mdabench.candidates.queries import queries
from mdabench.config.request import Keywords, Request, request
from mdabench.config.specs import Configuration
from mdabench.core.arrays import Side
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.core.watch import watching
from mdabench.report.csv_text import csv_bytes
from mdabench.run.inputs import unread_features
from mdabench.run.originals import paths_in
from mdabench.run.outputs import CANDIDATES
from mdabench.run.progress import tell
from mdabench.run.store import Store, to_json


def predict(
    *overrides: str | Sequence[str],
    disease: str | Sequence[str] = (),
    mirna: str | Sequence[str] = (),
    all: bool = False,
    top: int = 50,
    evidence: str | Path | Sequence[str | Path] = (),
    isolated: bool = False,
    force: bool = False,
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
        force: Fit again, even if a stored fit still holds.
        out: The folder for the files and the stored fits.
        quiet: Print no notes.
        keywords: As for `compare`, with one option for each group, and no protocol.

    Returns:
        The candidates. `attrs["hits"]` and `attrs["track_record"]` hold the rows of candidates_hits.csv
        and candidates_track_record.csv.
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
        force=force,
        quiet=quiet,
    )
    if not quiet:
        for note in [
            *prediction.manifest.notes,
            *(note for one in prediction.shortlists for note in one.remarks),
        ]:
            tell(note)
    table = prediction.table()
    table.attrs["hits"] = prediction.hits().to_dict("records")
    table.attrs["track_record"] = prediction.track_records().to_dict("records")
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
    force: bool = False,
    quiet: bool = False,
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
        found = queries(spec, diseases, mirnas, isolated)
        prediction = answer(spec, found, Fits(store.folder, config.registry, force, quiet), evidence, top)
    if not quiet:
        for remark in unread_features([spec], [prediction.manifest]):
            tell(remark)
    _write(prediction, spec.dataset, store)
    return prediction


def _write(prediction: Prediction, dataset: Dataset, store: Store) -> None:
    tables = {
        "candidates.csv": prediction.table(),
        "candidates_hits.csv": prediction.hits(),
        "candidates_track_record.csv": prediction.track_records(),
    }
    files = {name: csv_bytes(table) for name, table in tables.items() if not table.empty}
    files["candidates.json"] = to_json(asdict(prediction.manifest))
    files["candidates.html"] = page(prediction, dataset)
    with store.lock:  # the files of two commands must not mix
        CANDIDATES.keep_earlier(store.folder)
        CANDIDATES.replace(files, store.folder)
