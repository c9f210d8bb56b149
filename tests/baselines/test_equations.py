"""Each method against cases worked by hand, and against a plain transcription of its equations."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import training
from mdabench import InputError, MissingInformation
from mdabench_baselines import MCMDA, RLSMDA, Popularity
from mdabench_lsgsp import LSGSP
from mdabench_lsgsp.steps import shared_mirnas
from plain.lsgsp import lsgsp
from plain.rlsmda import rlsmda

SHAPES = [(1, 1), (1, 5), (5, 1), (3, 4), (30, 18), (18, 30)]
OTHER_LSGSP = {"theta": 0.2, "mu": 0.3, "alpha": 0.6, "beta": 0.4, "gamma": 0.2, "delta": 0.7, "omega": 0.8}


def assert_close(scores, expected):
    np.testing.assert_allclose(scores, expected, rtol=1e-6, atol=1e-10)


def inputs(train):
    return train.associations, train.mirna_similarity, train.disease_similarity


def test_popularity_by_hand(dataset_of):
    train = training(dataset_of([[1, 1, 0], [1, 0, 0], [0, 0, 0], [1, 0, 0]]))
    assert Popularity().score(train).tolist() == [[12, 6, 3], [8, 4, 2], [4, 2, 1], [8, 4, 2]]


def test_rlsmda_by_hand(dataset_of):
    # Sm (Sm + I)^-1 = [[7, 2], [2, 7]] / 15, and the identity among diseases gives 1/2.
    train = training(dataset_of([[1, 0], [0, 0]], [[1, 0.5], [0.5, 1]], np.eye(2)), "misim2010")
    assert_close(RLSMDA().score(train), [[0.9 * 7 / 15 + 0.1 / 2, 0], [0.9 * 2 / 15, 0]])


def test_shared_mirnas_by_hand():
    pairs = np.array([[1.0, 1, 0], [1, 0, 0]])
    assert_close(shared_mirnas(pairs), [[1 / 2, 1 / 3, 0], [1 / 3, 1 / 2, 0], [0, 0, 0]])


def test_lsgsp_by_hand(dataset_of):
    # Gm = [[3, 1], [1, 3]] / 4 and Gd = I. So Wd = A, and Wm[1, 0] = 1/4, which Equation 9 scales to 1.
    train = training(dataset_of([[1, 0], [0, 0]], np.ones((2, 2)), np.eye(2)), "misim2010")
    scores = LSGSP(beta=0.5, delta=1, omega=0.2).score(train)
    assert_close(scores, [[0.2 + 0.8 * 3 / 4, 0], [0.2 + 0.8 / 4, 0]])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("preset", [("functional", "semantic"), ("misim2010", "semantic"), ("gip", "gip")])
def test_equal_their_transcriptions(random_dataset, shape, preset):
    train = training(random_dataset(*shape), *preset)
    for options in ({}, {"eta": 7.0, "weight": 0.25}):
        assert_close(RLSMDA(**options).score(train), rlsmda(*inputs(train), **options))
    family = train.similarity("family", "mirna")
    for options in ({}, OTHER_LSGSP):
        assert_close(LSGSP(**options).score(train), lsgsp(*inputs(train), family=family, **options))


def test_similarities_need_not_be_symmetric(dataset_of):
    rng = np.random.default_rng(0)
    dataset = dataset_of(rng.random((12, 9)) < 0.3, rng.random((12, 12)) / 6, rng.random((9, 9)) / 6)
    train = training(dataset, "misim2010")
    assert not np.allclose(train.mirna_similarity, train.mirna_similarity.T)
    assert not np.allclose(train.disease_similarity, train.disease_similarity.T)
    assert_close(RLSMDA().score(train), rlsmda(*inputs(train)))
    assert_close(LSGSP().score(train), lsgsp(*inputs(train)))


def test_lsgsp_needs_families_only_below_theta_1(random_dataset):
    dataset = random_dataset(12, 9)
    train = training(replace(dataset, side_information=replace(dataset.side_information, families={})))
    assert LSGSP().score(train).any()
    with pytest.raises(MissingInformation):
        LSGSP(theta=0.5).score(train)


@pytest.mark.parametrize("method", [MCMDA, RLSMDA, LSGSP])
def test_no_pairs_score_zero(dataset_of, method):
    assert method().score(training(dataset_of(np.zeros((4, 3))))).tolist() == [[0] * 3] * 4


@pytest.mark.parametrize("method", [MCMDA, RLSMDA, LSGSP])
@given(seed=st.integers(0, 1000))
def test_a_repeated_mirna_ties_and_an_empty_one_scores_zero(random_dataset, method, seed):
    dataset = random_dataset(24, 20, seed)
    pairs = dataset.associations.copy()
    pairs[7], pairs[3] = pairs[0], 0
    predictor = MCMDA(iterations=20) if method is MCMDA else method()
    scores = predictor.score(training(replace(dataset, associations=pairs)))
    assert np.array_equal(scores[7], scores[0])
    assert not scores[3].any()


@pytest.mark.parametrize(
    ("method", "options"), [(MCMDA, {"step": 2.0}), (RLSMDA, {"eta": 0.0}), (LSGSP, {"alpha": 1.0})]
)
def test_values_that_break_a_method_are_refused(method, options):
    with pytest.raises(InputError, match=next(iter(options))):
        method(**options)
