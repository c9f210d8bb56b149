"""One fit, with the predictor's side of the contract checked."""

import copy
from collections.abc import Container, Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from mdabench.core.arrays import Scores
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Predictor
from mdabench.core.training import Training
from mdabench.core.watch import watching


@contextmanager
def one_thread() -> Iterator[None]:
    """Matrices this small run best on one thread a process, and then round the same way in every process."""
    import scipy.linalg  # noqa: F401  # its BLAS must be loaded before it can be limited

    with threadpool_limits(1):
        yield


def load_thread_pools(libraries: Container[str]) -> None:
    """For fits in this process: scikit-learn's OpenMP must be loaded before `one_thread` can limit it."""
    if "sklearn" in libraries:
        import sklearn  # noqa: F401


def checked_scores(predictor: Predictor, train: Training) -> Scores:
    """Scores from a fresh copy of the predictor, so that nothing it stores outlives the fold."""
    with plugin_code(), watching():
        return checked(copy.deepcopy(predictor).score(train), train)


def checked(result: object, train: Training) -> Scores:
    """The result as a float matrix. It is never repaired: a wrong one fails the run."""
    scores = np.asarray(result)
    shape = (len(train.mirnas), len(train.diseases))
    if scores.dtype.kind not in "biuf" or np.ma.is_masked(result):
        kind = f"{scores.dtype} values" if scores.dtype.kind == "c" else type(result).__name__
        raise PluginError(f"returned {kind}, not a dense array of real numbers")
    if scores.shape != shape:
        raise PluginError(f"returned shape {scores.shape}, not {shape} (miRNAs x diseases)")
    for axis, names in zip(getattr(result, "axes", ()), (train.mirnas, train.diseases), strict=False):
        if list(axis) not in (list(names), list(range(len(names)))):
            raise PluginError(
                "returned a DataFrame that is not in the order of train.mirnas and train.diseases"
            )
    if not np.isfinite(scores).all():
        row, column = np.argwhere(~np.isfinite(scores))[0]
        value = "NaN" if np.isnan(scores[row, column]) else "infinity"
        raise PluginError(f"returned {value} for {train.mirnas[row]} and {train.diseases[column]}")
    return scores if scores.dtype.kind == "f" else scores.astype(np.float64)
