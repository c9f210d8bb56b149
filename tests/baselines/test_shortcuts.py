"""Leave-one-out shortcuts against true refits of every fold."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import training
from mdabench_baselines import RLSMDA, Popularity
from mdabench_lsgsp import LSGSP
from mdabench_lsgsp.shortcut import shortcut as lsgsp_shortcut

METHODS = [
    Popularity(),
    RLSMDA(),
    RLSMDA(eta=20.0, weight=0.3),
    LSGSP(),
    LSGSP(theta=0.2, mu=0.3, alpha=0.7, beta=0.5, gamma=0.1, delta=0.5, omega=0.9),
    LSGSP(mu=0.0),
    LSGSP(mu=1.0, beta=0.0),
]


def shortcut_of(predictor, full):
    """Also on data so small that LSGSP would rather refit."""
    return lsgsp_shortcut(predictor, full) if isinstance(predictor, LSGSP) else predictor.leave_one_out(full)


def check_every_fold(predictor, full):
    """Returns how many folds emptied a row, and how many a column."""
    shortcut = shortcut_of(predictor, full)
    seen = np.zeros(2, int)
    for row, column in np.argwhere(full.associations):
        train = full.without(row, column)
        fast, refit = shortcut(row, column), predictor.score(train)
        assert np.abs(fast - refit).max() <= 5e-5 * np.abs(refit).max()
        assert np.array_equal(fast == 0, refit == 0)
        ties = refit[:, column] == refit[row, column]
        twins = ties & (train.associations == train.associations[row]).all(axis=1)
        assert (fast[twins, column] == fast[row, column]).all()
        seen += (not train.associations[row].any(), not train.associations[:, column].any())
    return seen


@pytest.mark.parametrize("predictor", METHODS, ids=repr)
@pytest.mark.parametrize("mirna", ["functional", "misim2010"])
def test_equal_refits(random_dataset, predictor, mirna):
    seen = check_every_fold(predictor, training(random_dataset(40, 24, density=0.1), mirna))
    assert seen.all()


@settings(max_examples=25)
@given(
    predictor=st.sampled_from(METHODS),
    mirna=st.sampled_from(["functional", "misim2010"]),
    mirnas=st.integers(1, 16),
    diseases=st.integers(1, 16),
    seed=st.integers(0, 1000),
)
def test_equal_refits_on_tiny_data(random_dataset, predictor, mirna, mirnas, diseases, seed):
    check_every_fold(predictor, training(random_dataset(mirnas, diseases, seed), mirna))


@pytest.mark.parametrize("predictor", [RLSMDA(), LSGSP()], ids=repr)
def test_the_hidden_pair_ties_with_its_twins(random_dataset, dataset_of, predictor):
    """Hiding (0, 0) leaves miRNA 0 like miRNAs 1 to 3, and disease 0 like diseases 1 to 3."""
    pairs = random_dataset(40, 24).associations.copy()
    pairs[:4], pairs[:, :4] = pairs[-1], pairs[:, [-1]]
    pairs[:4, :4] = 0
    pairs[0, 0] = 1
    full = training(dataset_of(pairs, disease=np.eye(24)))
    for scores in (shortcut_of(predictor, full)(0, 0), predictor.score(full.without(0, 0))):
        assert scores[0, 0] != 0
        assert (scores[:4, :4] == scores[0, 0]).all()


@pytest.mark.parametrize("predictor", [Popularity(), RLSMDA(), LSGSP()], ids=repr)
def test_the_order_of_folds_does_not_matter(random_dataset, predictor):
    full = training(random_dataset(20, 14))
    shortcut, pairs = shortcut_of(predictor, full), np.argwhere(full.associations)
    forwards = [shortcut(*pair).copy() for pair in pairs]
    backwards = [shortcut(*pair).copy() for pair in pairs[::-1]]
    assert np.array_equal(forwards, backwards[::-1])


@pytest.mark.parametrize("predictor", [RLSMDA(), LSGSP()], ids=repr)
@pytest.mark.parametrize("preset", [("gip", "semantic"), ("functional", "gip")])
def test_none_where_a_whole_similarity_changes(random_dataset, predictor, preset):
    assert shortcut_of(predictor, training(random_dataset(8, 6), *preset)) is None


def test_lsgsp_refits_small_data(random_dataset):
    assert LSGSP().leave_one_out(training(random_dataset(40, 24))) is None
    assert LSGSP().leave_one_out(training(random_dataset(100, 60))) is not None


def test_fixed_similarities_that_are_not_symmetric(dataset_of):
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.random((12, 9)) < 0.3, rng.random((12, 12)) / 6, rng.random((9, 9)) / 6)
    full = training(dataset, "misim2010")
    check_every_fold(RLSMDA(), full)
    assert shortcut_of(LSGSP(), full) is None
