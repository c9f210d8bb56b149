from dataclasses import replace

import numpy as np
import pytest

from mdabench import Dataset, SideInformation
from mdabench_datasets import Hmdd2


def _sparse_similarity(size, rng):
    """Symmetric, with a unit diagonal, in separate groups; a third of the names resemble no other."""
    groups = np.where(rng.random(size) < 2 / 3, rng.integers(3, size=size), 3 + np.arange(size))
    upper = np.triu(rng.uniform(0.05, 0.6, (size, size)) * (groups[:, None] == groups), 1)
    upper *= rng.random((size, size)) < 0.6
    return upper + upper.T + np.eye(size)


def _random_dataset(mirnas, diseases, seed=0, density=0.15):
    rng = np.random.default_rng(seed)
    chance = density * np.outer(rng.exponential(size=mirnas), rng.exponential(size=diseases))
    associations = rng.random((mirnas, diseases)) < chance
    associations[0, 0] = associations[-1, -1] = True
    names = [f"m{i}" for i in range(mirnas)]
    known = SideInformation(
        mirna_matrices={"misim2010": _sparse_similarity(mirnas, rng)},
        disease_matrices={"semantic": _sparse_similarity(diseases, rng)},
        families={name: f"f{rng.integers(mirnas)}" for name in names},
    )
    return Dataset(associations, names, [f"d{j}" for j in range(diseases)], known)


@pytest.fixture(scope="session")
def random_dataset():
    """Makes long-tailed data, with empty rows and columns, repeated profiles and separate groups."""
    return _random_dataset


@pytest.fixture(scope="session")
def dataset_of():
    """Makes a dataset with these pairs, and these matrices in place of random ones."""

    def make(associations, mirna=None, disease=None):
        base = _random_dataset(*np.shape(associations))
        known = base.side_information
        if mirna is not None:
            known = replace(known, mirna_matrices={"misim2010": np.array(mirna)})
        if disease is not None:
            known = replace(known, disease_matrices={"semantic": np.array(disease)})
        return replace(base, associations=np.array(associations), side_information=known)

    return make


@pytest.fixture(scope="session")
def hmdd2(real_data):
    return Hmdd2().load()
