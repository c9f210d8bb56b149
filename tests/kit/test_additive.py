import numpy as np
import pytest

from mdabench.checks.additive import interaction_share, more_than_additive
from mdabench.checks.leaks import Inconclusive
from mdabench.checks.sample import default_preset
from mdabench.checks.trial import Trial
from mdabench.testing import sample_dataset
from mdabench_baselines import RLSMDA, Popularity

RNG = np.random.default_rng(0)
SUMS, NOISE = RNG.normal(size=(12, 1)) + RNG.normal(size=9), RNG.normal(size=(12, 9))
CELLS = RNG.random((12, 9)) < 0.7


@pytest.mark.parametrize("scores", [SUMS, np.exp(SUMS), 1 / (1 + np.exp(-SUMS)), np.ones((12, 9))])
def test_scores_that_rank_as_a_sum_have_none(scores):
    assert interaction_share(np.where(CELLS, scores, 7), CELLS) < 1e-9


def test_it_is_what_a_regression_on_rows_and_columns_leaves():
    rows, columns = np.nonzero(CELLS)
    design, values = np.hstack([np.eye(12)[rows], np.eye(9)[columns]]), (SUMS + NOISE)[CELLS]
    residuals = values - design @ np.linalg.lstsq(design, values)[0]
    assert interaction_share(SUMS + NOISE, CELLS) == pytest.approx(residuals.var() / values.var())


def test_the_audit_notes_a_method_that_gives_every_disease_one_ranking():
    with pytest.raises(Inconclusive, match="same ranking"):
        more_than_additive(Trial(Popularity(), sample_dataset(), default_preset()))
    said = more_than_additive(Trial(RLSMDA(), sample_dataset(), default_preset()))
    assert 5 < float(said.partition("%")[0]) < 95
