"""Which checks apply to which kind of plugin, and how their outcomes are told."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from unittest import SkipTest

from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, MissingInformation
from mdabench.core.interfaces import DatasetLoader, Predictor, Similarity
from mdabench.core.registry import load_registry
from mdabench.core.training import Preset
from mdabench.evaluation.audit.fresh import NewProcess
from mdabench.evaluation.audit.leaks import Doubt
from mdabench.evaluation.audit.trial import Trial
from mdabench.evaluation.fit import describe_failure
from mdabench.testing import datasets, fits, predictors, similarities
from mdabench.testing.sample import sample_dataset


@dataclass(frozen=True)
class Check:
    """Call it. It raises `AssertionError` with the cause, or `unittest.SkipTest` with the reason."""

    plugin: str
    name: str
    function: Callable[[], str | None]

    @classmethod
    def of(cls, plugin: str, function: Callable[[Any], str | None], argument: object) -> "Check":
        return cls(plugin, function.__name__, partial(function, argument))

    def __call__(self) -> str | None:
        try:
            return self.function()
        except (SkipTest, Doubt):
            raise
        except MissingInformation as error:
            raise SkipTest(describe_failure(error)) from error
        except (Exception, SystemExit) as error:
            raise AssertionError(describe_failure(error)) from error

    def __str__(self) -> str:
        return f"{self.plugin}-{self.name}"


def checks(plugin: Any, dataset: Dataset | None = None, *, preset: Preset | None = None) -> list[Check]:
    """The contract checks for a plugin: a class, or an instance with the parameters to test.

    A predictor or similarity is fitted on `dataset`, by default `sample_dataset()`.
    """
    if inspect.isclass(plugin):
        plugin = plugin()
    if isinstance(plugin, DatasetLoader):
        load = cache(partial(datasets.load, plugin))
        functions = datasets.loads, datasets.repeatable, datasets.side_information_fits
        return [Check(plugin.name, f.__name__, partial(f, plugin, load)) for f in functions]
    if not isinstance(plugin, Predictor | Similarity):
        raise InputError(f"{type(plugin).__name__} must subclass Predictor, Similarity or DatasetLoader.")
    available = load_registry().default_similarities()
    if isinstance(plugin, Similarity):
        available[plugin.name] = plugin
    return trial_checks(NewProcess(Trial(plugin, dataset or sample_dataset(), available, preset or Preset())))


def trial_checks(process: NewProcess) -> list[Check]:
    trial = process.trial
    on_trial = partial(Check.of, trial.plugin.name, argument=trial)
    own: list[Callable[[Trial], str | None]]
    if isinstance(trial.plugin, Predictor):
        own = [predictors.renumbering, predictors.shortcut_equals_refit, predictors.search_space_in_range]
    else:
        own = [similarities.renumbering, similarities.shortcut_equals_refit, similarities.is_a_similarity]
    return [
        on_trial(fits.shape_and_finite),
        Check.of(trial.plugin.name, fits.pickles, process),
        Check.of(trial.plugin.name, fits.keeps_no_state, process),
        *map(on_trial, [fits.repeatable, fits.inputs_untouched, fits.empty_lines, fits.other_shapes, *own]),
    ]
