"""One LOOCV fold on hmdd2, on one core: mdabench against the plain float64 refit."""

import sys
import time
from pathlib import Path

import numpy as np

from mdabench.config.request import request
from mdabench.config.specs import Configuration
from mdabench.ranks import shares
from mdabench.run.fit import one_thread
from mdabench.run.plan import plan
from mdabench.run.tasks import Fitter

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from plain.dlrmc import dlrmc
from plain.lsgsp import lsgsp
from plain.mcmda import mcmda
from plain.rlsmda import rlsmda

STATED_OPTIMUM = {"beta": 2, "lambda_mirna": 100, "lambda_disease": 10000}

# predictor, parameters, plain refit, folds for it, folds for mdabench, target
CASES = [
    ("dlrmc", {}, dlrmc, 4, 100, "500x"),
    ("dlrmc", STATED_OPTIMUM, dlrmc, 4, 100, "500x"),
    ("mcmda", {}, lambda A, Sm, Sd: mcmda(A), 8, 300, "200x"),
    ("rlsmda", {}, rlsmda, 100, 2000, "20x"),
    ("lsgsp", {}, lsgsp, 100, 1000, "5x"),
    ("popularity", {}, lambda A, Sm, Sd: np.outer(A.sum(1) + 1, A.sum(0) + 1), 100, 5430, "2 s in all"),
]


def rows():
    for name, params, plain, few, many, target in CASES:
        overrides = [f"{name}.{key}={value}" for key, value in params.items()]
        config = Configuration(request("dataset=hmdd2", f"predictor={name}", *overrides))
        job = plan(config.run_specs(), config.registry)[-1]
        drawn = np.random.default_rng(0).permutation(len(job.split.folds))[:many].tolist()
        folds = {number: job.split.folds[number] for number in drawn}
        fitter = Fitter(job.full, job.split.ranker, job.spec.predictor, leaves_one_out=True)
        with one_thread():
            # As in a worker: similarities, the fit, the checks on its scores, and ranking.
            start = time.perf_counter()
            done = fitter.folds(folds)
            done.seconds = time.perf_counter() - start
            refits = [_refit(fitter, plain, params, folds[number]) for number in drawn[:few]]
        fast, slow = done.seconds / many, np.mean([seconds for _, seconds in refits])
        errors = _shares(done.ranks[:few]) - _shares(np.concatenate([ranks for ranks, _ in refits]))
        yield {
            "Predictor": " ".join([name, *(f"{key}={value}" for key, value in params.items())]),
            "Plain refit": f"{slow * 1000:,.1f} ms",
            "mdabench": f"{fast * 1000:,.2f} ms",
            "Ratio": f"{slow / fast:,.0f}x" if target.endswith("x") else f"{done.seconds:.1f} s in all",
            "Target": target,
            "Folds compared": str(few),
            "Worst AUC difference": f"{np.abs(errors.mean(axis=1)).max():.0e}",
            "Worst in one fold": f"{np.abs(errors).max():.0e}",
        }


def _refit(fitter, plain, params, fold):
    """Only the method itself is timed: the plain refit gets its similarities and its ranking free."""
    train = fitter.full.without(fold.rows, fold.columns)
    inputs = train.associations, train.mirna_similarity, train.disease_similarity
    start = time.perf_counter()
    scores = plain(*inputs, **params)
    seconds = time.perf_counter() - start
    return fitter.ranker.rank(scores, fold, 0), seconds


def _shares(ranks):
    """Global and local rank shares."""
    return np.array([shares(ranks, "global"), shares(ranks, "local")])
