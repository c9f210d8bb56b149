"""The parts of a leaderboard: rows, groups of rows that met the same test, and series of groups."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mdabench.analysis.labels import settings_text, split_settings
from mdabench.analysis.marks import Mark
from mdabench.analysis.measure import Measure
from mdabench.analysis.statistics import Estimate
from mdabench.core.plugins import Place, SeriesAxis
from mdabench.run.record import Manifest, Run

Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items with equal keys, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


@dataclass(eq=False)
class Row:
    """One run on the leaderboard."""

    run: Run
    label: str
    figures: dict[str, Estimate]
    """By the metric's name."""
    result: Estimate
    """In the metric that ranks, as are the two differences."""
    vs_yardstick: Estimate = field(default_factory=Estimate)
    vs_leader: Estimate = field(default_factory=Estimate)
    rank: int | None = None
    marks: set[Mark] = field(default_factory=set)

    @property
    def manifest(self) -> Manifest:
        return self.run.manifest

    @property
    def ranks(self) -> pd.DataFrame:
        assert self.run.ranks is not None, "a failed run has no ranks"
        return self.run.ranks

    @property
    def is_yardstick(self) -> bool:
        return self.manifest.yardstick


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
        return [row for row in self.rows if row.run.ranks is not None]

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @property
    def leaky(self) -> bool:
        return any(row.manifest.leaky for row in self.rows)

    def shown_in(self, *places: Place) -> list[Measure]:
        """The other metrics for these places, less those that apply to no row."""
        others = [own for own in self.measures.values() if own.shown_in in places and own is not self.metric]
        return [own for own in others if any(pd.notna(row.figures[own.name].value) for row in self.rows)]


class Group(Section):
    """Runs that met the same test, best first."""

    def featured(self, limit: int) -> list[Row]:
        """The best run of every predictor, however many, and then the next best up to `limit`."""
        best = [runs[0] for runs in grouped(self.ranked, lambda row: row.manifest.predictor)]
        others = [row for row in self.ranked if row not in best][: max(limit - len(best), 0)]
        return [row for row in self.ranked if row in best or row in others]

    def distinct(self, limit: int) -> list[Row]:
        """All runs if they are few; otherwise each predictor's best, as like settings hide each other."""
        return self.ranked if len(self.ranked) <= limit else self.featured(0)


@dataclass(frozen=True, eq=False)
class Series(Section):
    """Groups that differ only along `axis`, and perhaps in seed: a learning curve or a sweep of seeds."""

    parts: list[Group]
    axis: SeriesAxis

    @property
    def metrics(self) -> list[Measure]:
        return list(dict.fromkeys([self.metric, self.measures.get(self.axis.metric, self.metric)]))

    def place(self, row: Row) -> Any:
        return split_settings(row.manifest)[self.axis.parameter]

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
        """The value, low and high at each place: the mean over the seeds that all methods there share."""
        at_each_place = grouped(self.parts, lambda part: self.place(part.rows[0]))
        comparable = {row for parts in at_each_place for row in _on_shared_splits(parts)}
        figures = [vars(row.figures[metric.name] if row in comparable else Estimate()) for row in line]
        return pd.DataFrame(figures, np.array([self.place(row) for row in line])).groupby(level=0).mean()

    def featured(self, limit: int) -> list[list[Row]]:
        """The best lines, the yardstick's always among them."""
        methods = [line for line in self.lines if not line[0].is_yardstick][: limit - 1]
        return [line for line in self.lines if line in methods or line[0].is_yardstick]


def _on_shared_splits(parts: Sequence[Group]) -> list[Row]:
    labels = {row.label for part in parts for row in part.ranked}
    return [row for part in parts if labels == {row.label for row in part.ranked} for row in part.ranked]


def sections(groups: Sequence[Group]) -> list[Group | Series]:
    """The groups for a reader: those that differ along one axis are joined."""
    found: list[Group | Series] = []
    for family in grouped(groups, _family_of):
        first, places = family[0], [split_settings(group.manifest) for group in family]
        axes = [*first.manifest.series, SeriesAxis("seed")]
        varied = [axis for axis in axes if len({str(place.get(axis.parameter)) for place in places}) > 1]
        is_series = (
            varied and len(family) >= varied[0].fewest and all(axis is axes[-1] for axis in varied[1:])
        )
        if is_series and all(varied[0].parameter in place for place in places):
            parts = sorted(family, key=lambda part: split_settings(part.manifest)[varied[0].parameter])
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
