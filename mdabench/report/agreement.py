"""How far a split by date and another split of the same data agree on the order of the methods."""

from collections.abc import Sequence
from typing import Any

from mdabench.analysis.labels import settings_text
from mdabench.analysis.sections import Group, Series, results_by_label
from mdabench.data.words import counted
from mdabench.report.table import Table
from mdabench.report.tables import column_of, of_columns
from mdabench.report.wording import mark_key, name_of, number, protocol_text, shared_settings, tagged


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
