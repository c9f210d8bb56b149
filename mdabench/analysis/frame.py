"""The leaderboard as the tables that the CSV files, MLflow and the Python API hold."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mdabench.analysis.grouping import split_key
from mdabench.analysis.labels import effective_params, settings_text, without_unset
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.marks import SEPARATOR, marks_text
from mdabench.analysis.measure import MAIN
from mdabench.analysis.sections import Group, Row
from mdabench.run.record import Run

_FIRST = ["dataset", "similarity", "protocol", "predictor", "params", "rank"]
_SECOND = ["test_pairs", "seconds", "status", "inputs", "marks"]
_PARTS = {"": "value", "_low": "low", "_high": "high", "_p": "p"}
_DIFFERENCES = [f"vs_{other}{part}" for other in ("popularity", "leader", "reference") for part in _PARTS]
_COUNTS = ["repeats", "warm_pairs", "candidates", "warm_candidates"]
_LAST = [*_COUNTS, "warnings", "label", "headline", "leaky", "dataset_params", "similarity_params"]
_LAST += ["protocol_params", "seed", "tune", "run", "group"]
OWN_COLUMNS = (*_FIRST, *_SECOND, *_DIFFERENCES, *_LAST)
"""No metric may take one of these names."""


def frame(board: Leaderboard) -> pd.DataFrame:
    """One line for each run."""
    lines: dict[Run, dict[str, Any]] = {}
    yardsticks = [run for run in board.runs if not run.manifest.is_method]
    for number, group in enumerate(board.groups_by_seed, 1):
        for row in group.rows:
            # Several commands, or format 1, may have fitted the yardstick on one split. All are alike.
            same = (split_key(row.runs[0]), row.manifest.predictor, row.manifest.is_method)
            copies = [run for run in yardsticks if (split_key(run), run.manifest.predictor, False) == same]
            for run in copies or row.runs:
                lines.setdefault(run, _line(replace(row, runs=[run]), group) | {"group": number})
    return _table(list(lines.values()), board)


def summary(board: Leaderboard) -> pd.DataFrame:
    """One line for each method in each group: its means and standard deviations over the seeds."""
    lines = [
        _line(row, group) | {"group": n} for n, group in enumerate(board.groups, 1) for row in group.rows
    ]
    return _table(lines, board)


def _table(lines: list[dict[str, Any]], board: Leaderboard) -> pd.DataFrame:
    table = pd.DataFrame(lines).astype(dict.fromkeys(["rank", "test_pairs", *_COUNTS], "Int64"))
    main = [name for name, metric in board.measures.items() if metric.shown_in in MAIN]
    order = [*_FIRST, *main, *_SECOND, *_DIFFERENCES, *(name for name in table if name not in _LAST), *_LAST]
    return table[list(dict.fromkeys(order))]


def _line(row: Row, group: Group) -> dict[str, Any]:
    line: dict[str, Any] = {}
    for name, metric in group.measures.items():
        line[name] = row.figures[name].value
        if metric.per_pair and (metric.shown_in in MAIN or metric is group.metric):
            line |= {f"{name}_low": row.figures[name].low, f"{name}_high": row.figures[name].high}
        if metric.shown_in in MAIN or len(row.runs) > 1:
            line[f"{name}_sd"] = row.spreads[name]
    differences = row.vs_yardstick, row.vs_leader, row.vs_reference
    line |= zip(
        _DIFFERENCES, (getattr(own, part) for own in differences for part in _PARTS.values()), strict=True
    )
    return line | _counts(row) | _description(row, group)


def _counts(row: Row) -> dict[str, Any]:
    """Test pairs and repeats are summed over the seeds; candidates are a fit's, on average."""
    if not row.tables:
        return dict.fromkeys(["test_pairs", *_COUNTS]) | {"seconds": np.nan}
    has_warm = row.manifest.format_version > 1
    return {
        "test_pairs": len(row.pairs),
        "warm_pairs": row.warm_pairs if has_warm else None,
        "candidates": row.candidates("global"),
        "warm_candidates": row.candidates("warm") if has_warm else None,
        "repeats": sum(table["repeat"].nunique() for table in row.tables),
        "seconds": row.seconds,
    }


def _description(row: Row, group: Group) -> dict[str, Any]:
    m, seeds = row.manifest, group.seeds
    # The yardstick uses no similarity. It is listed under the preset of the methods that it stands beside.
    presets = [own.manifest.similarity for own in group.rows if own.manifest.has_preset]
    return {
        **{
            name: getattr(m, name) for name in ("dataset", "protocol", "predictor", "inputs", "leaky", "tune")
        },
        "similarity": min(presets) if presets and not m.mirna_similarity else m.similarity,
        "params": settings_text(effective_params(m)),
        "seed": ",".join(map(str, seeds)) if len(seeds) > 1 else m.seed,
        "status": next((run.manifest.status for run in row.runs if run.ranks is None), "ok"),
        "rank": row.rank,
        "marks": marks_text(row.marks),
        "warnings": SEPARATOR.join(f"{text} ({fits} of its fits)" for text, fits in row.warnings.items()),
        "label": row.label,
        "headline": group.metric.name,
        "dataset_params": settings_text(m.dataset_params),
        "similarity_params": settings_text(m.similarity_params),
        "protocol_params": settings_text(without_unset(m.protocol_params)),
        "run": " ".join(run.manifest.fingerprint for run in dict.fromkeys(row.runs)),
    }
