"""A protocol's training folds as plain files, for a method that runs somewhere else."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mdabench import exchange
from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError
from mdabench.core.files import write_atomically
from mdabench.core.plugins import Fold
from mdabench.core.spec import RunSpec
from mdabench.core.training import Training
from mdabench.folds import training_of
from mdabench.run.preflight import preflight
from mdabench.run.split import split_of
from mdabench.run.store import Store

MAX_BYTES = 2 * 10**9


def export(spec: RunSpec, out: Path, overrides: Sequence[str] = ()) -> int:
    """Return the number of folds written."""
    Store(out).check_empty()
    if spec.loader.mirna_features or spec.loader.disease_features:
        raise InputError("export writes no features: your program can read that file itself. Leave it out.")
    split, full = (
        split_of(spec.protocol, spec.dataset, spec.seed),
        Training.of(spec.dataset, spec.preset, spec.seed),
    )
    folds = list(split.folds)
    if split.leaves_one_out:  # the pooled AUC needs the fit on all pairs
        folds.append(Fold(np.arange(0), np.arange(0)))
    preflight([(spec, full, folds[0])])
    _refuse_if_huge(training_of(full, folds[0]), len(folds))
    # Named, listed and written in the order of their fingerprints: a fold's number would tell what it hides.
    by_name = dict(sorted({training_of(full, fold).fingerprint: fold for fold in folds}.items()))
    out.mkdir(parents=True, exist_ok=True)
    exchange.write_names(full, out)
    exchange.write_similarities(full, out, [side for side in SIDES if full.is_fixed(side)])
    signatures = {}
    for name, fold in by_name.items():
        train, folder = training_of(full, fold), out / "folds" / name
        folder.mkdir(parents=True)
        exchange.write_fold(train, folder, [side for side in SIDES if not full.is_fixed(side)])
        signatures[name] = exchange.signature(train)
    index = {
        "dataset": spec.dataset.name,
        "simulated": spec.dataset.simulated,
        "similarity": spec.preset.name,
        "protocol": spec.protocol.name,
        "overrides": list(overrides),
        "mirnas": spec.dataset.mirnas,
        "diseases": spec.dataset.diseases,
        "folds": signatures,
    }
    write_atomically(out / exchange.INDEX, json.dumps(index, indent=1).encode())  # last: it marks the end
    return len(by_name)


def _refuse_if_huge(train: Training, folds: int) -> None:
    """A 0 takes two bytes with its comma, and most other numbers twenty."""
    size = 2 * train.associations.size
    for side in SIDES:
        matrix = getattr(train, f"{side}_similarity")  # also refuses a preset that the data cannot serve
        size += 0 if train.is_fixed(side) else 2 * matrix.size + 18 * np.count_nonzero(matrix)
    if size * folds > MAX_BYTES:
        raise InputError(
            f"These {folds:,} folds would take about {size * folds / 1e9:,.1f} GB; the limit is "
            f"{MAX_BYTES / 1e9:g} GB. Use protocol=kfold, or protocol=loocv protocol.sample="
            f"{max(2, MAX_BYTES // size // 2)}, or predictor=command, which writes one fold at a time."
        )
