"""The leaderboard: one row per run, ranked and paired only with runs that met the same test."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mdabench.evaluation.metrics import AUCS, metrics, pair_shares
from mdabench.evaluation.statistics import Bootstrap, Resampled, holm
from mdabench.results.labels import effective_params, labels, settings, settings_text
from mdabench.results.marks import SEPARATOR, marks
from mdabench.results.run import YARDSTICK, Run

Row = dict[str, Any]
Item = TypeVar("Item")

FIRST = ["dataset", "similarity", "protocol", "predictor", "params", "rank"]
FIRST += [*AUCS, "ap", "prevalence", "test_pairs", "seconds", "status", "marks"]
DIFFERENCES = ("vs_popularity", "vs_leader")
STATISTICS = [f"{name}_{end}" for name in AUCS for end in ("low", "high")]
STATISTICS += [name + part for name in DIFFERENCES for part in ("", "_low", "_high", "_p")]


def leaderboard(runs: Sequence[Run]) -> pd.DataFrame:
    """One row per run, sorted by group and then by the group's headline metric."""
    rows = {
        run: _describe(run, label)
        for siblings in grouped(runs, _siblings_of)
        for run, label in zip(siblings, labels([run.manifest for run in siblings]), strict=True)
    }
    leak_free_first = sorted(runs, key=lambda run: run.manifest.leaky)
    groups = [_rank(group, rows) for group in grouped(leak_free_first, _group_of)]
    board = pd.DataFrame([rows[run] | {"group": n} for n, group in enumerate(groups, 1) for run in group])
    board = board.reindex(columns=list(dict.fromkeys([*FIRST, *STATISTICS, *board.columns])))
    counts = {"rank", "test_pairs", "warm_pairs", "repeats", "skipped_diseases"} & set(board.columns)
    return board.astype(dict.fromkeys(counts, "Int64"))


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items with equal keys, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _group_of(run: Run) -> Hashable:
    m = run.manifest
    return m.dataset_fingerprint, m.protocol, m.split_fingerprint, m.leaky


def _siblings_of(run: Run) -> Hashable:
    m = run.manifest
    return m.dataset_fingerprint, m.protocol, m.leaky, m.predictor


def _rank(group: list[Run], rows: dict[Run, Row]) -> list[Run]:
    """Completes the rows of one group, and returns its runs best first."""
    bootstrap, samples = _add_intervals(group, rows)
    ranked = sorted(samples, key=lambda run: _order(rows[run]))
    if bootstrap:
        _add_ranks(ranked, rows)
        yardstick = next((run for run in ranked if run.manifest.predictor == YARDSTICK), None)
        for name, reference in zip(DIFFERENCES, (yardstick, ranked[0]), strict=True):
            if reference:
                _add_differences(name, reference, bootstrap, samples, rows)
    best = _best_of_sweeps(ranked)
    for run in group:
        rows[run]["marks"] = SEPARATOR.join(marks(run, rows[run], run in best))
    return ranked + [run for run in group if run not in samples]


def _order(row: Row) -> tuple[float, bool, str]:
    """Best first. A method must do better than the yardstick to stand above it."""
    return -row[row["headline"]], row["predictor"] != YARDSTICK, row["label"]


def _describe(run: Run, label: str) -> Row:
    m = run.manifest
    return {
        **(
            {}
            if run.ranks is None
            else metrics(run.ranks, pools_folds=m.pools_folds, local_side=m.local_side)
        ),
        "dataset": m.dataset,
        "similarity": m.similarity,
        "protocol": m.protocol,
        "predictor": m.predictor,
        "params": settings_text(effective_params(m)),
        "seconds": np.nan if run.ranks is None else m.seconds,
        "status": m.status,
        "warnings": SEPARATOR.join(f"{text} ({fits} of its fits)" for text, fits in m.warnings.items()),
        "label": label,
        "headline": m.headline,
        "leaky": m.leaky,
        "similarity_params": settings_text(m.similarity_params),
        "protocol_params": settings_text({k: v for k, v in m.protocol_params.items() if v is not None}),
        "seed": m.seed,
        "tune": m.tune,
        "run": m.fingerprint,
    }


def _add_intervals(group: list[Run], rows: dict[Run, Row]) -> tuple[Bootstrap | None, dict[Run, Resampled]]:
    """Adds each AUC's interval, and returns the headline's bootstrap and resamples for pairing."""
    tables = {run: run.ranks for run in group if run.ranks is not None}
    orders = {run: np.lexsort((t["column"], t["row"], t["fold"])) for run, t in tables.items()}
    paired: tuple[Bootstrap | None, dict[Run, Resampled]] = None, {}
    for metric in AUCS:
        shares = {
            r: pair_shares(t, metric)[orders[r]] for r, t in tables.items() if not np.isnan(rows[r][metric])
        }
        if not shares:
            continue
        # The runs of a group hold the same pairs, and a metric leaves out the same ones in each.
        first = next(iter(shares))
        kept = ~np.isnan(shares[first])
        pairs = tables[first].iloc[orders[first][kept]]
        bootstrap = Bootstrap(pairs["mirna"], pairs["disease"])
        samples = {run: bootstrap.resample(values[kept]) for run, values in shares.items()}
        for run, sample in samples.items():
            found = bootstrap.estimate(sample)
            rows[run][f"{metric}_low"], rows[run][f"{metric}_high"] = np.clip([found.low, found.high], 0, 1)
        if metric == first.manifest.headline:
            paired = bootstrap, samples
    return paired


def _add_ranks(ranked: list[Run], rows: dict[Run, Row]) -> None:
    """Equal figures share a rank."""
    rank = 1
    for level in grouped(ranked, lambda run: rows[run][run.manifest.headline]):
        for run in level:
            rows[run]["rank"] = rank
        rank += len(_distinct(level))


def _distinct(runs: Iterable[Run]) -> list[list[Run]]:
    """The yardstick's runs under several presets or seeds count as one."""
    return grouped(runs, lambda run: run.manifest.predictor == YARDSTICK or run)


def _add_differences(
    name: str, reference: Run, bootstrap: Bootstrap, samples: dict[Run, Resampled], rows: dict[Run, Row]
) -> None:
    tests = _distinct(samples)
    estimates = [bootstrap.estimate(samples[test[0]] - samples[reference]) for test in tests]
    itself = [len(_distinct([test[0], reference])) == 1 for test in tests]
    adjusted = holm(np.where(itself, np.nan, [estimate.p for estimate in estimates]))
    for test, estimate, p in zip(tests, estimates, adjusted, strict=True):
        found = {"": estimate.value, "_low": estimate.low, "_high": estimate.high, "_p": p}
        for run in test:
            rows[run] |= {name + part: value for part, value in found.items()}


def _best_of_sweeps(ranked: list[Run]) -> list[Run]:
    sweeps = grouped(ranked, lambda run: (run.manifest.predictor, run.manifest.tune))
    return [runs[0] for runs in sweeps if len({settings_text(settings(r.manifest)) for r in runs}) > 1]
