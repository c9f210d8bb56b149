"""Quoted figures beside our measurements of the same thing. Nothing in this table is ranked."""

from collections.abc import Sequence

import pandas as pd

from mdabench.core.interfaces import Published
from mdabench.results.labels import METRIC_NAMES, MISSING, changed_params, settings_text
from mdabench.results.leaderboard import grouped
from mdabench.results.marks import SHIFTING, is_sampled
from mdabench.results.sections import Entry
from mdabench.results.tables import Table

LEAK_FREE = "leak_free"
SETTINGS = 3
"""The most runs that a cell lists."""
HEADER = ["predictor", "test", "published (quoted)", "measured with the paper's inputs", "measured leak-free"]


def published_table(entries: Sequence[Entry]) -> Table:
    finished = [entry for entry in entries if entry.run.ranks is not None]
    rows = []
    for test in grouped(finished, lambda e: (e.manifest.dataset_fingerprint, e.manifest.protocol)):
        methods = grouped(test, lambda entry: entry.manifest.predictor)
        for metric in dict.fromkeys(figure.metric for e in test for figure in e.manifest.published):
            for runs in methods:
                figures = [figure for figure in runs[0].manifest.published if figure.metric == metric]
                rows += [_row(runs, figure) for figure in figures]
            if yardstick := next((entry for entry in test if entry.is_yardstick), None):
                rows.append([*_names(yardstick, metric), MISSING, MISSING, _measured(yardstick, metric, "")])
    caption = "Published figures, quoted and not measured here, beside our measurements."
    return Table("published", caption, HEADER, rows, tuple(range(len(HEADER))))


def _row(runs: list[Entry], figure: Published) -> list[str]:
    as_in_paper = [entry for entry in runs if entry.manifest.similarity == figure.similarity]
    clean = [entry for entry in runs if not entry.manifest.leaky]
    leak_free = (
        [entry for entry in as_in_paper if entry in clean]
        or [entry for entry in clean if entry.manifest.similarity == LEAK_FREE]
        or clean
    )
    quoted = f"{figure.value:.4f}" + (f" ({figure.source})" if figure.source else "")
    return [*_names(runs[0], figure.metric), quoted, _cell(as_in_paper, figure), _cell(leak_free, figure)]


def _names(entry: Entry, metric: str) -> list[str]:
    m = entry.manifest
    return [m.predictor, f"{m.dataset}, {m.protocol}, {METRIC_NAMES.get(metric, metric)}"]


def _cell(runs: list[Entry], figure: Published) -> str:
    if len(runs) > SETTINGS:  # A sweep: its defaults if they ran, or else its best row, which is marked.
        runs = [entry for entry in runs if not changed_params(entry.manifest)][:1] or runs[:1]
    return (
        "\n".join(_measured(entry, figure.metric, entry.manifest.similarity) for entry in runs) or "not run"
    )


def _measured(entry: Entry, metric: str, similarity: str) -> str:
    value, m = entry.row.get(metric), entry.manifest
    if value is None or pd.isna(value):
        return MISSING
    about = [similarity if similarity != LEAK_FREE else "", settings_text(changed_params(m))]
    about += ["tune=" + m.tune] if m.tune != "none" else []
    if is_sampled(m):
        with_interval = metric if f"{metric}_low" in entry.row else m.headline
        named = "" if with_interval == metric else f" of {METRIC_NAMES[with_interval]}"
        about.append(f"95% interval{named} {entry.interval(with_interval)}")
    marks = entry.marks if similarity else [mark for mark in entry.marks if not mark.letter]
    about += [mark.name for mark in marks if mark != SHIFTING or metric == "pooled_auc"]
    remarks = "; ".join(part for part in about if part)
    return f"{value:.4f}" + (f" ({remarks})" if remarks else "")
