"""How many of a list's first candidates are confirmed, beside popularity and chance."""

from dataclasses import dataclass

import numpy as np

from mdabench.core.arrays import Mask, Vector


@dataclass(frozen=True)
class Hits:
    """The fields are columns of candidates_hits.csv."""

    top: int
    hits: float
    popularity_hits: float
    chance_hits: float
    confirmed: int
    candidates: int

    @classmethod
    def of(cls, scores: Vector, popularity: Vector, confirmed: Mask, top: int) -> "Hits":
        """The three arrays have a value for each candidate."""
        return cls(
            top=top,
            hits=expected_hits(scores, confirmed, top),
            popularity_hits=expected_hits(popularity, confirmed, top),
            chance_hits=top * float(confirmed.mean()),
            confirmed=int(confirmed.sum()),
            candidates=len(confirmed),
        )

    @property
    def shown(self) -> list[str]:
        """The predictor's hits, popularity's and chance's."""
        return [f"{round(count, 1):g}" for count in (self.hits, self.popularity_hits, self.chance_hits)]


def expected_hits(scores: Vector, confirmed: Mask, top: int) -> float:
    """Hits among the `top` highest scores, averaged over every order of those that tie at the cut."""
    cut = np.partition(scores, -top)[-top]
    above = scores > cut
    return float(confirmed[above].sum() + (top - above.sum()) * confirmed[scores == cut].mean())
