"""The yardstick, and the two classic methods that later papers compare with."""

from mdabench import hookimpl
from mdabench_baselines.mcmda import MCMDA
from mdabench_baselines.popularity import Popularity
from mdabench_baselines.rlsmda import RLSMDA

__all__ = ["MCMDA", "RLSMDA", "Popularity"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Popularity, MCMDA, RLSMDA]
