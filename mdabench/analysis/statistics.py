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
    residuals: Vector
    """Each distinct pair's part in the error of `value`."""

    def __sub__(self, other: "Resampled") -> "Resampled":
        return Resampled(
            self.value - other.value, self.deviations - other.deviations, self.residuals - other.residuals
        )


class Bootstrap:
    """Draws miRNAs and diseases with replacement; a pair counts as often as the product of its two draws.

    This is Owen's pigeonhole bootstrap (Ann. Appl. Stat. 1:386, 2007). The repeats of a pair move together.
    """

    def __init__(self, mirnas: ArrayLike, diseases: ArrayLike) -> None:
        rows, row_names = pd.factorize(pd.Series(mirnas), sort=True)
        columns, column_names = pd.factorize(pd.Series(diseases), sort=True)
        self.shape = len(row_names), len(column_names)
        cells, self.cell = np.unique(rows * self.shape[1] + columns, return_inverse=True)
        self.rows, self.columns = np.divmod(cells, self.shape[1])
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
        return Resampled(value, self._sums(centred)[drawn] / self.totals[drawn], centred / len(values))

    def interval(self, sample: Resampled, comparisons: int = 1) -> Estimate:
        """Wide enough that those of so many comparisons all hold their true values, 95 times in 100."""
        # Resampling one disease says nothing about others, and a handful of pairs misses the rare hard ones.
        if min(self.shape) < 2 or len(self.counts) < MIN_PAIRS:
            return Estimate(sample.value)
        quantile = float(scipy.special.stdtrit(self.freedom, 1 - LEVEL / comparisons / 2))
        margin = quantile * self._standard_error(sample)
        return Estimate(sample.value, sample.value - margin, sample.value + margin)

    def test(self, difference: Resampled, comparisons: int = 1) -> Estimate:
        """The interval and the p-value, both with Bonferroni's correction, so that they agree."""
        found, error = self.interval(difference, comparisons), self._standard_error(difference)
        # A few diseases can all favour one method by chance, as a few coins can all show heads.
        smallest_p = 0.5 ** (min(self.shape) - 1)
        if np.isnan(found.low) or smallest_p * comparisons >= LEVEL:
            return Estimate(difference.value)
        t = abs(difference.value) / error if error else np.inf if difference.value else 0.0
        p = max(2 * float(scipy.special.stdtr(self.freedom, -t)), smallest_p)
        return replace(found, p=min(p * comparisons, 1.0))

    def _standard_error(self, sample: Resampled) -> float:
        """The resamples' spread, less the pair-level noise that they count three times.

        With m, d and e the sums of squared residuals by miRNA, by disease and by pair, the resamples vary by
        m + d + e, but the mean by m + d - e (Cameron, Gelbach and Miller, J. Bus. Econ. Stat. 29:238, 2011).
        """
        m, d = (np.square(np.bincount(side, sample.residuals)).sum() for side in (self.rows, self.columns))
        e = np.square(sample.residuals).sum()
        if e == 0:
            return 0.0
        return float(sample.deviations.std() * np.sqrt(max(m + d - e, m, d) / (m + d + e)))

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
