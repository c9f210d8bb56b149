"""LSGSP, and the steps that related methods share with it."""

from mdabench import hookimpl
from mdabench_lsgsp.lsgsp import LSGSP
from mdabench_lsgsp.steps import (
    disease_network,
    global_similarity,
    mirna_network,
    projection,
    shared_mirnas,
    weighted_network,
)

__all__ = [
    "LSGSP",
    "disease_network",
    "global_similarity",
    "mirna_network",
    "projection",
    "shared_mirnas",
    "weighted_network",
]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [LSGSP]
