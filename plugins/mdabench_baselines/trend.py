"""The second yardstick, for dated pairs: what counting the recent links achieves."""

from dataclasses import dataclass

import numpy as np

from mdabench import Predictor, Scores, Training, parameter
from mdabench.dates import first_reports, has_dates, recency_weights


@dataclass
class Trend(Predictor):
    """It is popularity in which a pair counts less the longer ago it was first reported."""

    half_life: float = parameter(0.3, "the share of newer pairs at which a pair counts half", above=0)

    dated_yardstick = True
    tuned_until = {"hmdd3_full": 25_805_931}  # the first 60% of its pairs
    search_space = {"half_life": (0.1, 0.3, 1.0, 3.0)}

    def score(self, train: Training) -> Scores:
        # A pair with no date is given the middle age.
        weights = train.associations * 0.5 ** (0.5 / self.half_life)
        if has_dates(train):
            first = first_reports(train.attribute("reports"))
            times = first["time"].to_numpy()
            weights[first["row"], first["column"]] = recency_weights(times, times, self.half_life)
        else:
            train.warn("no training pair has a date, so all count alike, as in popularity")
        return np.outer(weights.sum(axis=1) + 0.1, weights.sum(axis=0) + 0.1)
