"""Seven methods against their authors' own code, on one fold of hmdd2 and one core.

    python benchmarks/authors_code.py [NAME ...] [--seeds N]

The authors' model classes were trained leak-free on the same fold. Each row gives our mean AUCs, with
theirs in brackets. The exit status is 1 if any differs by more than the tolerance.
"""

import argparse
import sys
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import mdabench
from mdabench.core.registry import load_registry
from mdabench.ranks import mean, shares
from mdabench.run.fit import one_thread
from mdabench.run.ranking import Ranker
from mdabench.testing import sample_dataset, training

SCOPES = "warm", "global", "local"


class Reference(NamedTuple):
    aucs: tuple[float, float, float]
    tolerance: float
    seconds: float
    seeds: int = 1
    epochs: int | None = None
    """Where the authors' run stopped by itself."""


REFERENCES = {
    "mdhgi": Reference((0.8836, 0.8715, 0.8001), 0.002, 38),
    "blharmda": Reference((0.9261, 0.9207, 0.8332), 0.002, 15),
    "minimda": Reference((0.915, 0.894, 0.812), 0.012, 16, seeds=5),
    "mmgcn": Reference((0.853, 0.838, 0.790), 0.025, 1470, seeds=5),
    "hgclamir": Reference((0.919, 0.907, 0.824), 0.012, 88, seeds=2),
    "mamfgat": Reference((0.924, 0.914, 0.819), 0.012, 120, seeds=2),
    "agaemd": Reference((0.898, 0.887, 0.804), 0.02, 397, epochs=1200),
}


def measure(predictor, dataset, seed=0):
    """The three AUCs, the CPU seconds of the fit with its similarities, and a network's last epoch."""
    rows, columns = np.nonzero(dataset.associations)
    hidden = np.array_split(np.random.default_rng(0).permutation(len(rows)), 5)[0]
    fold = mdabench.Fold(rows[hidden], columns[hidden])
    train = training(dataset, seed=seed).without(fold.rows, fold.columns)
    with one_thread():
        start = time.process_time()
        scores = predictor.score(train)
        seconds = time.process_time() - start
    ranks = replace(Ranker.of(dataset), synonyms=()).rank(scores, fold)  # the reference has no synonyms
    epochs = max((step for _, step, _ in train.usage.logged), default=0)
    return *(mean(shares(ranks, scope)) for scope in SCOPES), seconds, epochs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(REFERENCES))
    parser.add_argument("--seeds", type=int, help="by default, as many as the reference has")
    args = parser.parse_args()
    if unknown := set(args.names) - REFERENCES.keys():
        parser.error(f"no reference values for {unknown.pop()}")
    dataset, predictors, all_match = mdabench.load_dataset("hmdd2"), load_registry().predictors, True
    print(
        "| Method | Seeds | Warm | Global | Local | Within tolerance | CPU s | Speed-up |\n"
        + "|---" * 8
        + "|"
    )
    for name in args.names or REFERENCES:
        reference, predictor = REFERENCES[name], predictors[name]()
        if hasattr(predictor, "epochs"):  # so that the time leaves out importing PyTorch
            replace(predictor, epochs=1).score(training(sample_dataset()))
        seeds = args.seeds or reference.seeds
        *aucs, seconds, epochs = np.mean([measure(predictor, dataset, seed) for seed in range(seeds)], axis=0)
        matches = np.abs(np.subtract(aucs, reference.aucs)).max() <= reference.tolerance
        all_match &= matches
        speed = f"{reference.seconds / seconds:.1f}x"
        if reference.epochs:
            per_epoch = reference.seconds / reference.epochs / (seconds / epochs)
            speed += f" in {epochs:.0f} epochs; {per_epoch:.1f}x an epoch"
        cells = [f"{own:.4f} ({theirs})" for own, theirs in zip(aucs, reference.aucs, strict=True)]
        cells += [
            f"{'yes' if matches else 'NO'} ({reference.tolerance})",
            f"{seconds:.1f} ({reference.seconds})",
        ]
        print("| " + " | ".join([f"`{name}`", str(seeds), *cells, speed]) + " |", flush=True)
    return 0 if all_match else 1


if __name__ == "__main__":
    sys.exit(main())
