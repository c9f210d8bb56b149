import numpy as np
import pandas as pd
import pytest

from mdabench.core.arrays import digest
from mdabench.evaluation.protocols import Fold, Kfold
from mdabench.evaluation.ranking import Ranker
from mdabench.results.run import Manifest, Run


def ranks_table(known, folds, score, local_side="disease", diseases=()):
    """`score(training pairs, fold number)` gives each fold's scores."""
    ranker = Ranker(known, known == 0, local_side)
    parts = []
    for number, fold in enumerate(folds):
        train = known.copy()
        train[fold.rows, fold.columns] = 0
        parts.append(ranker.rank(score(train, number), fold, number))
    table = pd.DataFrame(np.concatenate(parts))
    names = [*diseases, *(f"disease {n}" for n in range(len(diseases), known.shape[1]))]
    return table.assign(
        mirna=[f"mir-{row}" for row in table["row"]],
        disease=[names[column] for column in table["column"]],
        pooled_share=np.nan,
    )


def long_tailed(mirnas=60, diseases=40):
    rng = np.random.default_rng(0)
    chance = np.outer(np.linspace(1, 0.1, mirnas) ** 2, np.linspace(1, 0.2, diseases) ** 2)
    return (rng.random(chance.shape) < chance).astype(float)


def run_of(predictor, skill=0.0, *, protocol=None, seed=0, known=None, names=(), status="ok", **fields):
    """A run of popularity plus noise, which peeks at the answer by `skill`."""
    known = long_tailed() if known is None else known
    protocol = protocol or Kfold()
    rows, columns = np.nonzero(known)
    groups = protocol.groups(rows, columns, np.random.default_rng(seed))
    folds = [Fold(rows[group], columns[group], repeat) for repeat, group in groups]
    noise = np.random.default_rng(list(predictor.encode())).normal(size=known.shape)

    def score(train, _):
        fame = np.outer(train.sum(axis=1) + 1, train.sum(axis=0) + 1)
        return fame if predictor == "popularity" else np.log(fame) + 0.3 * noise + skill * known

    manifest = {
        "fingerprint": digest(predictor, skill, repr(protocol), seed, fields),
        "dataset": "toy",
        "dataset_fingerprint": digest(known),
        "mirnas": known.shape[0],
        "diseases": known.shape[1],
        "pairs": len(rows),
        "similarity": "leak_free",
        "mirna_similarity": "functional",
        "disease_similarity": "semantic",
        "protocol": protocol.name,
        "protocol_params": vars(protocol),
        "seed": seed,
        "split_fingerprint": digest([group.tolist() for _, group in groups]),
        "headline": protocol.headline,
        "local_side": protocol.local_side,
        "pools_folds": protocol.pools_folds,
        "predictor": predictor,
        "method": predictor,
        "status": status,
        "seconds": 0.1 * len(predictor),
    }
    ranks = ranks_table(known, folds, score, protocol.local_side, names) if status == "ok" else None
    return Run(Manifest(**manifest | fields), ranks)


@pytest.fixture(scope="session")
def make_ranks():
    return ranks_table


@pytest.fixture(scope="session")
def make_run():
    return run_of


@pytest.fixture
def known():
    return long_tailed()
