"""EASE and iALS against the regressions that define them."""

import copy

import numpy as np
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from mdabench.testing import sample_dataset, training
from mdabench_baselines import Ease, Ials


def test_ease_regresses_each_column_on_the_others():
    def fitted(a):
        others = [np.delete(a, j, axis=1) for j in range(a.shape[1])]
        models = [Ridge(3, fit_intercept=False).fit(x, y) for x, y in zip(others, a.T, strict=True)]
        return np.column_stack([model.predict(x) for model, x in zip(models, others, strict=True)])

    train = training(sample_dataset())
    a = train.associations
    assert_allclose(Ease(ridge=3).score(train), (fitted(a) + fitted(a.T).T) / 2, atol=1e-12)


def test_ials_alternates_weighted_regressions():
    def solved(a, other):
        return np.array([Ridge(2, fit_intercept=False).fit(other, y, 1 + 4 * y).coef_ for y in a])

    train = training(sample_dataset())
    v = copy.deepcopy(train.rng).normal(0, 0.1, (36, 3))
    for _ in range(2):
        u = solved(train.associations, v)
        v = solved(train.associations.T, u)
    assert_allclose(Ials(rank=3, ridge=2, iterations=2).score(train), u @ v.T, atol=1e-12)
