"""Before any work: refuses what the data cannot serve or memory cannot hold, and a parameter that is idle."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mdabench.core.arrays import SIDES, Matrix, Side
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.plugins import Fold
from mdabench.core.spec import RunSpec
from mdabench.core.training import Similarity, Training
from mdabench.core.watch import watching
from mdabench.folds import training_of
from mdabench.run.clocks import time_limit
from mdabench.run.fit import checked_scores
from mdabench.run.memory import Memory


def preflight(
    runs: Sequence[tuple[RunSpec, Training, Fold]], workers: int = 1, fold_timeout: float | None = None
) -> None:
    """Takes each run with all its pairs and a fold. Leaves the fixed similarities cached for the workers."""
    changed: set[str] = set()
    read: set[str] = set()
    trials = {(full, spec.label): (spec, fold) for spec, full, fold in reversed(runs)}
    for full in dict.fromkeys(full for full, _ in trials):
        (spec, fold), *_ = sharing = [trial for (own, _), trial in trials.items() if own is full]
        memory = Memory(spec.dataset.shape, workers)
        if refusal := memory.refusal(spec.label):
            raise refusal
        if not spec.preset.similarities:  # the yardstick's
            continue
        is_tight = memory.refusal(spec.label, max(memory.shape)) is not None
        own = changed_similarities(spec)
        train = training_of(full.afresh(spec.seed), fold)
        is_served = not is_tight and _is_served(train, spec, own)
        changed |= own
        read |= {name for name, _ in train.usage.similarities}
        for spec, _ in sharing:  # only a fit shows what a predictor asks for
            if not is_served or own - read:
                trial = training_of(_guarded(spec, memory), fold) if is_tight else train
                read |= _read_in_a_fit(spec, trial, own, fold_timeout)
    refuse_unread(changed, read)


def changed_similarities(spec: RunSpec) -> set[str]:
    """The names of those whose parameters the user set."""
    return {name for name, plugin in spec.preset.similarities.items() if plugin.changed_parameters()}


def refuse_unread(changed: set[str], read: set[str]) -> None:
    if unread := sorted(changed - read):
        raise InputError(f"The parameters of '{unread[0]}' have no effect: no run uses that similarity.")


def _is_served(train: Training, spec: RunSpec, changed: set[str]) -> bool:
    # A broken similarity fails the runs that use it, and no others.
    with suppress(PluginError), watching():
        for name in changed:  # here a similarity can refuse a parameter that this dataset leaves idle
            for side in spec.preset.similarities[name].sides:
                train.has_similarity(name, side)
        if not all(train.has_similarity(train.preset_name(side), side) for side in SIDES):
            return False
        _ = train.mirna_similarity, train.disease_similarity
    return True


def _read_in_a_fit(spec: RunSpec, train: Training, if_failed: set[str], seconds: float | None) -> set[str]:
    try:
        with time_limit(seconds, ends_process=False):
            checked_scores(spec.predictor, train)
    except (MissingInformation, _TooLarge):
        raise
    except (InputError, PluginError):
        return if_failed  # its own run will fail and say why
    return {name for name, _ in train.usage.similarities}


class _TooLarge(InputError):
    pass


@dataclass
class _Guard(Similarity):
    """Stands in for a similarity, and refuses a side that is too large before anything is allocated."""

    similarity: Similarity
    memory: Memory
    label: str

    def compute(self, train: Training, side: Side) -> Matrix:
        if refusal := self.memory.refusal(self.label, len(train.names(side))):
            raise _TooLarge(*refusal.args)
        return self.similarity.compute(train, side)


def _guarded(spec: RunSpec, memory: Memory) -> Training:
    guards = {name: _Guard(own, memory, spec.label) for name, own in spec.preset.similarities.items()}
    for guard in guards.values():
        vars(guard).update(sides=guard.similarity.sides, uses_associations=guard.similarity.uses_associations)
    return Training.of(spec.dataset, replace(spec.preset, similarities=guards), spec.seed)
