"""The tables that a protocol asks for: results by labelled fold, and a paper's figures for its split."""

from dataclasses import replace
from typing import Any

import numpy as np

from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row
from mdabench.report.table import Table, Value, values
from mdabench.report.tables import caption_of, column_of, leading_metrics, of_columns
from mdabench.report.wording import name_of, tagged


def folds_table(group: Group) -> Table:
    """Empty unless the protocol gave its folds labels."""
    rows, labels = group.ranked, group.manifest.fold_labels
    columns: list[list[Any]] = [["predictor", *map(tagged, rows)]] if labels else [["predictor"]]
    for metric in leading_metrics(group):
        for fold, label in enumerate(labels):
            means = [_in_fold(row, metric, fold) for row in rows]
            heading = f"{name_of(metric, group)} {label}"
            columns.append([heading, *values(means, [np.nan] * len(rows), metric.sign)])
    sizes = rows[0].tables[0].groupby("fold").size()
    tested = "; ".join(f"{label}, {size:,}" for label, size in zip(labels, sizes, strict=False))
    caption = caption_of(group, f"Results by fold. Test pairs: {tested}", rows, has_means=True)
    return of_columns("folds", caption, columns, as_csv=True)


def _in_fold(row: Row, metric: Measure, fold: int) -> float:
    """The mean over the seeds."""
    each = [metric.by_fold.get(run.manifest.fingerprint) for run in row.runs]
    return float(np.mean([np.nan if own is None else own[fold] for own in each]))


def quoted_table(group: Group) -> Table:
    """Empty unless the split comes with a paper's figures."""
    quoted, rows = group.manifest.quoted, group.ranked if group.manifest.quoted else []
    columns: list[list[Any]] = [
        ["method", *map(tagged, rows), *quoted],
        ["figures", *["measured"] * len(rows), *["quoted"] * len(quoted)],
    ]
    for metric in quoted_metrics(group):
        theirs = [Value(figures.get(metric.name, np.nan), form=".3f") for figures in quoted.values()]
        # Nothing is marked as the best: a quoted figure is not ranked, and may be higher.
        ours = [replace(value, is_best=False) for value in column_of(metric, rows)]
        columns.append([name_of(metric, group), *ours, *theirs])
    words = "Measured here, beside the figures that the benchmark's paper gives for the same test"
    return of_columns("quoted", caption_of(group, words, rows), columns, (0, 1), as_csv=True)


def quoted_metrics(group: Group) -> list[Measure]:
    names = dict.fromkeys(name for figures in group.manifest.quoted.values() for name in figures)
    return [group.measures[name] for name in names if name in group.measures]
