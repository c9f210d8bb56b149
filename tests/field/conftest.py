import numpy as np
import pytest

from helpers import training
from mdabench import Dataset, SideInformation


def random_similarity(rng, size):
    """Symmetric and free of ties, with some zeros and one node that resembles no other."""
    upper = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.8), 1)
    upper[1] = upper[:, 1] = 0
    return upper + upper.T + np.eye(size)


@pytest.fixture
def make_dataset():
    def make(n=14, m=11, *, pairs=None, order=slice(None), extras=True):
        """Random data whose last row and column are empty. `order` renumbers the miRNAs."""
        rng = np.random.default_rng(3)
        known = (rng.random((n, m)) < 0.35).astype(float)
        known[-1] = known[:, -1] = 0
        mirna = {name: random_similarity(rng, n)[order][:, order] for name in ("misim2010", "sequence")}
        disease = {name: random_similarity(rng, m) for name in ("semantic", "disease_function")}
        families = {f"m{i}": f"f{i % 2}" for i in range(2, 7)}
        if not extras:
            del mirna["sequence"], disease["disease_function"]
            families = {}
        return Dataset(
            (known if pairs is None else pairs)[order],
            np.array([f"m{i}" for i in range(n)])[order],
            [f"d{j}" for j in range(m)],
            SideInformation(mirna, disease, families=families, leaky=["misim2010"]),
        )

    return make


@pytest.fixture
def make_train(make_dataset):
    return lambda *shape, **options: training(make_dataset(*shape, **options), "misim2010", leaky=True)


@pytest.fixture
def train(make_train):
    return make_train()


@pytest.fixture
def integrated(train):
    """A, and both similarities with GIP in the row and column of node 1, which they do not cover."""
    sides = []
    for given, side in (train.mirna_similarity, "mirna"), (train.disease_similarity, "disease"):
        filled, gip = given.copy(), train.similarity("gip", side)
        filled[1], filled[:, 1] = gip[1], gip[:, 1]
        sides.append(filled)
    return train.associations, *sides
