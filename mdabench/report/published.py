"""Quoted figures beside our measurements of the same thing. Nothing in this table is ranked."""

import pandas as pd

from mdabench.analysis.grouping import grouped
from mdabench.analysis.labels import changed_params, settings_text, without_unset
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.marks import Mark
from mdabench.analysis.sections import Row
from mdabench.core.plugins import Published
from mdabench.report.table import Table
from mdabench.report.wording import MISSING, interval, mark_key, number, tags

USUAL_PRESETS = ("leak_free", "published")
SETTINGS = 3
"""The most runs that a cell lists."""
HEADER = ["predictor", "test", "published (quoted)", "measured with the paper's inputs", "measured leak-free"]


def published_table(board: Leaderboard) -> Table:
    finished = [row for group in board.groups for row in group.finished if Mark.STAND_IN not in row.marks]
    lines, shown = [], []
    for test in grouped(finished, lambda row: (row.manifest.dataset_fingerprint, row.manifest.protocol)):
        m, yardsticks = test[0].manifest, [row for row in test if row.is_yardstick]
        for metric in dict.fromkeys(figure.metric for row in test for figure in row.manifest.published):
            title = board.measures[metric].title if metric in board.measures else metric
            name = f"{title}\n{m.dataset}, {m.protocol}"
            for runs in grouped(test, lambda row: row.manifest.predictor):
                for figure in (figure for figure in runs[0].manifest.published if figure.metric == metric):
                    counterparts = _counterparts(runs, figure)
                    shown += [row for cell in counterparts for row in cell]
                    quoted = f"{figure.value:.4f}\n{figure.source}".strip()
                    lines.append(
                        [runs[0].manifest.predictor, name, quoted, *(_cell(c, metric) for c in counterparts)]
                    )
            for row in sorted(yardsticks, key=lambda row: -len(row.pairs))[:1]:
                lines.append([row.label, name, MISSING, MISSING, _cell([row], metric)])
    caption = f"Figures quoted from papers, beside those measured here. {mark_key(shown)}".strip()
    return Table("published", caption, HEADER, lines, tuple(range(len(HEADER))))


def _counterparts(runs: list[Row], figure: Published) -> list[list[Row]]:
    """The runs with the paper's inputs, and the leak-free runs most like them."""
    as_in_paper = [row for row in runs if row.manifest.similarity == figure.similarity]
    clean = [row for row in runs if not row.manifest.leaky]
    leak_free = (
        [row for row in as_in_paper if row in clean]
        or [row for row in clean if row.manifest.similarity == "leak_free"]
        or clean
    )
    return [_few(as_in_paper), _few(leak_free)]


def _few(runs: list[Row]) -> list[Row]:
    """Of a sweep, the defaults if they ran, or else the best row, which is marked as such."""
    if len(runs) <= SETTINGS:
        return runs
    return [row for row in runs if not changed_params(row.manifest)][:1] or runs[:1]


def _cell(runs: list[Row], metric: str) -> str:
    return "\n\n".join(_measured(row, metric) for row in runs) or "not run"


def _measured(row: Row, metric: str) -> str:
    """The figure with its marks, then on a second line whatever else a reader must know of it."""
    m = row.manifest
    if metric not in row.figures or pd.isna(row.figures[metric].value):
        return MISSING
    unusual = changed_params(m) | without_unset(m.protocol_params)
    unusual |= {"seed": ",".join(map(str, sorted({run.manifest.seed for run in row.runs})))}
    unusual |= {"similarity": m.similarity} if m.similarity not in USUAL_PRESETS else {}
    unusual |= {"tune": m.tune} if m.tuned else {}
    remarks = [settings_text({k: v for k, v in unusual.items() if (k, v) != ("seed", "0")})]
    if m.sample:
        remarks.append(f"95% interval {interval(row.figures[metric])}")
    figure = number(row.figures[metric].value) + tags([row])
    return f"{figure}\n{'; '.join(filter(None, remarks))}".strip()
