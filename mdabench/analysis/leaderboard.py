"""The leaderboard: runs are ranked and paired only with runs that met the same test."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdabench.analysis.grouping import Line, comparable, grouped
from mdabench.analysis.labels import labels, reference_among
from mdabench.analysis.marks import Mark, marks_of_manifest, marks_of_result
from mdabench.analysis.measure import MAIN, Measure
from mdabench.analysis.sections import Group, Row, Series, sections
from mdabench.analysis.statistics import Bootstrap, Estimate, Resampled
from mdabench.core.errors import InputError
from mdabench.run.record import Run

Samples = dict[Row, tuple[Bootstrap, Resampled]]


@dataclass(frozen=True, eq=False)
class Leaderboard:
    runs: Sequence[Run]
    measures: Mapping[str, Measure]
    rank_by: str | None = None
    reference: str | None = None

    @cached_property
    def groups(self) -> list[Group]:
        """With one row for all the seeds of a method. Leak-free groups come first."""
        return self._ranked(comparable(self.runs, pool_seeds=True))

    @cached_property
    def groups_by_seed(self) -> list[Group]:
        """With one row for each run."""
        if all(len(row.runs) == 1 for group in self.groups for row in group.rows):
            return self.groups
        return self._ranked(comparable(self.runs, pool_seeds=False))

    @cached_property
    def sections(self) -> list[Group | Series]:
        return sections(self.groups)

    @cached_property
    def _labels(self) -> dict[Run, str]:
        return {
            run: label
            for siblings in grouped(self.runs, _siblings_of)
            for run, label in zip(siblings, labels([run.manifest for run in siblings]), strict=True)
        }

    def _ranked(self, members: Iterator[list[Line]]) -> list[Group]:
        return sorted(map(self._group, members), key=lambda group: group.leaky)

    def _group(self, lines: list[Line]) -> Group:
        name = self.rank_by or lines[0][0].manifest.headline
        if name not in self.measures:
            raise InputError(f"These runs are ranked by the metric '{name}', which is not installed.")
        metric, rows = (
            self.measures[name],
            [_row(line, self._labels[line[0]], self.measures) for line in lines],
        )
        for other in self.measures.values():
            if other.shown_in in MAIN and other is not metric:
                _add_intervals(rows, other)
        samples = _add_intervals(rows, metric)
        for row in rows:
            row.result = row.figures[name]
            row.marks |= marks_of_result(row.tables, metric, row.result)
        ranked = _rank(rows, metric)
        place = reference_among([row.manifest for row in rows], self.reference) if self.reference else None
        dated_yardstick = next((row for row in rows if row.manifest.dated_yardstick), None)
        reference = dated_yardstick if place is None else rows[place]
        yardstick = next((row for row in ranked if row.is_yardstick), None)
        for row in ranked:
            row.vs_yardstick, row.vs_leader, row.vs_reference = (
                _difference(row, other, samples, len(ranked) - 1)
                for other in (yardstick, ranked[0], reference)
            )
        return Group(ranked + [row for row in rows if row not in ranked], self.measures, metric, reference)


def _siblings_of(run: Run) -> Hashable:
    m = run.manifest
    return m.format_version, m.dataset_fingerprint, m.protocol, m.leaky, m.predictor


def _row(runs: Line, label: str, measures: Mapping[str, Measure]) -> Row:
    """If one seed failed there are no figures: a mean over the others would hide that."""
    keys, figures, spreads = [run.manifest.fingerprint for run in runs], {}, {}
    for name, metric in measures.items():
        values = np.array([metric.values.get(key, np.nan) for key in keys])
        is_constant = (values == values[0]).all()  # a mean of equal numbers can differ in the last bit
        figures[name] = Estimate(float(values[0] if is_constant else values.mean()))
        if len(keys) == 1:
            spreads[name] = metric.spreads.get(keys[0], np.nan)
        else:
            spreads[name] = 0.0 if is_constant else float(values.std(ddof=1))
    return Row(
        runs, label, figures, spreads, {mark for run in runs for mark in marks_of_manifest(run.manifest)}
    )


def _rank(rows: Sequence[Row], metric: Measure) -> list[Row]:
    """Those that have a result, best first. A method must do better than the yardstick to stand above it."""
    ranked = [row for row in rows if not np.isnan(row.result.value)]
    ranked.sort(key=lambda row: (-metric.sign * row.result.value, not row.is_yardstick, row.label))
    values = [row.result.value for row in ranked]
    for row in ranked:
        row.rank = values.index(row.result.value) + 1  # equal figures share a rank
    for sweep in grouped(ranked, lambda row: (row.manifest.predictor, row.manifest.tune)):
        # Among equal results there is nothing to pick, and a yardstick was not picked.
        if sweep[0].rank != sweep[-1].rank and sweep[0].manifest.is_method:
            sweep[0].marks.add(Mark.BEST)
    return ranked


def _add_intervals(rows: Sequence[Row], metric: Measure) -> Samples:
    """Where the metric is a mean over test pairs. Returns the resamples, for paired tests."""
    bootstraps: dict[bytes, Bootstrap] = {}
    samples: Samples = {}
    for row in rows:
        keys = [run.manifest.fingerprint for run in row.runs]
        if not all(key in metric.per_pair for key in keys):
            continue
        values = np.concatenate([np.asarray(metric.per_pair[key], float) for key in keys])[row.order]
        if not (kept := ~np.isnan(values)).any():
            continue
        # The rows of a group hold the same pairs. Those that leave out the same ones can be paired.
        if kept.tobytes() not in bootstraps:
            pairs = row.pairs.iloc[row.order[kept]]
            bootstraps[kept.tobytes()] = Bootstrap(pairs["mirna"], pairs["disease"], pairs["seed"])
        bootstrap, figure = bootstraps[kept.tobytes()], row.figures[metric.name]
        samples[row] = bootstrap, replace(bootstrap.resample(values[kept]), value=figure.value)
        found = bootstrap.interval(samples[row][1])
        is_share = values[kept].min() >= 0 and values[kept].max() <= 1
        low, high = np.clip([found.low, found.high], 0, 1) if is_share else (found.low, found.high)
        row.figures[metric.name] = replace(figure, low=float(low), high=float(high))
    return samples


def _difference(row: Row, other: Row | None, samples: Samples, comparisons: int) -> Estimate:
    if other is None:
        return Estimate()
    if row is other:
        return Estimate(0, 0, 0)
    if row not in samples or other not in samples or samples[row][0] is not samples[other][0]:
        return Estimate(row.result.value - other.result.value)
    return samples[row][0].test(samples[row][1] - samples[other][1], comparisons)
