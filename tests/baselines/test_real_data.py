"""On HMDD v2.0, against AUCs from independent float64 implementations."""

import numpy as np
import pytest

from helpers import training
from mdabench.ranks import rank_share
from mdabench.run.split import split_of
from mdabench_baselines import MCMDA, RLSMDA, Popularity
from mdabench_lsgsp import LSGSP
from mdabench_protocols import Kfold, Loocv
from plain.lsgsp import lsgsp
from plain.mcmda import mcmda


def global_and_local_auc(dataset, protocol, scores_of):
    split = split_of(protocol, dataset, 0)
    ranker = split.ranker
    ranks = np.concatenate([ranker.rank(scores_of(fold), fold, 0) for fold in split.folds])
    counts = [[ranks[scope + name] for name in ("below", "tied", "candidates")] for scope in ("", "local_")]
    return [rank_share(*three).mean() for three in counts]


@pytest.mark.parametrize(
    ("predictor", "mirna", "expected"),
    [
        (Popularity(), "functional", [0.9193, 0.8353]),
        (RLSMDA(), "functional", [0.8706, 0.8298]),
        (RLSMDA(), "misim2010", [0.8653, 0.8175]),
    ],
)
def test_whole_loocv(hmdd2, predictor, mirna, expected):
    shortcut = predictor.leave_one_out(training(hmdd2, mirna, leaky=True))
    found = global_and_local_auc(hmdd2, Loocv(), lambda fold: shortcut(fold.rows[0], fold.columns[0]))
    assert found == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("predictor", "expected"),
    [(MCMDA(), [0.884, 0.817]), (RLSMDA(), [0.851, 0.810]), (LSGSP(), [0.872, 0.833])],
)
def test_five_fold(hmdd2, predictor, expected):
    full = training(hmdd2)
    found = global_and_local_auc(
        hmdd2, Kfold(), lambda fold: predictor.score(full.without(fold.rows, fold.columns))
    )
    assert found == pytest.approx(expected, abs=0.007)


@pytest.mark.parametrize("mirna", ["functional", "misim2010"])
def test_lsgsp_shortcut_where_most_degrees_are_only_rescaled(hmdd2, mirna):
    full = training(hmdd2, mirna, leaky=True)
    shortcut = LSGSP().leave_one_out(full)
    for row, column in np.argwhere(hmdd2.associations)[::600]:
        train = full.without(row, column)
        expected = lsgsp(train.associations, train.mirna_similarity, train.disease_similarity)
        np.testing.assert_allclose(shortcut(row, column), expected, rtol=1e-3)


def test_mcmda_equals_its_transcription(hmdd2):
    # With this threshold the rank grows within a few of the slow, plain iterations.
    options = {"threshold": 1.0, "iterations": 40}
    expected = mcmda(hmdd2.associations, **options)
    assert np.linalg.matrix_rank(expected, 1e-6) > 1
    np.testing.assert_allclose(MCMDA(**options).score(training(hmdd2)), expected, atol=5e-4)
