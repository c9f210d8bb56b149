"""Tables for a split by date: its periods, a paper's figures for it, and its ranks beside other splits'."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdabench.analysis.labels import settings_text
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Series, results_by_label
from mdabench.data.words import counted
from mdabench.report.table import Table, Value, values
from mdabench.report.tables import caption_of, column_of, leading_metrics, of_columns
from mdabench.report.wording import mark_key, name_of, number, protocol_text, shared_settings, tagged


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
        columns.append([name_of(metric, group), *column_of(metric, rows), *theirs])
    words = "Measured here, beside the figures that the benchmark's paper gives for the same test"
    return of_columns("quoted", caption_of(group, words, rows), columns, (0, 1), as_csv=True)


def quoted_metrics(group: Group) -> list[Measure]:
    names = dict.fromkeys(name for figures in group.manifest.quoted.values() for name in figures)
    return [group.measures[name] for name in names if name in group.measures]


def agreement_tables(sections: Sequence[Group | Series]) -> list[Table]:
    """For each split by date, one for each other split of the same data that ranked the same methods."""
    groups = [section for section in sections if isinstance(section, Group)]
    found = [
        (dated, other)
        for dated in groups
        for other in groups
        if dated.manifest.is_dated
        and not other.manifest.is_dated
        and _data_of(dated) == _data_of(other)
        and len(results_by_label([dated, other])) > 2
    ]
    return [_agreement(*pair, "agreement" + (f"_{n}" if n > 1 else "")) for n, pair in enumerate(found, 1)]


def agreement_text(table: Table) -> str:
    """The caption's first sentence."""
    return table.caption.partition(". ")[0]


def _data_of(group: Group) -> tuple[str, bool]:
    return group.manifest.dataset_fingerprint, group.leaky


def _agreement(dated: Group, other: Group, name: str) -> Table:
    results = results_by_label([dated, other])
    ranks = results.rank(ascending=False, method="min").astype(int)
    rows = [row for row in dated.ranked if row.label in results.index]
    by_label = {row.label: row for row in other.ranked}
    counterparts = [by_label[row.label] for row in rows]
    columns: list[list[Any]] = [["predictor", *map(tagged, rows, counterparts)]]
    for place, (group, own) in enumerate([(dated, rows), (other, counterparts)]):
        test = protocol_text(group)
        columns.append([f"{test} {name_of(group.metric, group)}", *column_of(group.metric, own)])
        columns.append([f"{test} rank", *ranks[place][[row.label for row in rows]].tolist()])
    tau = results[0].corr(results[1], method="kendall")
    data = dated.manifest.dataset + (" (simulated data)" if dated.manifest.simulated else "")
    first, second = (
        f"{protocol_text(own)} ({settings_text(shared_settings(own))})" for own in (dated, other)
    )
    caption = (
        f"On {data}, the order of {counted(len(rows), 'predictor')} under {first} and under {second} has "
        f"Kendall's tau {number(tau, '.2f')}. It is 1 for the same order, 0 for unrelated orders and -1 for "
        f"the reverse. {mark_key([*rows, *counterparts])}"
    )
    return of_columns(name, caption.strip(), columns, as_csv=True)
