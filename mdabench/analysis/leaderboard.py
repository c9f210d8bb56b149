"""The leaderboard: one row for each run, ranked and paired only with runs that met the same test."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdabench.analysis.labels import labels, settings, settings_text
from mdabench.analysis.marks import Mark, marks_of_manifest, marks_of_result
from mdabench.analysis.measure import MAIN, Measure
from mdabench.analysis.sections import Group, Row, Series, grouped, sections
from mdabench.analysis.statistics import Bootstrap, Estimate, Resampled
from mdabench.core.errors import InputError
from mdabench.run.record import Run

Samples = dict[Row, tuple[Bootstrap, Resampled]]


@dataclass(frozen=True, eq=False)
class Leaderboard:
    runs: Sequence[Run]
    measures: Mapping[str, Measure]
    groups: list[Group]
    """Leak-free ones first. A leaky group shows the yardstick of its split once more."""

    @property
    def sections(self) -> list[Group | Series]:
        return sections(self.groups)


def leaderboard(
    runs: Sequence[Run], measures: Mapping[str, Measure], rank_by: str | None = None
) -> Leaderboard:
    names = {
        run: label
        for siblings in grouped(runs, _siblings_of)
        for run, label in zip(siblings, labels([run.manifest for run in siblings]), strict=True)
    }
    groups = []
    for members in _comparable(runs):
        name = rank_by or members[0].manifest.headline
        if name not in measures:
            raise InputError(f"These runs are ranked by the metric '{name}', which is not installed.")
        groups.append(_group({run: names[run] for run in members}, measures, measures[name]))
    return Leaderboard(runs, measures, sorted(groups, key=lambda group: group.leaky))


def test_of(run: Run) -> Hashable:
    m = run.manifest
    return m.format_version, m.dataset_fingerprint, m.protocol, m.split_fingerprint


def _siblings_of(run: Run) -> Hashable:
    m = run.manifest
    return m.format_version, m.dataset_fingerprint, m.protocol, m.leaky, m.predictor


def _comparable(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """The runs of each test, the leaky ones apart, each time with one run of the yardstick."""
    for same_test in grouped(runs, test_of):
        yardstick = [run for run in same_test if run.manifest.yardstick][:1]
        methods = [run for run in same_test if not run.manifest.yardstick]
        for members in grouped(methods, lambda run: run.manifest.leaky) or [[]]:
            yield yardstick + members


def _group(names: Mapping[Run, str], measures: Mapping[str, Measure], metric: Measure) -> Group:
    rows = []
    for run, label in names.items():
        figures = {
            name: Estimate(own.values.get(run.manifest.fingerprint, np.nan)) for name, own in measures.items()
        }
        rows.append(Row(run, label, figures, Estimate()))
    for other in measures.values():
        if other.shown_in in MAIN and other is not metric:
            _add_intervals(rows, other)
    samples = _add_intervals(rows, metric)
    for row in rows:
        row.result = row.figures[metric.name]
        row.marks = marks_of_manifest(row.manifest) | marks_of_result(row.run, metric, row.result)

    # A method must do better than the yardstick to stand above it.
    ranked = [row for row in rows if not np.isnan(row.result.value)]
    ranked.sort(key=lambda row: (-metric.sign * row.result.value, not row.is_yardstick, row.label))
    values = [row.result.value for row in ranked]
    yardstick = next((row for row in ranked if row.is_yardstick), None)
    for row in ranked:
        row.rank = values.index(row.result.value) + 1  # equal figures share a rank
        row.vs_leader = _difference(row, ranked[0], samples, len(ranked) - 1)
        if yardstick:
            row.vs_yardstick = _difference(row, yardstick, samples, len(ranked) - 1)
    for sweep in grouped(ranked, lambda row: (row.manifest.predictor, row.manifest.tune)):
        if len({settings_text(settings(row.manifest)) for row in sweep}) > 1:
            sweep[0].marks.add(Mark.BEST)
    return Group(ranked + [row for row in rows if row not in ranked], measures, metric)


def _add_intervals(rows: Sequence[Row], metric: Measure) -> Samples:
    """Where the metric is a mean over test pairs. Returns the resamples, for paired tests."""
    bootstraps: dict[bytes, Bootstrap] = {}
    samples: Samples = {}
    for row in (row for row in rows if row.manifest.fingerprint in metric.per_pair):
        order = np.lexsort((row.ranks["column"], row.ranks["row"], row.ranks["fold"]))
        values = np.asarray(metric.per_pair[row.manifest.fingerprint], float)[order]
        if not (kept := ~np.isnan(values)).any():
            continue
        # The runs of a group hold the same pairs. Those that leave out the same ones can be paired.
        if kept.tobytes() not in bootstraps:
            pairs = row.ranks.iloc[order[kept]]
            bootstraps[kept.tobytes()] = Bootstrap(pairs["mirna"], pairs["disease"])
        bootstrap = bootstraps[kept.tobytes()]
        samples[row] = bootstrap, bootstrap.resample(values[kept])
        found = bootstrap.interval(samples[row][1])
        is_share = values[kept].min() >= 0 and values[kept].max() <= 1
        low, high = np.clip([found.low, found.high], 0, 1) if is_share else (found.low, found.high)
        row.figures[metric.name] = replace(row.figures[metric.name], low=float(low), high=float(high))
    return samples


def _difference(row: Row, reference: Row, samples: Samples, comparisons: int) -> Estimate:
    if row is reference:
        return Estimate(0, 0, 0)
    if row not in samples or reference not in samples or samples[row][0] is not samples[reference][0]:
        return Estimate(row.result.value - reference.result.value)
    return samples[row][0].test(samples[row][1] - samples[reference][1], comparisons)
