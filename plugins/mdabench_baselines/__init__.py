"""The yardstick, two classic methods that later papers compare with, and two from recommender systems."""

from mdabench import hookimpl
from mdabench_baselines.ease import Ease
from mdabench_baselines.ials import Ials
from mdabench_baselines.mcmda import MCMDA
from mdabench_baselines.popularity import Popularity
from mdabench_baselines.rlsmda import RLSMDA

__all__ = ["MCMDA", "RLSMDA", "Ease", "Ials", "Popularity"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Popularity, MCMDA, RLSMDA, Ease, Ials]
