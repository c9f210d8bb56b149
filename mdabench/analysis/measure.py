"""A metric's values for some runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from mdabench.core.arrays import Vector
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Metric, Place, Scope
from mdabench.run.record import Run

MAIN: tuple[Place, ...] = ("terminal", "leaderboard")
"""The metrics shown in these places get an interval, and a standard deviation over repeats."""


@dataclass(frozen=True, eq=False)
class Measure:
    """What a metric declares, and its results by the runs' fingerprints. It holds none of its code."""

    name: str
    title: str
    definition: str
    shown_in: Place
    higher_is_better: bool
    chance: float | None
    scope: Scope
    values: dict[str, float] = field(default_factory=dict)
    spreads: dict[str, float] = field(default_factory=dict)
    per_pair: dict[str, Vector] = field(default_factory=dict)
    by_fold: dict[str, list[float]] = field(default_factory=dict)
    """Of the runs whose folds have labels."""
    failure: str = ""

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    def after(self, earlier: "Measure") -> "Measure":
        """With the same metric's results for earlier runs too."""
        return replace(
            self,
            values=earlier.values | self.values,
            spreads=earlier.spreads | self.spreads,
            per_pair=earlier.per_pair | self.per_pair,
            by_fold=earlier.by_fold | self.by_fold,
        )


def declared(metric: Metric, failure: str = "") -> Measure:
    """With no values yet."""
    words = metric.name, metric.title or metric.name, metric.summary()
    return Measure(
        *words, metric.shown_in, metric.higher_is_better, metric.chance, metric.scope, failure=failure
    )


def measure(metric: Metric, runs: Sequence[Run]) -> Measure:
    found = declared(metric)
    for run in runs:
        key, ranks = run.manifest.fingerprint, run.ranks
        if ranks is None:
            continue
        with plugin_code(f"Metric '{metric.name}' failed: "):
            found.values[key] = float(metric.compute(ranks.copy()))
            if metric.shown_in in MAIN and ranks["repeat"].nunique() > 1:
                found.spreads[key] = float(pd.Series(_in_each(metric, ranks, "repeat")).std())
            if run.manifest.fold_labels:
                found.by_fold[key] = _in_each(metric, ranks, "fold")
            if (values := metric.per_pair(ranks.copy())) is not None:
                found.per_pair[key] = np.asarray(values, float)
        if values is not None and found.per_pair[key].shape != (len(ranks),):
            raise PluginError(f"Metric '{metric.name}': per_pair() must return one number for each row.")
    return found


def _in_each(metric: Metric, ranks: pd.DataFrame, column: str) -> list[float]:
    return [float(metric.compute(part.reset_index(drop=True))) for _, part in ranks.groupby(column)]
