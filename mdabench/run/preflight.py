"""Before any work: refuses a preset that the data cannot serve, and a parameter that nothing reads."""

from collections.abc import Sequence
from contextlib import suppress

from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.plugins import Fold
from mdabench.core.spec import RunSpec
from mdabench.core.training import Training
from mdabench.run.fit import checked_scores
from mdabench.run.split import training_of


def preflight(runs: Sequence[tuple[RunSpec, Training, Fold]]) -> None:
    """Takes each run with all its pairs and a fold. Leaves the fixed similarities cached for the workers."""
    changed: set[str] = set()
    read: set[str] = set()
    trials = {(full, spec.label): (spec, fold) for spec, full, fold in reversed(runs)}
    for full in dict.fromkeys(full for full, _ in trials):
        (spec, fold), *_ = sharing = [trial for (own, _), trial in trials.items() if own is full]
        train, is_served = training_of(full.afresh(spec.seed), fold), True
        own = {name for name, plugin in spec.preset.similarities.items() if plugin.changed_parameters()}
        with suppress(PluginError):  # a broken similarity fails the runs that use it, and no others
            for name in own:  # here a similarity can refuse a parameter that this dataset leaves idle
                for side in spec.preset.similarities[name].sides:
                    train.has_similarity(name, side)
            is_served = all(train.has_similarity(train.preset_name(side), side) for side in SIDES)
            if is_served:
                _ = train.mirna_similarity, train.disease_similarity
        changed |= own
        read |= {name for name, _ in train.usage.similarities}
        for spec, _ in sharing:  # only a fit shows what a predictor asks for
            if not is_served or own - read:
                read |= _read_in_a_fit(spec, train, own)
    if unread := sorted(changed - read):
        raise InputError(f"The parameters of '{unread[0]}' have no effect: no run uses that similarity.")


def _read_in_a_fit(spec: RunSpec, train: Training, if_failed: set[str]) -> set[str]:
    try:
        checked_scores(spec.predictor, train)
    except MissingInformation:
        raise
    except (InputError, PluginError):
        return if_failed  # its own run will fail and say why
    return {name for name, _ in train.usage.similarities}
