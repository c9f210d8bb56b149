"""MCMDA: completion of the association matrix by singular value thresholding.

It minimises tau |X|_* + |X|_F^2 / 2 subject to X = 1 on the known pairs, by repeating

    X = Y with each singular value lowered by tau, but not below 0
    Y = Y + delta (A - X) on the known pairs
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Indices, Matrix, Predictor, Published, Scores, Training, parameter
from mdabench_baselines.thresholding import Thresholder

_ABSTRACT = "Li et al. 2017, abstract"
_STEP_ACCURACY = 3e-4  # of X in each iteration, as a share of its error on the known pairs
_FINAL_ACCURACY = 1e-8


@dataclass
class MCMDA(Predictor):
    """Low-rank completion of the known pairs by singular value thresholding; uses no similarity."""

    threshold: float = parameter(5.0, "tau, as a multiple of sqrt(miRNAs x diseases)", above=0)
    step: float = parameter(1.5, "delta, the step of the multiplier", above=0, below=2)
    iterations: int = parameter(150, "on HMDD it stops here, before it converges", at_least=1)
    tolerance: float = parameter(1e-4, "stop early at this relative error on the known pairs", at_least=0)

    citation = "Li et al., Oncotarget 2017;8:21187, doi:10.18632/oncotarget.15061"
    published = (
        Published(0.8749, source=_ABSTRACT),
        Published(0.7718, "local_auc", source=_ABSTRACT),
        Published(0.8767, protocol="kfold", source=_ABSTRACT),
    )
    search_space = {"iterations": (10, 50, 150, 500)}
    tuned_on = ("hmdd2",)
    reconstruction = "The paper's threshold, step and number of iterations could not be confirmed."

    def score(self, train: Training) -> Scores:
        shape = train.associations.shape
        rows, columns = np.divmod(np.flatnonzero(train.associations != 0), shape[1])
        if not len(rows):
            return np.zeros(shape)
        pairs = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)
        tau = self.threshold * math.sqrt(shape[0] * shape[1])

        # From Y = 0, X stays 0 until a singular value of Y passes tau. Start there.
        idle = math.ceil(tau / (self.step * _largest_singular_value(pairs)))
        multiplier = Thresholder(idle * self.step * pairs, tau)
        error = 1.0
        for _ in range(self.iterations - 1):
            left, right = multiplier.factors(_STEP_ACCURACY * error)  # X = left right'
            residual = 1 - (left.take(rows, axis=0) * right.take(columns, axis=0)).dot(np.ones(len(left.T)))
            error = math.sqrt(residual.dot(residual) / len(rows))
            if error < self.tolerance:
                break
            multiplier.add(self.step * residual)  # Y += delta (A - X) on the known pairs
        return _completed(*multiplier.factors(_FINAL_ACCURACY), rows, columns)


def _largest_singular_value(pairs: scipy.sparse.csr_array) -> float:
    if min(pairs.shape) < 50:
        return float(np.linalg.norm(pairs.toarray(), 2))
    start = np.ones(min(pairs.shape))
    return float(scipy.sparse.linalg.svds(pairs, 1, ncv=8, v0=start, return_singular_vectors=False)[0])


def _completed(left: Matrix, right: Matrix, rows: Indices, columns: Indices) -> Scores:
    """X, exactly zero outside the connected groups of pairs that own one of its singular vectors."""
    nodes = len(left) + len(right)
    graph = scipy.sparse.coo_array((np.ones(len(rows)), (rows, len(left) + columns)), (nodes, nodes))
    count, groups = scipy.sparse.csgraph.connected_components(graph, directed=False)
    of_row, of_column = groups[: len(left)], groups[len(left) :]
    ranks = np.bincount(of_column, (right**2).sum(axis=1), count)
    # Rounding to float32 makes the scores of interchangeable miRNAs, or diseases, tie exactly.
    scores: Scores = left.dot(right.T).astype(np.float32)
    scores[np.where(ranks[of_row] > 0.5, of_row, -1)[:, None] != of_column] = 0
    return scores
