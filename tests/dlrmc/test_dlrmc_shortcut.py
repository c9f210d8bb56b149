"""The leave-one-out shortcut against decompositions from scratch, the paper's solver and true refits."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import training
from mdabench import Fold, load_dataset
from mdabench.ranks import shares
from mdabench.run.ranking import Ranker
from mdabench.run.shortcut import check_shortcut
from mdabench_datasets.demo import Demo
from mdabench_dlrmc import DLRMC
from mdabench_dlrmc.cross import Cross, Resolvents, Update
from mdabench_dlrmc.shortcut import shortcut
from plain.dlrmc import dlrmc as plain_dlrmc


def capped(Z):
    U, values, Vt = np.linalg.svd(Z, full_matrices=False)
    return U * np.minimum(values, 1) @ Vt


def some_pairs(full, count):
    return np.random.default_rng(0).permutation(np.argwhere(full.associations))[:count].tolist()


@pytest.fixture(scope="module")
def demo():
    return Demo().load()


@pytest.mark.parametrize("shape", [(30, 20), (20, 30)])
def test_an_update_equals_a_new_svd(shape):
    rng, cross = np.random.default_rng(0), Cross(3, 7)
    Z, change, further = 0.2 * rng.normal(size=shape) + 0.5, np.zeros(shape), 1e-4 * rng.normal(size=shape)
    change[3], change[:, 7] = 0.1 * rng.normal(size=shape[1]), 0.1 * rng.normal(size=shape[0])
    U, values, Vt = np.linalg.svd(Z)
    update = Update(Resolvents(U, values, Vt.T, spacing=0.8), cross, cross.of(change))

    dY = capped(Z + change) - capped(Z)
    left, right = update.factors()
    assert left.T @ right == pytest.approx(change - dY, abs=1e-4)
    assert update.on_cross() == pytest.approx(cross.of(dY), abs=1e-4)
    response = cross.of(capped(Z + change + further) - capped(Z + change))
    assert update.response(further) == pytest.approx(response, abs=0.01 * np.abs(response).max())


@pytest.mark.parametrize(
    ("mirna", "settings"),
    [
        ("functional", {}),
        ("functional", {"beta": 2, "lambda_mirna": 0.05, "lambda_disease": 0.1}),
        ("hamming", {"beta": 0.5, "alpha": 1}),
        ("sequence", {"beta": 1, "lambda_mirna": 0.01, "lambda_disease": 0}),
    ],
    ids=str,
)
def test_its_estimates_equal_the_papers_solver(demo, mirna, settings):
    full = training(demo, mirna)
    fast = shortcut(DLRMC(**settings), full)
    row, column = next(pair for pair in some_pairs(full, 20) if fast.if_decided(*pair) is not None)
    train = full.without(row, column)
    expected = plain_dlrmc(train.associations, train.mirna_similarity, train.disease_similarity, **settings)
    errors = (fast(row, column) - expected) / expected.std()
    assert np.abs(errors).max() < 0.05
    assert np.sqrt(np.mean(errors**2)) < 0.002
    assert abs(errors[row, column]) < 0.005


def test_a_pair_that_scores_zero_is_refitted(demo):
    full = training(demo)
    last_pairs = np.argwhere(full.associations * (full.associations.sum(axis=1) == 1)[:, None])
    fast = shortcut(DLRMC(beta=1), full)
    assert len(last_pairs)
    for row, column in last_pairs:
        assert not fast(row, column)[row].any()
        assert np.array_equal(fast(row, column), DLRMC(beta=1).score(full.without(row, column)))


@pytest.mark.parametrize(
    ("mirna", "disease", "settings"),
    [
        ("gip", "semantic", {}),
        ("functional", "hamming", {}),
        ("functional", "semantic", {"beta": 2, "lambda_mirna": 100, "lambda_disease": 10000}),
        ("functional", "semantic", {"alpha": 0.1}),
        ("functional", "semantic", {"beta": 1e5}),
        ("functional", "semantic", {"tolerance": 0.001}),
        ("functional", "semantic", {"max_iterations": 4}),
    ],
    ids=str,
)
def test_it_declines_what_it_cannot_estimate(demo, mirna, disease, settings):
    assert shortcut(DLRMC(**settings), training(demo, mirna, disease)) is None


@pytest.mark.parametrize(
    "settings",
    [{"tolerance": 0.2}, {"beta": 0.01, "lambda_mirna": 0, "lambda_disease": 0}, {"lambda_mirna": 0}],
    ids=str,
)
def test_it_passes_the_check_where_refits_are_rough_or_zero(demo, settings):
    method, full = DLRMC(**settings), training(demo)
    check_shortcut(method, shortcut(method, full), full, np.random.default_rng(0))


def test_only_large_data_gets_it(demo):
    assert DLRMC().leave_one_out(training(demo)) is None
    method, full = DLRMC(), training(Demo(mirnas=200, diseases=210, pairs=2000).load())
    check_shortcut(method, method.leave_one_out(full), full, np.random.default_rng(0))


def test_a_pair_that_ties_with_many_rivals_is_refitted(demo):
    pairs = demo.associations.copy()
    pairs[:10] = pairs[pairs.sum(axis=1).argmax()]
    column = np.argmax(pairs.sum(axis=0) * (pairs[0] == 0))
    pairs[0, column] = 1  # once this pair is hidden, its miRNA is one of ten that are alike
    fast = shortcut(DLRMC(), training(replace(demo, associations=pairs)))
    assert fast.if_decided(0, column) is None
    assert any(fast.if_decided(0, other) is not None for other in np.flatnonzero(pairs[1]))


def test_on_hmdd2_it_decides_most_folds_and_does_not_favour_the_hidden_pair(real_data):
    dataset = load_dataset("hmdd2")
    full, ranker = training(dataset), Ranker.of(dataset)
    fast, gains, errors = DLRMC().leave_one_out(full), [], []
    for row, column in some_pairs(full, 12):
        if (estimate := fast.if_decided(row, column)) is not None:
            refit = DLRMC(tolerance=0.001).score(full.without(row, column))
            ranks = [ranker.rank(X, Fold(np.array([row]), np.array([column]))) for X in (estimate, refit)]
            gains.append(shares(ranks[0], "global") - shares(ranks[1], "global"))
            errors.append(abs(estimate - refit)[row, column] / refit.std())
    assert len(gains) >= 9
    assert -5e-4 < np.mean(gains) <= 0
    assert max(errors) < 0.005
