"""The leaderboard as the table that leaderboard.csv, MLflow and the Python API hold."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mdabench.analysis.labels import effective_params, settings_text
from mdabench.analysis.leaderboard import Leaderboard, test_of
from mdabench.analysis.marks import SEPARATOR, marks_of_manifest, marks_text
from mdabench.analysis.measure import MAIN
from mdabench.analysis.sections import Group, Row
from mdabench.run.record import Run

_FIRST = ["dataset", "similarity", "protocol", "predictor", "params", "rank"]
_SECOND = ["test_pairs", "seconds", "status", "inputs", "marks"]
_DIFFERENCES = [
    name + part for name in ("vs_popularity", "vs_leader") for part in ("", "_low", "_high", "_p")
]
_LAST = [
    "repeats",
    "warm_pairs",
    "warnings",
    "label",
    "headline",
    "leaky",
    "dataset_params",
    "similarity_params",
]
_LAST += ["protocol_params", "seed", "tune", "run", "group"]
OWN_COLUMNS = (*_FIRST, *_SECOND, *_DIFFERENCES, *_LAST)
"""No metric may take one of these names."""


def frame(board: Leaderboard) -> pd.DataFrame:
    """One line for each run."""
    lines: dict[Run, dict[str, Any]] = {}
    yardsticks = [run for run in board.runs if run.manifest.yardstick]
    for number, group in enumerate(board.groups, 1):
        for row in group.rows:
            # Several commands, or format 1, may have fitted the yardstick on one split. All are alike.
            copies = [run for run in yardsticks if row.is_yardstick and test_of(run) == test_of(row.run)]
            for run in copies or [row.run]:
                own = replace(
                    row,
                    run=run,
                    marks=row.marks - marks_of_manifest(row.manifest) | marks_of_manifest(run.manifest),
                )
                lines.setdefault(run, _line(own, group) | {"group": number})
    table = pd.DataFrame(lines.values())
    main = [name for name, metric in board.measures.items() if metric.shown_in in MAIN]
    order = [*_FIRST, *main, *_SECOND, *_DIFFERENCES, *(name for name in table if name not in _LAST), *_LAST]
    return table[list(dict.fromkeys(order))].astype(
        dict.fromkeys(["rank", "test_pairs", "warm_pairs", "repeats"], "Int64")
    )


def _line(row: Row, group: Group) -> dict[str, Any]:
    m, ranks = row.manifest, row.run.ranks
    line: dict[str, Any] = {}
    for name, metric in group.measures.items():
        line[name] = row.figures[name].value
        if metric.per_pair and (metric.shown_in in MAIN or metric is group.metric):
            line |= {f"{name}_low": row.figures[name].low, f"{name}_high": row.figures[name].high}
        if metric.shown_in in MAIN:
            line[f"{name}_sd"] = metric.spreads.get(m.fingerprint, np.nan)
    line |= dict(
        zip(_DIFFERENCES, [*vars(row.vs_yardstick).values(), *vars(row.vs_leader).values()], strict=True)
    )
    # The yardstick uses no similarity. It is listed under the preset of the methods that it stands beside.
    presets = [own.manifest.similarity for own in group.rows if not own.is_yardstick]
    return line | {
        **{
            name: getattr(m, name)
            for name in ("dataset", "protocol", "predictor", "status", "inputs", "leaky", "seed", "tune")
        },
        "similarity": min(presets) if presets and not m.mirna_similarity else m.similarity,
        "params": settings_text(effective_params(m)),
        "rank": row.rank,
        "test_pairs": None if ranks is None else len(ranks),
        "warm_pairs": None
        if ranks is None or m.format_version == 1
        else np.count_nonzero(ranks["warm_candidates"]),
        "repeats": None if ranks is None else ranks["repeat"].nunique(),
        "seconds": np.nan if ranks is None else m.seconds,
        "marks": marks_text(row.marks),
        "warnings": SEPARATOR.join(f"{text} ({fits} of its fits)" for text, fits in m.warnings.items()),
        "label": row.label,
        "headline": group.metric.name,
        "dataset_params": settings_text(m.dataset_params),
        "similarity_params": settings_text(m.similarity_params),
        "protocol_params": settings_text({k: v for k, v in m.protocol_params.items() if v is not None}),
        "run": m.fingerprint,
    }
