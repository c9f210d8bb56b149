"""Combines the results of several output folders into a new one."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mdabench.analysis.measure import Measure
from mdabench.comparison import Comparison
from mdabench.core.arrays import digest
from mdabench.core.errors import InputError
from mdabench.results import Results, load_results, publish
from mdabench.run.record import Command, Run, now, request_key
from mdabench.run.store import Store

Sources = Mapping[str, Results]
"""By a short name for each folder."""


def merge(folders: Sequence[Path], out: Path, *, every_run: bool = False, line: str = "") -> Comparison:
    """Copy the runs of these folders to `out`, and rank them together. Nothing is fitted.

    Args:
        folders: Output folders.
        out: A new or empty folder.
        every_run: Take every stored run, not only each folder's last command's.
        line: The command as typed.
    """
    started, store = now(), Store(out)
    store.check_empty()
    if len({folder.resolve() for folder in folders}) < max(len(folders), 2):
        raise InputError("merge takes two or more different folders.")
    sources = {
        name: load_results(own, all=every_run) for name, own in zip(_names(folders), folders, strict=True)
    }
    labels, chosen = _labels(sources), dict[object, tuple[Store, Run]]()
    for source in sources.values():
        for run in source.runs:  # the same result twice is one row, and a failure gives way to a success
            label = labels.get(run.manifest.fingerprint, run.manifest.predictor)
            key = run.manifest.format_version, request_key(replace(run.manifest, predictor=label))
            if key not in chosen or chosen[key][1].ranks is None:
                chosen[key] = source.store, run
                labels[run.manifest.fingerprint] = label
    runs = [run for _, run in chosen.values()]
    metrics, metric_code = _own_metrics(sources)
    rank_by, reference = (_shared(sources, name) for name in ("rank_by", "reference"))
    command = Command(
        line=line,
        started=started,
        finished=now(),
        runs=[run.manifest.fingerprint for run in runs],
        failed=[run.manifest for run in runs if run.ranks is None],
        labels=labels,
        rank_by=None if rank_by in _apart(sources) else rank_by,
        reference=reference if reference in labels.values() else None,
        metrics=metrics,
        metric_code=metric_code,
    )
    store.create()
    for source_store, run in chosen.values():
        if run.ranks is not None:
            name = run.manifest.fingerprint
            shutil.copytree(source_store.run_folder(name), store.run_folder(name), dirs_exist_ok=True)
    board = Results.of(store, command).board
    return Comparison(board, store.folder / "report.html", publish(store, board, command))


def _names(folders: Sequence[Path]) -> list[str]:
    """The shortest endings of the paths that tell them apart."""
    paths = [folder.resolve().parts for folder in folders]
    endings = (["/".join(parts[-size:]) for parts in paths] for size in range(1, max(map(len, paths)) + 1))
    return next(names for names in endings if len(set(names)) == len(names))


def _labels(sources: Sources) -> dict[str, str]:
    """Fingerprint -> "NAME (FOLDER)", where a name stands for different code or gave different results."""
    code: dict[str, set[str]] = defaultdict(set)
    results: dict[tuple[str, str], set[str]] = defaultdict(set)
    methods = [(name, run) for name, own in sources.items() for run in own.runs if run.manifest.is_method]
    for _, run in methods:
        manifest = run.manifest
        code[manifest.predictor].add(manifest.code)
        if run.ranks is not None:
            results[manifest.predictor, request_key(manifest)].add(
                digest(run.ranks[["below", "tied"]].to_numpy(), manifest.inputs)
            )
    unlike = {name for name, found in code.items() if len(found) > 1}
    unlike |= {name for (name, _), found in results.items() if len(found) > 1}
    holders = {name: {folder for folder, run in methods if run.manifest.predictor == name} for name in unlike}
    return {
        run.manifest.fingerprint: f"{run.manifest.predictor} ({folder})"
        for folder, run in reversed(methods)
        if len(holders.get(run.manifest.predictor, ())) > 1
    }


def _stored_metrics(source: Results) -> dict[str, tuple[str, dict[str, Any]]]:
    """Name -> the fingerprint of its code, and its values."""
    return {
        stored["name"]: (command.metric_code.get(stored["name"], command.id), stored)
        for command in source.commands
        for stored in command.metrics
    }


def _apart(sources: Sources) -> set[str]:
    """The names that stand for different metrics. A bundled one at its defaults is stored by no command."""
    stored = [_stored_metrics(source) for source in sources.values()]
    codes = {
        name: {
            own[name][0] if name in own else "bundled"
            for own, source in zip(stored, sources.values(), strict=True)
            if name in source.board.measures
        }
        for name in set().union(*stored)
    }
    return {name for name, found in codes.items() if len(found) > 1}


def _own_metrics(sources: Sources) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The stored values of users' metrics. Two different metrics of one name get a column each."""
    metrics: dict[str, Measure] = {}
    codes, apart = {}, _apart(sources)
    for number, (folder, source) in enumerate(sources.items(), 1):
        for name, (code, stored) in _stored_metrics(source).items():
            own = Measure(**stored)
            if name in apart:
                own = replace(own, name=f"{name}_{number}", title=f"{own.title} ({folder})")
            metrics[own.name], codes[own.name] = own.after(metrics.get(own.name, own)), code
    return [vars(own) for own in metrics.values()], codes


def _shared(sources: Sources, name: str) -> str | None:
    """The setting of that name, if all the folders' last commands agree on it."""
    values: set[str | None] = {getattr(source.command, name, None) for source in sources.values()}
    return values.pop() if len(values) == 1 else None
