"""The parts of a leaderboard: rows, groups of rows that met the same test, and series of groups."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdabench.analysis.grouping import Line, grouped
from mdabench.analysis.labels import settings_text, without_unset
from mdabench.analysis.marks import Mark
from mdabench.analysis.measure import Measure
from mdabench.analysis.statistics import Estimate
from mdabench.core.arrays import Indices
from mdabench.core.plugins import Place, Scope, SeriesAxis
from mdabench.ranks import counts
from mdabench.run.record import Manifest


@dataclass(eq=False)
class Row:
    """One method on the leaderboard, with its run for each seed."""

    runs: Line
    label: str
    figures: dict[str, Estimate]
    """By the metric's name: the mean over the seeds."""
    spreads: dict[str, float]
    """The standard deviation over the seeds, or with one seed over the protocol's repeats."""
    marks: set[Mark]
    result: Estimate = field(default_factory=Estimate)
    """In the metric that ranks, as are the differences."""
    vs_yardstick: Estimate = field(default_factory=Estimate)
    vs_leader: Estimate = field(default_factory=Estimate)
    vs_reference: Estimate = field(default_factory=Estimate)
    rank: int | None = None

    @property
    def manifest(self) -> Manifest:
        """Of the run with the worst inputs."""
        return max((run.manifest for run in self.runs), key=lambda m: (m.leaky, m.inputs != "clean"))

    @property
    def is_yardstick(self) -> bool:
        return self.manifest.yardstick

    @property
    def tables(self) -> list[pd.DataFrame]:
        """The ranks table of each seed. None at all if a run failed."""
        tables = [run.ranks for run in self.runs if run.ranks is not None]
        return tables if len(tables) == len(self.runs) else []

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Those tables as one. Its column `seed` numbers them."""
        return pd.concat(
            [table.assign(seed=number) for number, table in enumerate(self.tables)], ignore_index=True
        )

    @cached_property
    def order(self) -> Indices:
        """Puts `pairs` in an order that all rows of a group share."""
        return np.lexsort([self.pairs[name] for name in ("column", "row", "fold", "seed")])

    @property
    def warm_pairs(self) -> int:
        return int(np.count_nonzero(self.pairs["warm_candidates"]))

    def candidates(self, scope: Scope) -> int:
        """How many a test pair is ranked among, on average."""
        each = counts(self.pairs, scope)[2]
        return round(float(each[each > 0].mean())) if each.any() else 0

    @property
    def seconds(self) -> float:
        """For one seed, on average."""
        return float(np.mean([run.manifest.seconds for run in self.runs]))

    @property
    def warnings(self) -> Counter[str]:
        return sum((Counter(run.manifest.warnings) for run in dict.fromkeys(self.runs)), Counter())


@dataclass(frozen=True, eq=False)
class Section:
    """What a group and a series have in common."""

    rows: list[Row]
    measures: Mapping[str, Measure]
    metric: Measure
    """The one that ranks."""

    @property
    def manifest(self) -> Manifest:
        return self.rows[0].manifest

    @property
    def finished(self) -> list[Row]:
        return [row for row in self.rows if row.tables]

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @property
    def leaky(self) -> bool:
        return any(row.manifest.leaky for row in self.rows)

    @property
    def seeds(self) -> list[int]:
        """Those of the methods. The yardstick's one run of a split serves every seed."""
        methods = [row for row in self.rows if row.manifest.is_method] or self.rows
        return sorted({run.manifest.seed for row in methods for run in row.runs})

    def shown_in(self, *places: Place) -> list[Measure]:
        """The other metrics for these places, less those that apply to no row."""
        others = [
            own for own in self.measures.values() if self._place(own) in places and own is not self.metric
        ]
        return [own for own in others if any(pd.notna(row.figures[own.name].value) for row in self.rows)]

    def _place(self, metric: Measure) -> Place:
        """Where a protocol chooses the first metrics, the usual ones move one place down."""
        chosen = self.manifest.shown_metrics
        if metric.name in chosen:
            return "terminal"
        return "leaderboard" if chosen and metric.shown_in == "terminal" else metric.shown_in


@dataclass(frozen=True, eq=False)
class Group(Section):
    """Methods that met the same test, best first."""

    reference: Row | None
    """The one that `reference=` names, or else the second yardstick."""

    def featured(self, limit: int) -> list[Row]:
        """The best run of every predictor, however many, and then the next best up to `limit`."""
        best = [runs[0] for runs in grouped(self.ranked, lambda row: row.manifest.predictor)]
        best += [row for row in self.ranked if row is self.reference and row not in best]
        others = [row for row in self.ranked if row not in best][: max(limit - len(best), 0)]
        return [row for row in self.ranked if row in best or row in others]

    def distinct(self, limit: int) -> list[Row]:
        """All runs if they are few; otherwise each predictor's best, as like settings hide each other."""
        return self.ranked if len(self.ranked) <= limit else self.featured(0)


@dataclass(frozen=True, eq=False)
class Series(Section):
    """Groups that differ only along `axis`, such as those of a learning curve."""

    parts: list[Group]
    axis: SeriesAxis

    @property
    def metrics(self) -> list[Measure]:
        return list(dict.fromkeys([self.metric, self.measures.get(self.axis.metric, self.metric)]))

    def place(self, row: Row) -> Any:
        return row.manifest.protocol_params[self.axis.parameter]

    @cached_property
    def shared(self) -> list[Row]:
        """The rows of the splits on which every method has a result. Only these compare."""
        return _on_shared_splits(self.parts)

    @cached_property
    def lines(self) -> list[list[Row]]:
        """Each method's runs along the axis, the best on the shared splits first."""
        lines = grouped(self.ranked, lambda row: row.label)
        return sorted(
            lines,
            key=lambda line: -self.metric.sign * sum(row.result.value for row in line if row in self.shared),
        )

    def along(self, line: list[Row], metric: Measure) -> pd.DataFrame:
        """The value, low and high at each place: on the splits that all methods there share."""
        at_each_place = grouped(self.parts, lambda part: self.place(part.rows[0]))
        comparable = {row for parts in at_each_place for row in _on_shared_splits(parts)}
        figures = [vars(row.figures[metric.name] if row in comparable else Estimate()) for row in line]
        return pd.DataFrame(figures, np.array([self.place(row) for row in line])).groupby(level=0).mean()

    def featured(self, limit: int) -> list[list[Row]]:
        """The best lines, the yardstick's always among them."""
        methods = [line for line in self.lines if not line[0].is_yardstick][: limit - 1]
        return [line for line in self.lines if line in methods or line[0].is_yardstick]


def results_by_label(groups: Sequence[Group]) -> pd.DataFrame:
    """A column for each group, a row for each label that all of them rank. Higher is better."""
    results = [{row.label: group.metric.sign * row.result.value for row in group.ranked} for group in groups]
    return pd.DataFrame(results).T.dropna()


def _on_shared_splits(parts: Sequence[Group]) -> list[Row]:
    labels = {row.label for part in parts for row in part.ranked}
    return [row for part in parts if labels == {row.label for row in part.ranked} for row in part.ranked]


def sections(groups: Sequence[Group]) -> list[Group | Series]:
    """The groups for a reader: those that differ along one axis are joined."""
    found: list[Group | Series] = []
    for family in grouped(groups, _family_of):
        first, places = family[0], [without_unset(group.manifest.protocol_params) for group in family]
        varied = [
            axis
            for axis in first.manifest.series
            if len({str(own.get(axis.parameter)) for own in places}) > 1
        ]
        is_series = len(varied) == 1 and len(family) >= varied[0].fewest
        if is_series and all(varied[0].parameter in place for place in places):
            parts = sorted(family, key=lambda part: part.manifest.protocol_params[varied[0].parameter])
            rows = [row for part in parts for row in part.rows]
            found.append(Series(rows, first.measures, first.metric, parts, varied[0]))
        else:
            found += family
    return found


def _family_of(group: Group) -> Hashable:
    m = group.manifest
    axes = {axis.parameter for axis in m.series}
    fixed = {name: value for name, value in m.protocol_params.items() if name not in axes}
    return m.format_version, m.dataset_fingerprint, m.protocol, group.leaky, settings_text(fixed)
