"""The yardsticks, two classic methods that later papers compare with, and two from recommender systems."""

from mdabench import hookimpl
from mdabench_baselines.ease import Ease
from mdabench_baselines.ials import Ials
from mdabench_baselines.mcmda import MCMDA
from mdabench_baselines.popularity import Popularity
from mdabench_baselines.rlsmda import RLSMDA
from mdabench_baselines.trend import Trend

__all__ = ["MCMDA", "RLSMDA", "Ease", "Ials", "Popularity", "Trend"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Popularity, Trend, MCMDA, RLSMDA, Ease, Ials]
