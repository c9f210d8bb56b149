"""LOOCV folds in CPU seconds, on one core: mdabench against the plain float64 refit."""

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
    ("dlrmc", {}, dlrmc, 4, 500, "2000x"),
    ("dlrmc", STATED_OPTIMUM, dlrmc, 4, 100, "500x"),
    ("mcmda", {}, lambda A, Sm, Sd: mcmda(A), 8, 300, "200x"),
    ("rlsmda", {}, rlsmda, 100, 2000, "20x"),
    ("lsgsp", {}, lsgsp, 100, 1000, "5x"),
    ("popularity", {}, lambda A: np.outer(A.sum(1) + 1, A.sum(0) + 1), 100, 5430, "2 s in all"),
]


class Sample:
    """Some random folds of one predictor's LOOCV."""

    def __init__(self, dataset, name, count, **params):
        overrides = [f"{name}.{key}={value}" for key, value in params.items()]
        config = Configuration(request(f"dataset={dataset}", f"predictor={name}", *overrides))
        self.job = plan(config.run_specs(), config.registry)[-1]
        drawn = np.random.default_rng(0).permutation(len(self.job.split.folds))[:count].tolist()
        self.folds = {number: self.job.split.folds[number] for number in drawn}

    def run(self, with_shortcut=True):
        """Seconds a fold, and the ranks. As in a worker: similarities, the fit, its checks, and ranking."""
        job = self.job
        fitter = Fitter(job.full, job.split.ranker, job.spec.predictor, leaves_one_out=with_shortcut)
        with one_thread():
            start = time.process_time()
            fitter.first_folds(dict([next(iter(self.folds.items()))]), draw=0)
            prepared = time.process_time()
            ranks = fitter.folds(self.folds).ranks
        # A whole LOOCV spreads the time to prepare and check a shortcut over all its folds.
        seconds = (time.process_time() - prepared) / len(self.folds)
        return seconds + (prepared - start) / len(job.split.folds), ranks

    def run_plain(self, plain, count, **params):
        """The same for the first few folds. The plain refit gets its similarities and its ranking free."""
        seconds, ranks = 0, []
        for fold in list(self.folds.values())[:count]:
            train = self.job.full.without(fold.rows, fold.columns)
            inputs = [train.associations]
            if train.preset_name("mirna"):  # the yardstick is given no similarities
                inputs += [train.mirna_similarity, train.disease_similarity]
            with one_thread():
                start = time.process_time()
                scores = plain(*inputs, **params)
                seconds += time.process_time() - start
            ranks.append(self.job.split.ranker.rank(scores, fold))
        return seconds / count, np.concatenate(ranks)


def rows():
    for name, params, plain, few, many, target in CASES:
        sample = Sample("hmdd2", name, many, **params)
        (fast, ranks), (slow, plain_ranks) = sample.run(), sample.run_plain(plain, few, **params)
        errors = _shares(ranks[:few]) - _shares(plain_ranks)
        yield {
            "Predictor": " ".join([name, *(f"{key}={value}" for key, value in params.items())]),
            "Plain refit": f"{slow * 1000:,.1f} ms",
            "mdabench": f"{fast * 1000:,.2f} ms",
            "Ratio": f"{slow / fast:,.0f}x" if target.endswith("x") else f"{fast * many:.1f} s in all",
            "Target": target,
            "Folds compared": str(few),
            "Worst AUC difference": f"{np.abs(errors.mean(axis=1)).max():.0e}",
            "Worst in one fold": f"{np.abs(errors).max():.0e}",
        }


def dlrmc_shortcut(count=500):
    """The shortcut's rank shares less those of true refits, in units of 0.0001."""
    for dataset in "hmdd2", "hmdd3":
        sample = Sample(dataset, "dlrmc", count)
        (_, ranks), (_, refits) = sample.run(), sample.run(with_shortcut=False)
        row = {"Dataset": f"`{dataset}`", "Folds": str(count)}
        row["Refitted"] = f"{np.mean(ranks['score'] == refits['score']):.1%}"
        for scope, errors in zip(("Global", "Local"), 1e4 * (_shares(ranks) - _shares(refits)), strict=True):
            row |= {
                f"{scope} AUC": f"{errors.mean():+.1f}",
                f"{scope}, worst fold": f"{abs(errors).max():.0f}",
            }
        yield row


def _shares(ranks):
    """Global and local rank shares."""
    return np.array([shares(ranks, "global"), shares(ranks, "local")])
