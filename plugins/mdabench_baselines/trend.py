"""The second yardstick, for dated pairs: what counting the recent links achieves."""

from dataclasses import dataclass

import numpy as np

from mdabench import MissingInformation, Predictor, Scores, Training, parameter
from mdabench.dates import first_reports, share_later


@dataclass
class Trend(Predictor):
    """It is popularity that forgets: a pair counts less the longer ago it was first reported."""

    half_life: float = parameter(0.3, "the share of newer pairs at which a pair counts half", above=0)

    dated_yardstick = True
    tuned_on = ("hmdd2",)  # in fact on the first 60% of HMDD v3.2, which holds it
    search_space = {"half_life": (0.1, 0.3, 1.0, 3.0)}

    def score(self, train: Training) -> Scores:
        first = first_reports(train.attribute("reports"))
        if first.empty:
            raise MissingInformation("trend needs dated pairs, but no training pair has a date.")
        times = first["time"].to_numpy()
        # A pair with no date is given the middle age.
        age = np.full(train.associations.shape, 0.5)
        age[first["row"], first["column"]] = share_later(times, times)
        weights = train.associations * 0.5 ** (age / self.half_life)
        return np.outer(weights.sum(axis=1) + 0.1, weights.sum(axis=0) + 0.1)
