"""The shuffle test: can a predictor find the real pairs when its training data say nothing about them?

Each miRNA's pairs and side information are dealt to a random miRNA of the same degree, and likewise
for the diseases. Names and positions stay. Whatever a predictor computes from such training data is
as likely to land on any cell as on another of the same two degrees. So a permutation test over the
same deals holds for every honest predictor, however good its side information, and however many real
pairs a deal happens to keep.
"""

from dataclasses import dataclass

import numpy as np

from mdabench.algebra import below_and_tied
from mdabench.checks.trial import Trial
from mdabench.core.arrays import Indices, Mask, Matrix, Scores, Vector

SHUFFLES = 3
DECOYS = 300


@dataclass(frozen=True)
class Recovery:
    auc: float
    """Of the real pairs that training lacks, among cells of the same degrees. Chance is 0.5."""
    z: float
    """Standard deviations above the same figure for decoys: other deals of the real pairs."""
    pairs: int
    """Real pairs that could be compared, over all shuffles."""


def recovery(trial: Trial) -> Recovery:
    real, rng = trial.dataset.associations > 0, np.random.default_rng([trial.seed, 1])
    degrees = real.sum(axis=1), real.sum(axis=0)
    strata = degrees[0][:, None] * (degrees[1].max() + 1) + degrees[1]
    lead, compared = np.zeros(real.shape), np.zeros(real.shape, int)
    for _ in range(SHUFFLES):
        names = trial.dataset.mirnas, trial.dataset.diseases
        shuffled = trial.rearranged(_deal(degrees[0], rng), _deal(degrees[1], rng), names)
        (scores,) = shuffled.fit()
        shares = _shares_within(strata, scores, shuffled.dataset.associations == 0)
        lead += np.nan_to_num(shares - 0.5)
        compared += np.isfinite(shares)

    i, j = np.nonzero(real)
    found, pairs = lead[i, j].sum(), int(compared[i, j].sum())
    decoys = [lead[_deal(degrees[0], rng)[i], _deal(degrees[1], rng)[j]].sum() for _ in range(DECOYS)]
    # Where nearly all scores tie, a few cells would decide: no spread counts as less than one pair's.
    z = (found - np.mean(decoys)) / max(float(np.std(decoys)), 1.0)
    return Recovery(0.5 + float(found) / max(pairs, 1), float(z), pairs)


def _deal(degrees: Vector, rng: np.random.Generator) -> Indices:
    """A random permutation that moves an index only to one of the same degree."""
    dealt = np.empty(len(degrees), np.intp)
    dealt[np.argsort(degrees, kind="stable")] = np.lexsort((rng.random(len(degrees)), degrees))
    return dealt


def _shares_within(strata: Indices, scores: Scores, eligible: Mask) -> Matrix:
    """Each eligible cell's rank share among the others of its stratum; NaN if there are none."""
    cells = np.flatnonzero(eligible)
    cells = cells[np.argsort(strata.flat[cells], kind="stable")]
    shares = np.full(scores.shape, np.nan)
    for group in np.split(cells, np.flatnonzero(np.diff(strata.flat[cells])) + 1):
        if len(group) > 1:
            below, tied = below_and_tied(np.sort(scores.flat[group]), scores.flat[group])
            shares.flat[group] = (below + (tied - 1) / 2) / (len(group) - 1)
    return shares
