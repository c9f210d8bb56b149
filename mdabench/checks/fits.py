"""The checks that predictors and similarities share."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from unittest import SkipTest

from mdabench.checks.fresh import FOLD, NewProcess
from mdabench.checks.trial import Trial, agree
from mdabench.core.arrays import SIDES, digest
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.plugins import Predictor


def shape_and_finite(trial: Trial) -> None:
    trial.fit(trial.folds[0])


def pickles(process: NewProcess) -> None:
    process.trial.fit(process.trial.folds[0])  # a plugin that fails anywhere has another problem
    if process.first.failure:
        raise PluginError(f"it does not survive being pickled and sent to a worker: {process.first.failure}")


def keeps_no_state(process: NewProcess) -> None:
    """A fold fitted after another must come out as it does alone in a new process."""
    trial = process.trial
    try:
        trial.fit(trial.folds[0])
        later = trial.fit(trial.folds[FOLD])
    except (InputError, PluginError):
        if process.first.failure:
            raise
        later = None  # as when it holds a matrix of another size
    alone = process.output()
    if later and agree(alone, later):
        return
    again = process.fit().output
    if not (again and agree(alone, again)):
        raise PluginError(
            "the same fold and seed give different results in each new process. "
            "Draw random numbers from train.rng, and do not rely on the order of a set."
        )
    raise PluginError(
        "its results depend on the folds that it saw before: it keeps state, such as a kernel cached from "
        "an earlier fold in a global, a class attribute or an lru_cache. That fold held this one's "
        "hidden pairs. Cache only through train.derived."
    )


def repeatable(trial: Trial) -> None:
    if not agree(trial.fit(trial.folds[0]), trial.fit(trial.folds[0])):
        raise PluginError(
            "the same fold and seed give different results. Draw random numbers from train.rng."
        )


def inputs_untouched(trial: Trial) -> None:
    """The arrays are read-only, but compiled code can write to them."""
    trial = replace(trial)  # with inputs that no earlier fit has had
    train = trial.training(trial.folds[0])

    def fingerprints() -> dict[str, str]:
        found = {name: own.fingerprint for name, own in train._shared.attributes.items()}
        found["associations"] = digest(train.associations)
        for side in SIDES if isinstance(trial.plugin, Predictor) else ():
            with suppress(MissingInformation):
                found[f"{side} similarity"] = digest(getattr(train, f"{side}_similarity"))
        return found

    before = fingerprints()
    trial.run(train)
    if changed := sorted(name for name, _ in before.items() - fingerprints().items()):
        raise PluginError(f"it wrote to its input ({', '.join(changed)}). Work on a copy.")


def empty_lines(trial: Trial) -> None:
    with _when("a row and a column have no training pairs"):
        trial.fit(trial.sparsest_lines()[2])


def other_shapes(trial: Trial) -> None:
    """Tall, wide and square: on one shape alone, a mixed-up axis can go unnoticed."""
    size = min(*trial.dataset.shape, 40)
    if size < 8:
        raise SkipTest("the dataset is too small to crop")
    for shape in (size, size * 3 // 4), (size * 3 // 4, size), (size, size):
        with _when("there are {} miRNAs and {} diseases".format(*shape)):
            trial.cropped(*shape).fit()


@contextmanager
def _when(circumstance: str) -> Iterator[None]:
    try:
        yield
    except MissingInformation:
        raise
    except (InputError, PluginError) as error:
        raise PluginError(f"when {circumstance}: {error}") from error
