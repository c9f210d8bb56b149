"""mdabench: compare miRNA-disease association predictors fairly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdabench.core.arrays import Indices, Mask, Matrix, Scores, Side, Vector
from mdabench.core.dataset import Dataset, PairList, SideInformation
from mdabench.core.errors import InputError, MissingInformation, PluginError
from mdabench.core.hooks import hookimpl
from mdabench.core.interfaces import DatasetLoader, Predictor, Published, RowShortcut, Shortcut, Similarity
from mdabench.core.parameters import parameter
from mdabench.core.training import Training

if TYPE_CHECKING:
    from mdabench.workflows.compare import compare
    from mdabench.workflows.load import load_dataset
    from mdabench.workflows.predict import predict

__all__ = [
    "Dataset",
    "DatasetLoader",
    "Indices",
    "InputError",
    "Mask",
    "Matrix",
    "MissingInformation",
    "PairList",
    "PluginError",
    "Predictor",
    "Published",
    "RowShortcut",
    "Scores",
    "Shortcut",
    "Side",
    "SideInformation",
    "Similarity",
    "Training",
    "Vector",
    "compare",
    "hookimpl",
    "load_dataset",
    "parameter",
    "predict",
]

# Imported on first use: a worker that needs only the interfaces does not pay for pandas and Hydra.
_WORKFLOWS = {"compare": "compare", "load_dataset": "load", "predict": "predict"}


def __getattr__(name: str) -> Any:
    if name not in _WORKFLOWS:
        raise AttributeError(f"module 'mdabench' has no attribute '{name}'")
    return getattr(import_module(f"mdabench.workflows.{_WORKFLOWS[name]}"), name)
