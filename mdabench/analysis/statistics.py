"""Intervals and paired tests for a mean over test pairs, by resampling miRNAs and diseases."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from mdabench.core.arrays import Vector

RESAMPLES = 1000
LEVEL = 0.05
MIN_PAIRS = 20
SEED_LEVEL = 0.25
"""Variance between seeds counts where noise alone would give as much less often than this."""


@dataclass(frozen=True)
class Estimate:
    """A mean, its 95% interval, and the two-sided p-value of its being zero."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan

    @property
    def is_clear(self) -> bool:
        """Then, and only then, the interval leaves out zero."""
        return self.p < LEVEL


@dataclass(frozen=True, eq=False)
class Resampled:
    """One run's mean under a `Bootstrap`. Subtracting two of them pairs the runs."""

    value: float
    deviations: Vector
    """Each resample's mean, less `value`."""
    values: Vector
    """What it is the mean of."""

    def __sub__(self, other: "Resampled") -> "Resampled":
        return Resampled(
            self.value - other.value, self.deviations - other.deviations, self.values - other.values
        )


class Bootstrap:
    """Draws miRNAs and diseases with replacement; a pair counts as often as the product of its two draws.

    This is Owen's pigeonhole bootstrap (Ann. Appl. Stat. 1:386, 2007). The repeats of a pair move together.
    """

    def __init__(self, mirnas: ArrayLike, diseases: ArrayLike, seeds: ArrayLike | None = None) -> None:
        """The miRNA and the disease of each test pair, and its seed, numbered from 0."""
        rows, row_names = pd.factorize(pd.Series(mirnas), sort=True)
        columns, column_names = pd.factorize(pd.Series(diseases), sort=True)
        self.shape = len(row_names), len(column_names)
        cells, self.cell = np.unique(rows * self.shape[1] + columns, return_inverse=True)
        self.rows, self.columns = np.divmod(cells, self.shape[1])
        self.seeds = np.zeros(len(rows), int) if seeds is None else np.unique(seeds, return_inverse=True)[1]
        self.counts = np.bincount(self.cell).astype(float)
        self.totals = self._sums(self.counts)
        # A few diseases hold most pairs, so they count for fewer than their number (Kish's effective size).
        sizes = [np.bincount(side, self.counts) for side in (self.rows, self.columns)]
        self.freedom = max(min(float(size.sum() ** 2 / (size @ size)) for size in sizes) - 1, 1)

    def resample(self, values: Vector) -> Resampled:
        """`values` has one number for each of the pairs given to the constructor."""
        sums = np.bincount(self.cell, values)
        value = float(sums.sum() / len(values))
        centred = sums - value * self.counts
        drawn = self.totals > 0
        return Resampled(value, self._sums(centred)[drawn] / self.totals[drawn], values)

    def interval(self, sample: Resampled, comparisons: int = 1) -> Estimate:
        """Wide enough that those of so many comparisons all hold their true values, 95 times in 100."""
        # Resampling one disease says nothing about others, and a handful of pairs misses the rare hard ones.
        if min(self.shape) < 2 or len(self.counts) < MIN_PAIRS:
            return Estimate(sample.value)
        error, freedom = self._standard_error(sample)
        margin = float(scipy.special.stdtrit(freedom, 1 - LEVEL / comparisons / 2)) * error
        return Estimate(sample.value, sample.value - margin, sample.value + margin)

    def test(self, difference: Resampled, comparisons: int = 1) -> Estimate:
        """The interval and the p-value, both with Bonferroni's correction, so that they agree."""
        found, (error, freedom) = self.interval(difference, comparisons), self._standard_error(difference)
        # A few diseases can all favour one method by chance, as a few coins can all show heads.
        smallest_p = 0.5 ** (min(self.shape) - 1)
        if np.isnan(found.low) or smallest_p * comparisons >= LEVEL:
            return Estimate(difference.value)
        t = abs(difference.value) / error if error else np.inf if difference.value else 0.0
        p = max(2 * float(scipy.special.stdtr(freedom, -t)), smallest_p)
        return replace(found, p=min(p * comparisons, 1.0))

    def _standard_error(self, sample: Resampled) -> tuple[float, float]:
        """With its degrees of freedom, by Satterthwaite's rule for the two sources of variance."""
        of_pairs, of_seeds = self._variance_of_pairs(sample), self._variance_of_seeds(sample.values)
        if not of_seeds:
            return of_pairs**0.5, self.freedom
        total = of_pairs + of_seeds
        return total**0.5, total**2 / (of_pairs**2 / self.freedom + of_seeds**2 / self.seeds.max())

    def _variance_of_pairs(self, sample: Resampled) -> float:
        """The resamples' variance, less the pair-level noise that they count three times.

        With m, d and e the sums of squared residuals by miRNA, by disease and by pair, the resamples vary by
        m + d + e, but the mean by m + d - e (Cameron, Gelbach and Miller, J. Bus. Econ. Stat. 29:238, 2011).
        """
        m, d, e = self._squares(sample.values - sample.values.mean())
        return float(sample.deviations.var() * max(m + d - e, m, d) / (m + d + e)) if e else 0.0

    def _variance_of_seeds(self, values: Vector) -> float:
        """From luck that moves a whole run, as a network's start can. Resampling pairs does not see that.

        It is what the seeds' means vary by, beyond what the noise of their pairs explains.
        """
        sizes = np.bincount(self.seeds)
        if (count := len(sizes)) == 1:
            return 0.0
        means = np.bincount(self.seeds, values) / sizes
        residuals, explained = (values - means[self.seeds]) / sizes[self.seeds], 0.0
        for seed in range(count):  # the variance of this seed's mean less the mean of all
            m, d, e = self._squares(residuals * ((self.seeds == seed) - 1 / count))
            explained += max(m + d - e, m, d)
        spread = float(np.square(means - means.mean()).sum())
        is_more = spread * (count - 1) > explained * scipy.special.chdtri(count - 1, SEED_LEVEL)
        return (spread - explained) / (count * (count - 1)) if is_more else 0.0

    def _squares(self, residuals: Vector) -> tuple[float, float, float]:
        """The sums of squares of the residuals' totals by miRNA, by disease and by pair."""
        by_pair = np.bincount(self.cell, residuals)
        m, d = (np.square(np.bincount(side, by_pair)).sum() for side in (self.rows, self.columns))
        return float(m), float(d), float(np.square(by_pair).sum())

    def _sums(self, per_pair: Vector) -> Vector:
        table = scipy.sparse.csr_array((per_pair.astype(np.float32), (self.rows, self.columns)), self.shape)
        by_mirna = table @ _draws(self.shape[1], seed=1)
        return np.asarray(np.einsum("ij,ij->j", by_mirna, _draws(self.shape[0], seed=0)), float)


@lru_cache(maxsize=8)
def _draws(size: int, seed: int) -> NDArray[np.float32]:
    """size x RESAMPLES: how often each of `size` things is drawn in each resample."""
    picks = np.random.default_rng(seed).integers(size, size=(size, RESAMPLES))
    counts = np.bincount((picks * RESAMPLES + np.arange(RESAMPLES)).ravel(), minlength=size * RESAMPLES)
    return counts.reshape(size, RESAMPLES).astype(np.float32)
