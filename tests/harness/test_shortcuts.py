from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from helpers import run
from mdabench import Predictor


def solve(associations, similarity, start, steps):
    """Label propagation, whose fixed point does not depend on the start."""
    scores, walk = start, similarity / similarity.sum(axis=0)
    for _ in range(steps):
        scores = 0.9 * scores @ walk + 0.1 * associations
    return scores.round(9)


@dataclass
class Propagation(Predictor):
    shortcut: str = "none"
    steps: int = 400

    def score(self, train):
        return solve(train.associations, train.disease_similarity, train.associations, 400)

    def leave_one_out(self, full):
        everything = self.score(full)

        def warm(row, column):
            hidden = full.without(row, column).associations
            return solve(hidden, full.disease_similarity, everything, self.steps)

        def nudged(row, column):
            scores = self.score(full.without(row, column))
            scores[row, column] *= 1.5
            return scores

        return {"none": None, "one_fit": lambda *_: everything, "warm": warm, "nudged": nudged}[self.shortcut]


@dataclass
class TieBreaker(Predictor):
    margin: float = 1e-12

    def score(self, train):
        return np.ones(train.associations.shape)

    def leave_one_out(self, full):
        return lambda *_: 1 + self.margin * full.associations


def result(out, predictor):
    return run(out, "loocv.sample=20", predictor=predictor)[predictor.name]


@pytest.mark.parametrize(
    "cheat",
    [
        Propagation("one_fit"),
        Propagation("nudged"),
        Propagation("warm", steps=3),
        TieBreaker(),
        TieBreaker(2e-16),
    ],
    ids=str,
)
def test_a_shortcut_that_knows_the_hidden_pair_fails_the_run(tmp_path, cheat):
    failed = result(tmp_path, cheat)
    assert failed.ranks is None
    assert "shortcut disagrees" in failed.manifest.status


@dataclass
class LastBit(Predictor):
    """Whole-number scores with large ties. The shortcut's are off by one bit in the hidden pair's row."""

    direction: float = 0.0

    def score(self, train):
        return np.minimum(train.associations.sum(1)[:, None] * train.associations.sum(0), 40) + 1

    def leave_one_out(self, full):
        def rounded_otherwise(row, column):
            scores = self.score(full.without(row, column))
            scores[row] = np.nextafter(scores[row], scores[row] + self.direction * (row % 3 > 0))
            return scores

        return rounded_otherwise


@pytest.mark.parametrize("direction", [-1, 1])
def test_rounding_neither_fails_a_shortcut_nor_moves_its_ranks(tmp_path, direction):
    exact, rounded = (result(tmp_path, LastBit(own)) for own in (0, direction))
    assert rounded.manifest.status == "ok"
    assert (exact.ranks.tied > 0.05 * exact.ranks.candidates).any()
    pd.testing.assert_frame_equal(rounded.ranks, exact.ranks)


def test_a_warm_start_that_forgets_gives_the_refits_ranks(tmp_path):
    warm, plain = (result(tmp_path, Propagation(kind)).ranks for kind in ("warm", "none"))
    pd.testing.assert_frame_equal(warm, plain, atol=1e-6)
