"""Which stored runs and checkpoints a command may take over."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from mdabench.core.errors import PluginError
from mdabench.core.spec import RunSpec
from mdabench.run.dependencies import Inspector
from mdabench.run.job import Job
from mdabench.run.progress import tell
from mdabench.run.record import Run
from mdabench.run.store import Damaged, Store

T = TypeVar("T")


def stored_runs(jobs: Sequence[Job], store: Store, keep_scores: bool, quiet: bool) -> dict[Job, Run]:
    """For each job that has one, the newest intact run that would read just the same again."""
    if not store.fingerprints():
        return {}
    with store.lock:  # a run that another command is saving would seem damaged
        stored = store.fingerprints()
        found = {job: _stored_run(job, store, stored, quiet) for job in jobs if not store.is_forced(job.key)}
        return {
            job: run
            for job, run in found.items()
            if run and (not keep_scores or store.has_scores(run.manifest.fingerprint))
        }


def _stored_run(job: Job, store: Store, stored: Sequence[str], quiet: bool) -> Run | None:
    own = [fingerprint for fingerprint in stored if fingerprint.startswith(job.key)]
    runs = still_holding(own, store.load, job.spec, job.inspector, store, quiet)
    return max(runs, key=lambda run: run.manifest.finished, default=None)


def still_holding(
    fingerprints: Sequence[str],
    load: Callable[[str], T],
    spec: RunSpec,
    inspector: Inspector,
    store: Store,
    quiet: bool,
) -> list[T]:
    """Those of these stored results that are intact and would read just the same again. Hold the lock."""
    results, obstacles = [], []
    for fingerprint in fingerprints:
        try:
            dependencies = store.dependencies(fingerprint)
            obstacles += dependencies.obstacles
            if inspector.still_hold(dependencies, spec):
                results.append(load(fingerprint))
        except Damaged as error:
            tell(f"{error.finding} The run of {spec.label} is made again.")
            store.set_aside(fingerprint)
    if obstacles and not results and not quiet:
        tell(f"{spec.label} runs again: {obstacles[0]}.")
    return results


def resume(job: Job, store: Store) -> None:
    """Give the job those of its finished folds that would read just the same again."""
    for batch, dependencies in store.checkpoints(job.key):
        lacks_scores = job.keeps_scores and batch.ranks is not None and not batch.kept
        if not lacks_scores and job.inspector.still_hold(dependencies, job.spec):
            with suppress(PluginError):  # a file changed even now: these folds are run again
                job.add(batch, dependencies)
