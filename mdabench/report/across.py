"""One table for the groups that differ in their dataset alone."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdabench.analysis.grouping import grouped
from mdabench.analysis.labels import settings_text
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Series, results_by_label
from mdabench.report.table import Table, Value, values
from mdabench.report.tables import column_of, leading_metrics
from mdabench.report.wording import mark_key, name_of, protocol_text, shared_settings, spread_key, tagged


def dataset_tables(sections: Sequence[Group | Series]) -> list[Table]:
    groups = [section for section in sections if isinstance(section, Group) and section.ranked]
    families = [
        family
        for family in grouped(groups, _test_of)
        if len({group.manifest.dataset_fingerprint for group in family}) == len(family) > 1
    ]
    return [_table(family, "datasets" + (f"_{n}" if n > 1 else "")) for n, family in enumerate(families, 1)]


def _test_of(group: Group) -> Hashable:
    m = group.manifest
    return m.format_version, m.protocol, settings_text(shared_settings(group)), group.leaky, group.metric.name


def _table(groups: list[Group], name: str) -> Table:
    first = groups[0]
    methods = {
        same[0].label: same
        for same in grouped((row for g in groups for row in g.rows), lambda row: row.label)
    }
    mean_ranks = _mean_ranks(groups).reindex(list(methods)).sort_values(kind="stable")
    labels = list(mean_ranks.index)
    metrics = leading_metrics(first)
    header, columns = ["predictor"], list[list[Any]]([[tagged(*methods[label]) for label in labels]])
    for group in groups:
        for metric in metrics:
            header.append(f"{_dataset_text(group, groups)} {name_of(metric, group)}")
            columns.append(_column(metric, group.rows, labels))
    columns.append(values(mean_ranks.tolist(), [np.nan] * len(labels), -1, ".2f"))
    words = [
        f"Results across datasets: {protocol_text(first)}, {settings_text(shared_settings(first))}.",
        "Leaky inputs." if first.leaky else "",
        spread_key(first),
        f"The best of each column is bold. The mean rank is by {name_of(first.metric, first)},",
        "among the methods that have a result on every dataset.",
        mark_key([row for group in groups for row in group.rows]),
    ]
    lines = list(map(list, zip(*columns, strict=True)))
    return Table(name, " ".join(filter(None, words)), [*header, "mean rank"], lines, as_csv=True)


def _mean_ranks(groups: list[Group]) -> "pd.Series[float]":
    """Methods that tie on a dataset share the mean of their places."""
    return results_by_label(groups).rank(ascending=False).mean(axis=1)


def _column(metric: Measure, rows: list[Row], labels: list[str]) -> list[Value]:
    by_label = dict(zip((row.label for row in rows), column_of(metric, rows), strict=True))
    return [by_label.get(label, Value(np.nan)) for label in labels]


def _dataset_text(group: Group, groups: list[Group]) -> str:
    m, names = group.manifest, [own.manifest.dataset for own in groups]
    own = settings_text(m.dataset_params) if names.count(m.dataset) > 1 else ""
    return " ".join(filter(None, [m.dataset, own, "(simulated data)" if m.simulated else ""]))
