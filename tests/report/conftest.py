from dataclasses import replace

import numpy as np
import pytest

from mdabench import Dataset
from mdabench.core.arrays import digest
from mdabench.run import ranking
from mdabench.run.record import Manifest, Run
from mdabench.run.split import split_of
from mdabench_protocols import Kfold


def ranks_table(known, folds, score, cold_side=None, diseases=(), pools_folds=False, synonyms=()):
    """`score(training pairs, fold number)` gives each fold's scores."""
    ranker = ranking.Ranker(known > 0, known == 0, synonyms, cold_side, pools_folds)
    parts = []
    for number, fold in enumerate(folds):
        train = known.copy()
        train[fold.rows, fold.columns] = 0
        parts.append(ranker.rank(score(train, number), fold, number))
    names = [*diseases, *(f"disease {n}" for n in range(len(diseases), known.shape[1]))]
    return ranking.ranks_table(np.concatenate(parts), [f"mir-{row}" for row in range(len(known))], names)


def long_tailed(mirnas=60, diseases=40):
    rng = np.random.default_rng(0)
    chance = np.outer(np.linspace(1, 0.1, mirnas) ** 2, np.linspace(1, 0.2, diseases) ** 2)
    return (rng.random(chance.shape) < chance).astype(float)


def run_of(predictor, skill=0.0, *, protocol=None, seed=0, known=None, names=(), status="ok", **fields):
    """A run of popularity plus noise, which peeks at the answer by `skill`."""
    known = long_tailed() if known is None else known
    protocol = protocol or Kfold()
    dataset = Dataset(known, *map(range, known.shape))
    split = split_of(protocol, dataset, seed)
    noise = np.random.default_rng(list(predictor.encode())).normal(size=known.shape)

    def score(train, _):
        fame = np.outer(train.sum(axis=1) + 1, train.sum(axis=0) + 1)
        return fame if predictor == "popularity" else np.log(fame) + 0.3 * noise + skill * known

    manifest = Manifest(
        fingerprint=digest(predictor, skill, repr(protocol), seed, fields, known),
        dataset="toy",
        dataset_fingerprint=digest(known),
        mirnas=known.shape[0],
        diseases=known.shape[1],
        pairs=dataset.pairs,
        similarity="leak_free",
        mirna_similarity="functional",
        disease_similarity="semantic",
        inputs="clean",
        protocol=protocol.name,
        protocol_params=vars(protocol),
        series=protocol.series,
        seed=seed,
        split_fingerprint=split.fingerprint,
        sample=len(split.folds) if split.leaves_one_out and len(split.folds) < dataset.pairs else None,
        headline="local_auc" if protocol.cold_side else "warm_auc",
        local_side=protocol.cold_side or "disease",
        predictor=predictor,
        method=predictor,
        yardstick=predictor == "popularity",
        status=status,
        seconds=0.1 * len(predictor),
    )
    ranks = ranks_table(known, split.folds, score, protocol.cold_side, names, split.ranker.pools_folds)
    return Run(replace(manifest, **fields), ranks if status == "ok" else None)


@pytest.fixture(scope="session")
def make_ranks():
    return ranks_table


@pytest.fixture(scope="session")
def make_run():
    return run_of


@pytest.fixture
def empty_figure_files(monkeypatch):
    """The figures are built but not rendered, which is slow, for a test that does not look inside them."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


@pytest.fixture
def known():
    return long_tailed()
