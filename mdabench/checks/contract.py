"""Which checks apply to which kind of plugin, and how their outcomes are told."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from unittest import SkipTest

from mdabench.checks import datasets, fits, metrics, predictors, protocols, similarities
from mdabench.checks.fresh import NewProcess
from mdabench.checks.sample import default_preset, sample_dataset
from mdabench.checks.trial import Trial
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.parameters import Option
from mdabench.core.plugins import DatasetLoader, Metric, Predictor, Protocol
from mdabench.core.training import Similarity

_OF_FITS = [fits.repeatable, fits.inputs_untouched, fits.empty_lines, fits.other_shapes]
_OF_PREDICTORS = [predictors.renumbering, predictors.shortcut_equals_refit, predictors.search_space_in_range]
_OF_SIMILARITIES = [
    similarities.renumbering,
    similarities.shortcut_equals_refit,
    similarities.is_a_similarity,
]
_OF_DATASETS = [datasets.loads, datasets.repeatable, datasets.side_information_fits]
_OF_PROTOCOLS = [
    protocols.splits,
    protocols.repeatable,
    protocols.cold_side_is_hidden,
    protocols.series_names_parameters,
]
_OF_METRICS = [
    metrics.gives_a_number,
    metrics.ignores_order_and_scale,
    metrics.prefers_better_ranks,
    metrics.is_the_mean_of_per_pair,
]


@dataclass(frozen=True)
class Check:
    """Call it. It raises `AssertionError` with the cause, or `unittest.SkipTest` with the reason."""

    plugin: str
    name: str
    function: Callable[[], str | None]

    def __call__(self) -> str | None:
        try:
            return self.function()
        except MissingInformation as error:
            raise SkipTest(" ".join(str(error).split())) from error
        except (InputError, PluginError) as error:
            raise AssertionError(" ".join(str(error).split())) from error

    def __str__(self) -> str:
        return f"{self.plugin}-{self.name}"


def bound(plugin: Option, functions: Iterable[Callable[..., str | None]], *arguments: object) -> list[Check]:
    return [Check(plugin.name, function.__name__, partial(function, *arguments)) for function in functions]


def checks(plugin: Any, dataset: Dataset | None = None) -> list[Check]:
    """The contract checks for a plugin of any kind.

    Args:
        plugin: A class, or an object with the parameters to test.
        dataset: What to try it on; by default, `sample_dataset()`.
    """
    plugin = plugin() if inspect.isclass(plugin) else plugin
    if isinstance(plugin, DatasetLoader):
        return bound(plugin, _OF_DATASETS, plugin, cache(partial(datasets.load, plugin)))
    dataset = dataset or sample_dataset()
    if isinstance(plugin, Protocol | Metric):
        return bound(plugin, _OF_PROTOCOLS if isinstance(plugin, Protocol) else _OF_METRICS, plugin, dataset)
    if not isinstance(plugin, Predictor | Similarity):
        raise InputError(
            f"{type(plugin).__name__} must subclass Predictor, Similarity, DatasetLoader, Protocol or Metric."
        )
    preset = default_preset()
    if isinstance(plugin, Similarity):
        preset = replace(preset, similarities={**preset.similarities, plugin.name: plugin})
    return trial_checks(NewProcess(Trial(plugin, dataset, preset)))


def trial_checks(process: NewProcess) -> list[Check]:
    trial, plugin = process.trial, process.trial.plugin
    return [
        *bound(plugin, [fits.shape_and_finite], trial),
        *bound(plugin, [fits.pickles, fits.keeps_no_state], process),
        *bound(
            plugin, _OF_FITS + (_OF_PREDICTORS if isinstance(plugin, Predictor) else _OF_SIMILARITIES), trial
        ),
    ]
