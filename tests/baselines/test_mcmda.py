"""MCMDA follows a few singular vectors; its result must be that of a full SVD in every iteration."""

import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import training
from mdabench_baselines import MCMDA
from plain.mcmda import mcmda


def check(dataset, **options):
    scores, expected = MCMDA(**options).score(training(dataset)), mcmda(dataset.associations, **options)
    assert np.abs(scores - expected).max() <= 5e-4 * np.abs(expected).max()
    return scores, expected


def test_first_iteration_by_hand(dataset_of):
    # tau = 10 and |A| = 2, so Y starts at 4 x 1.5 A. Its singular value 12 drops to 2.
    scores = MCMDA(iterations=1).score(training(dataset_of(np.ones((2, 2)))))
    np.testing.assert_allclose(scores, np.ones((2, 2)), rtol=1e-6)


def test_converges_to_the_known_pairs(random_dataset):
    dataset = random_dataset(20, 16)
    scores, _ = check(dataset, threshold=0.2, iterations=5000)
    known = dataset.associations == 1
    assert np.sqrt(np.mean((scores[known] - 1) ** 2)) < 1.01e-4


@pytest.mark.parametrize("shape", [(1, 1), (1, 60), (60, 1), (3, 4), (14, 40), (70, 55), (55, 70)])
def test_any_shape(random_dataset, shape):
    check(random_dataset(*shape))


@pytest.mark.parametrize(("threshold", "least_rank"), [(2.0, 4), (1.0, 10), (0.05, 25)])
def test_the_rank_may_grow(random_dataset, threshold, least_rank):
    _, expected = check(random_dataset(90, 70), threshold=threshold)
    assert np.linalg.matrix_rank(expected, 1e-6) >= least_rank


@pytest.mark.parametrize(("iterations", "groups_reached"), [(40, 1), (150, 4), (400, 5)])
def test_separate_groups_join_late_and_are_zero_until_then(dataset_of, iterations, groups_reached):
    """Nothing in the first singular vector hints at them, and three have the same singular value."""
    sizes = [(30, 24), (4, 3), (4, 3), (4, 3), (1, 1)]
    pairs = scipy.linalg.block_diag(*map(np.ones, sizes), np.zeros((17, 20)))
    scores, expected = check(dataset_of(pairs), iterations=iterations)
    assert np.count_nonzero(scores) == sum(rows * columns for rows, columns in sizes[:groups_reached])
    assert np.array_equal(scores == 0, expected == 0)


@settings(max_examples=15)
@given(
    seed=st.integers(0, 1000),
    density=st.sampled_from([0.01, 0.05, 0.3]),
    threshold=st.floats(0.3, 8),
    step=st.floats(0.2, 1.9),
    iterations=st.integers(1, 200),
)
def test_any_parameters(random_dataset, seed, density, threshold, step, iterations):
    check(random_dataset(64, 52, seed, density), threshold=threshold, step=step, iterations=iterations)
