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
FIRST += [*AUCS, "pooled_auc", "ap", "prevalence", "test_pairs", "seconds", "status", "marks"]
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
    groups: list[list[Run]] = []
    for split in grouped(runs, _split_of):
        bootstrap, samples = _add_intervals(split, rows)
        yardstick = next((run for run in samples if run.manifest.predictor == YARDSTICK), None)
        for group in grouped(sorted(split, key=_is_leaky), _is_leaky):
            ranked = sorted((run for run in group if run in samples), key=lambda run: _order(rows[run]))
            _add_ranks(ranked, rows)
            if bootstrap and ranked:
                for name, reference in zip(DIFFERENCES, (yardstick, ranked[0]), strict=True):
                    _add_differences(name, reference, ranked, bootstrap, samples, rows)
            best = _best_of_sweeps(ranked)
            for run in group:
                rows[run]["marks"] = SEPARATOR.join(marks(run, rows[run], run in best))
            groups.append(ranked + [run for run in group if run not in samples])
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


def _split_of(run: Run) -> Hashable:
    return run.manifest.dataset_fingerprint, run.manifest.protocol, run.manifest.split_fingerprint


def _siblings_of(run: Run) -> Hashable:
    return run.manifest.dataset_fingerprint, run.manifest.protocol, run.manifest.leaky, run.manifest.predictor


def _is_leaky(run: Run) -> bool:
    return run.manifest.leaky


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


def _add_intervals(split: list[Run], rows: dict[Run, Row]) -> tuple[Bootstrap | None, dict[Run, Resampled]]:
    """Adds each AUC's interval, and returns the headline's bootstrap and resamples for pairing."""
    tables = {run: run.ranks for run in split if run.ranks is not None}
    paired: tuple[Bootstrap | None, dict[Run, Resampled]] = None, {}
    if not tables:
        return paired
    # The runs of a split hold the same pairs, and a metric leaves out the same ones in each.
    orders = {run: np.lexsort((t["column"], t["row"], t["fold"])) for run, t in tables.items()}
    first = next(iter(tables))
    pairs = tables[first].iloc[orders[first]]
    for metric in AUCS:
        kept = ~np.isnan(pair_shares(pairs, metric))
        if not kept.any():
            continue
        bootstrap = Bootstrap(pairs["mirna"][kept], pairs["disease"][kept])
        samples = {
            run: bootstrap.resample(pair_shares(t, metric)[orders[run]][kept]) for run, t in tables.items()
        }
        for run, sample in samples.items():
            estimate = bootstrap.estimate(sample)
            rows[run][f"{metric}_low"], rows[run][f"{metric}_high"] = np.clip(
                [estimate.low, estimate.high], 0, 1
            )
        if metric == first.manifest.headline:
            paired = bootstrap, samples
    return paired


def _add_ranks(ranked: list[Run], rows: dict[Run, Row]) -> None:
    """Equal figures share a rank."""
    levels = grouped(ranked, lambda run: rows[run][run.manifest.headline])
    for rank, level in enumerate(levels, 1):
        for run in level:
            rows[run]["rank"] = rank


def _add_differences(
    name: str,
    reference: Run | None,
    ranked: list[Run],
    bootstrap: Bootstrap,
    samples: dict[Run, Resampled],
    rows: dict[Run, Row],
) -> None:
    if reference is None:
        return
    # The yardstick's runs under several presets are one and the same test.
    tests = grouped(ranked, lambda run: run.manifest.predictor == YARDSTICK or run)
    estimates = [bootstrap.estimate(samples[test[0]] - samples[reference]) for test in tests]
    itself = [reference in test or _both_yardsticks(test[0], reference) for test in tests]
    adjusted = holm(np.where(itself, np.nan, [estimate.p for estimate in estimates]))
    for test, estimate, p in zip(tests, estimates, adjusted, strict=True):
        found = {"": estimate.value, "_low": estimate.low, "_high": estimate.high, "_p": p}
        for run in test:
            rows[run] |= {name + part: value for part, value in found.items()}


def _both_yardsticks(one: Run, other: Run) -> bool:
    return one.manifest.predictor == other.manifest.predictor == YARDSTICK


def _best_of_sweeps(ranked: list[Run]) -> list[Run]:
    sweeps = grouped(ranked, lambda run: (run.manifest.predictor, run.manifest.tune))
    return [runs[0] for runs in sweeps if len({settings_text(settings(r.manifest)) for r in runs}) > 1]
