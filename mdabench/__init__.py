"""mdabench: compare miRNA-disease association predictors fairly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdabench.core import watch as _watch  # noqa: F401  # now, so that it sees the imports of plugins
from mdabench.core.arrays import SIDES, Indices, Mask, Matrix, Scores, Side, Vector
from mdabench.core.attribute import Attribute, Deferred
from mdabench.core.dataset import Dataset, PairList, PublishedSplit, Superseded
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.hooks import hookimpl
from mdabench.core.parameters import parameter
from mdabench.core.plugins import (
    DatasetLoader,
    Fold,
    Metric,
    Predictor,
    Protocol,
    Published,
    SeriesAxis,
    Shortcut,
)
from mdabench.core.side_information import SideInformation, matrix_name
from mdabench.core.training import RowShortcut, Similarity, Training

if TYPE_CHECKING:
    from mdabench.candidates.predict import predict
    from mdabench.comparison import compare
    from mdabench.config.specs import load_dataset
    from mdabench.results import load_results

__all__ = [
    "SIDES",
    "Attribute",
    "Dataset",
    "DatasetLoader",
    "Deferred",
    "Fold",
    "Indices",
    "InputError",
    "Mask",
    "Matrix",
    "Metric",
    "MissingInformation",
    "PairList",
    "PluginError",
    "Predictor",
    "Protocol",
    "Published",
    "PublishedSplit",
    "RowShortcut",
    "Scores",
    "SeriesAxis",
    "Shortcut",
    "Side",
    "SideInformation",
    "Similarity",
    "Superseded",
    "Training",
    "Vector",
    "compare",
    "hookimpl",
    "load_dataset",
    "load_results",
    "matrix_name",
    "parameter",
    "predict",
]

# Imported on first use: a worker that needs only the interfaces does not pay for pandas and Hydra.
_MODULES = {
    "compare": "comparison",
    "load_dataset": "config.specs",
    "load_results": "results",
    "predict": "candidates.predict",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'mdabench' has no attribute '{name}'")
    return getattr(import_module(f"mdabench.{_MODULES[name]}"), name)
