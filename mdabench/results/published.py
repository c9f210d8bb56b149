"""Quoted figures beside our measurements of the same thing. Nothing in this table is ranked."""

from collections.abc import Sequence

import pandas as pd

from mdabench.core.interfaces import Published
from mdabench.results.labels import METRIC_NAMES, MISSING, changed_params, number, settings_text
from mdabench.results.leaderboard import grouped
from mdabench.results.marks import is_sampled
from mdabench.results.sections import Entry, letters, split_settings
from mdabench.results.tables import Table, mark_key

USUAL_PRESETS = ("leak_free", "published")
SETTINGS = 3
"""The most runs that a cell lists."""
HEADER = ["predictor", "test", "published (quoted)", "measured with the paper's inputs", "measured leak-free"]


def published_table(entries: Sequence[Entry]) -> Table:
    finished = [entry for entry in entries if entry.run.ranks is not None]
    rows, shown = [], []
    for test in grouped(finished, lambda e: (e.manifest.dataset_fingerprint, e.manifest.protocol)):
        methods = grouped(test, lambda entry: entry.manifest.predictor)
        for metric in dict.fromkeys(figure.metric for e in test for figure in e.manifest.published):
            for runs in methods:
                for figure in (figure for figure in runs[0].manifest.published if figure.metric == metric):
                    counterparts = _counterparts(runs, figure)
                    shown += [entry for cell in counterparts for entry in cell]
                    quoted = f"{figure.value:.4f}\n{figure.source}".strip()
                    rows.append([*_names(runs[0], metric), quoted, *(_cell(c, metric) for c in counterparts)])
            yardsticks = [entry for entry in test if entry.is_yardstick and not entry.manifest.leaky]
            for entry in sorted(yardsticks, key=lambda entry: -entry["test_pairs"])[:1]:
                rows.append([*_names(entry, metric), MISSING, MISSING, _cell([entry], metric)])
    caption = f"Figures quoted from papers, beside those measured here. {mark_key(shown)}".strip()
    return Table("published", caption, HEADER, rows, tuple(range(len(HEADER))))


def _counterparts(runs: list[Entry], figure: Published) -> list[list[Entry]]:
    """The runs with the paper's inputs, and the leak-free runs most like them."""
    as_in_paper = [entry for entry in runs if entry.manifest.similarity == figure.similarity]
    clean = [entry for entry in runs if not entry.manifest.leaky]
    leak_free = (
        [entry for entry in as_in_paper if entry in clean]
        or [entry for entry in clean if entry.manifest.similarity == "leak_free"]
        or clean
    )
    return [_few(as_in_paper), _few(leak_free)]


def _few(runs: list[Entry]) -> list[Entry]:
    """Of a sweep, the defaults if they ran, or else the best row, which is marked as such."""
    if len(runs) <= SETTINGS:
        return runs
    return [entry for entry in runs if not changed_params(entry.manifest)][:1] or runs[:1]


def _names(entry: Entry, metric: str) -> list[str]:
    m = entry.manifest
    return [m.predictor, f"{METRIC_NAMES.get(metric, metric)}\n{m.dataset}, {m.protocol}"]


def _cell(runs: list[Entry], metric: str) -> str:
    return "\n\n".join(_measured(entry, metric) for entry in runs) or "not run"


def _measured(entry: Entry, metric: str) -> str:
    """The figure with its marks, then on a second line whatever else a reader must know of it."""
    m = entry.manifest
    if pd.isna(entry.row.get(metric)):
        return MISSING
    unusual = changed_params(m) | split_settings(m)
    unusual |= {"similarity": m.similarity} if m.similarity not in USUAL_PRESETS else {}
    unusual |= {"tune": m.tune} if m.tuned else {}
    remarks = [settings_text({k: v for k, v in unusual.items() if (k, v) != ("seed", 0)})]
    if is_sampled(m) and f"{metric}_low" in entry.row:
        remarks.append(f"95% interval {entry.interval(metric)}")
    figure = number(entry[metric]) + letters([entry])
    return f"{figure}\n{'; '.join(filter(None, remarks))}".strip()
