"""A protocol's training folds as plain files, for a method that runs somewhere else."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdabench import exchange
from mdabench.config.selection import Selection
from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError
from mdabench.core.interfaces import YARDSTICK
from mdabench.core.training import Training
from mdabench.evaluation.protocols import Fold
from mdabench.results.store import write_atomically
from mdabench.workflows.load import Builder

MAX_BYTES = 2 * 10**9


def export(selection: Selection, out: Path) -> int:
    """Return the number of folds written."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not an empty folder. Choose another --out.")
    builder = Builder.of(selection)
    if "predictor" in builder.overrides:
        raise InputError("`export` takes no predictor: the folds are the same for all of them.")
    model, *others = replace(builder, overrides=builder.overrides | {"predictor": [YARDSTICK]}).models()
    if others:
        raise InputError("`export` takes one setting, not a sweep. Export each to a folder of its own.")
    protocol = builder.option("protocol", model.setting.protocol)
    folds = list(protocol.split(model.dataset, model.seed, model.loader).folds)
    if protocol.hides_one_pair:  # the pooled AUC needs the fit on all pairs
        folds.append(Fold(np.array([], np.intp), np.array([], np.intp)))

    full = model.training()
    _refuse_if_huge(full.without(folds[0].rows, folds[0].columns), len(folds))
    # Named, listed and written in the order of their fingerprints: a fold's number would tell what it hides.
    by_name = dict(sorted({full.without(f.rows, f.columns).fingerprint: f for f in folds}.items()))
    out.mkdir(parents=True, exist_ok=True)
    exchange.write_names(full, out)
    exchange.write_similarities(full, out, [side for side in SIDES if full.is_fixed(side)])
    signatures = {}
    for name, fold in by_name.items():
        train, folder = full.without(fold.rows, fold.columns), out / "folds" / name
        folder.mkdir(parents=True)
        exchange.write_fold(train, folder, [side for side in SIDES if not full.is_fixed(side)])
        signatures[name] = exchange.signature(train)
    index = {
        "dataset": model.dataset.name,
        "simulated": model.dataset.simulated,
        "similarity": model.setting.similarity.label,
        "protocol": protocol.name,
        "overrides": list(selection.overrides),
        "mirnas": model.dataset.mirnas,
        "diseases": model.dataset.diseases,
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
