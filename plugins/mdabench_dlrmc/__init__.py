"""DLRMC: dual Laplacian regularised matrix completion."""

from mdabench import hookimpl
from mdabench_dlrmc.model import DLRMC


@hookimpl
def mdabench_predictors() -> list[type]:
    return [DLRMC]
