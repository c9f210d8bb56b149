"""One fit, with the predictor's side of the contract checked."""

import copy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import mdabench
from mdabench.core.arrays import Scores
from mdabench.core.errors import InputError, PluginError
from mdabench.core.interfaces import Predictor
from mdabench.core.training import Training


@contextmanager
def one_thread() -> Iterator[None]:
    """Matrices this small run best on one thread a process, and then round the same way in every process."""
    import scipy.linalg  # noqa: F401  # its BLAS must be loaded before it can be limited

    with threadpool_limits(1):
        yield


def checked_scores(predictor: Predictor, train: Training) -> Scores:
    """Scores from a fresh copy of the predictor, so that nothing it stores outlives the fold."""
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


def describe_failure(error: BaseException) -> str:
    """One line for a plugin's exception, with the place in the plugin that it came from."""
    message = " ".join(str(error).split())
    if isinstance(error, PluginError | InputError):
        return message
    if (isinstance(error, ValueError) and "read-only" in message) or "'mappingproxy' object" in message:
        message = f"it wrote to its input, which is read-only; copy it first ({message})"
    harness = Path(mdabench.__file__).parent
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(harness)]
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    place = f" [in {own[-1].name}(), line {own[-1].lineno}]" if own else ""
    return f"{type(error).__name__}: {message}{place}"
