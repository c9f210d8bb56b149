"""A comparison from start to end: configure, plan, finish the missing runs, rank them, write the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from mdabench.analysis.frame import OWN_COLUMNS, frame
from mdabench.analysis.labels import check_reference
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.config.request import Keywords, Request, request
from mdabench.config.specs import Configuration
from mdabench.core.arrays import digest
from mdabench.core.errors import InputError
from mdabench.core.watch import Reads, watching
from mdabench.results import load_results, measures_of, publish, republish
from mdabench.run.inputs import unread_features
from mdabench.run.job import Job
from mdabench.run.mirror import without_password
from mdabench.run.mlflow_process import MlflowProcess
from mdabench.run.originals import Originals, paths_in
from mdabench.run.outputs import REPORT
from mdabench.run.plan import plan
from mdabench.run.progress import tell
from mdabench.run.record import Command, Run, now
from mdabench.run.runner import Execution, finish
from mdabench.run.sources import code_of
from mdabench.run.store import Store
from mdabench.run.tracking import check_tags


@dataclass(frozen=True, eq=False)
class Comparison:
    board: Leaderboard
    report: Path
    mlflow: str | None = None
    """How to open the MLflow UI, or None if nothing was logged."""
    failures: Sequence[str] = ()


def compare(
    *overrides: str | Sequence[str],
    out: str | Path = "results",
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    keep_scores: bool = False,
    fold_timeout: float | None = None,
    tags: Mapping[str, object] | None = None,
    quiet: bool = False,
    **keywords: Unpack[Keywords],
) -> pd.DataFrame:
    """Do what `mdabench compare` does.

    Args:
        overrides: As on the command line, such as "dlrmc.beta=0.25,1".
        out: The folder for the runs, the report and MLflow's store.
        jobs: Worker processes; by default, one for each core.
        force: Repeat runs that are already stored.
        scheduler: The address of a Dask scheduler to send the folds to.
        keep_scores: Store every fit's whole score matrix, for `load_results`.
        fold_timeout: The seconds that one fold may take. A run that needs more fails.
        tags: Tags for the MLflow runs.
        quiet: Show no progress.
        keywords: `dataset`, `similarity`, `protocol` and `predictor` each take a name, a class, an object
            or a list of them, and `rank_by` one. `tune`, `experiment`, `seed` and `reference` are as in
            overrides.
            `data`, `mirna_features`, `disease_features`, `independent`, `plugins`, `config_dir` and
            `config_name` are as the flags, and `flags` holds any other, as in {"release": "later.csv"}.

    Returns:
        The leaderboard, with a row for each run. A failed run does not raise: its `status` says why.
    """
    how = Execution(
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        keep_scores=keep_scores,
        fold_timeout=fold_timeout,
        quiet=quiet,
    )
    comparison = run_comparison(request(*overrides, **keywords), out, how, tags=tags)
    for failure in comparison.failures:
        tell(failure)
    return frame(comparison.board)


def run_comparison(
    asked: Request,
    out: str | Path,
    how: Execution,
    *,
    tags: Mapping[str, object] | None = None,
    line: str = "",
    mlflow_process: MlflowProcess | None = None,
) -> Comparison:
    """Run a request, and write its results under `out`. `line` is the command as typed, if it was."""
    started, store, texts = now(), Store(out), {str(key): str(value) for key, value in (tags or {}).items()}
    check_tags(texts)
    with store.keeping_tracebacks():
        with watching() as reads:
            config = Configuration(asked)
            if taken := sorted(config.metrics.keys() & set(OWN_COLUMNS)):
                raise InputError(f"A metric cannot be named '{taken[0]}': the leaderboard has such a column.")
            jobs = plan(config.run_specs(), config.registry)
        if config.reference:
            check_reference([job.manifest for job in jobs], config.reference)
        own = {
            name: digest(code_of(metric).fingerprint, metric.stored_parameters())
            for name, metric in config.metrics.items()
            if metric.parameters() or type(metric) not in config.registry.bundled
        }
        originals = _originals(store, config, jobs, reads)
        REPORT.check(store.folder, originals.checksums)
        runs = finish(jobs, store, how)
    for remark in unread_features([job.spec for job in jobs], [run.manifest for run in runs]):
        tell(remark)
    board = Leaderboard(runs, measures_of(config.metrics, runs, store), config.rank_by, config.reference)
    _add_what_ran(originals, config, jobs, runs)
    command = Command(
        line=without_password(line or asked.as_line()),
        started=started,
        finished=now(),
        arguments=asked.overrides,
        runs=[run.manifest.fingerprint for run in runs],
        failed=[run.manifest for run in runs if run.ranks is None],
        rank_by=config.rank_by,
        reference=config.reference,
        metrics=[vars(board.measures[name]) for name in own],
        metric_code=own,
        tags=texts,
        request=asked.as_record(),
        folder=str(Path.cwd()),
        files=originals.save(),
        versions={name: version for run in runs for name, version in run.manifest.versions.items()},
    )
    mlflow = publish(store, board, command, mlflow_process)
    failures = [run.manifest.status for run in runs if run.ranks is None]
    failures += [measure.failure for measure in board.measures.values() if measure.failure]
    failures += [f"{path} was not loaded whole." for path in config.registry.broken_files]
    return Comparison(board, store.folder / "report.html", mlflow, failures)


def _originals(store: Store, config: Configuration, jobs: Sequence[Job], reads: Reads) -> Originals:
    """The files that are known before any fold runs. `reads` has what setting up and planning opened."""
    originals = Originals(store)
    for file in config.registry.files:
        originals.add_sources(file.sources)
    originals.add_given(config.catalog.own_files())
    plugins = {
        id(own): own for job in jobs for own in (job.spec.loader, job.spec.protocol, job.spec.predictor)
    }
    for plugin in plugins.values():
        originals.add_given([*paths_in(plugin.parameters().values()), *plugin.input_files()])
    # The other Python files belong to installed packages, which go by their versions.
    originals.add_opened({path: own for path, own in reads.files.items() if not path.endswith(".py")})
    return originals


def _add_what_ran(
    originals: Originals, config: Configuration, jobs: Sequence[Job], runs: Sequence[Run]
) -> None:
    """The files that only the fits have shown to be needed."""
    for file in config.registry.files:
        originals.add_sources(file.sources)
    for job, run in zip(jobs, runs, strict=True):
        used = (
            job.dependencies if run.ranks is None else originals.store.dependencies(run.manifest.fingerprint)
        )
        for name in used.similarities:
            code = job.inspector.code(job.spec.preset.similarities[name])
            originals.add_given(code.inputs)
        originals.add_opened(used.files)


def rebuild_report(out: str | Path, *, every_run: bool = False) -> Comparison:
    """The last command's outputs again, or those of every stored run, with no refit.

    If the folder has moved, or its MLflow store is broken, that store is made anew.
    """
    results = load_results(out, all=every_run)
    return Comparison(results.board, results.store.folder / "report.html", republish(results))
