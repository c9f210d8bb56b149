"""Small seeded data for tests."""

import numpy as np

from mdabench.config.catalog import DEFAULT_PRESET
from mdabench.core.dataset import Dataset
from mdabench.core.registry import load_registry
from mdabench.core.side_information import SideInformation
from mdabench.core.training import Preset, Training


def sample_dataset(seed: int = 0) -> Dataset:
    """48 x 36 simulated cells in four groups, with long-tailed degrees, a tree, families and sequences."""
    rng = np.random.default_rng(seed)
    families, branches = rng.integers(4, size=48), rng.integers(4, size=36)
    fame = np.outer(rng.permutation(48) + 1, rng.permutation(36) + 1) ** -1.0
    noticed = np.log(fame) + 2 * (families[:, None] == branches) + rng.gumbel(size=fame.shape)
    known = noticed > np.quantile(noticed, 0.88)
    known |= (noticed == noticed.max(axis=0)) | (noticed == noticed.max(axis=1, keepdims=True))

    mirnas, diseases = [f"test-mir-{i + 1}" for i in range(48)], [f"Test Disease {j + 1}" for j in range(36)]
    letters = rng.choice(list("ACGU"), size=(4, 22))[families]
    letters = np.where(rng.random(letters.shape) < 0.3, rng.choice(list("ACGU"), size=letters.shape), letters)
    side_information = SideInformation(
        tree_numbers={name: [f"T{branches[j]}.{j % 3}.{j}"] for j, name in enumerate(diseases)},
        families={name: f"test-family-{k + 1}" for name, k in zip(mirnas, families, strict=True)},
        sequences=dict(zip(mirnas, map("".join, letters), strict=True)),
    )
    return Dataset(
        known.astype(float), mirnas, diseases, side_information.as_independent(), "sample", simulated=True
    )


def default_preset(mirna: str = "", disease: str = "") -> Preset:
    """Of the installed similarities at their defaults. A side that is not named has the default preset's."""
    similarities = {name: cls() for name, cls in load_registry().similarities.items()}
    return Preset(
        "test", mirna or DEFAULT_PRESET["mirna"], disease or DEFAULT_PRESET["disease"], similarities
    )


def training(dataset: Dataset, mirna: str = "", disease: str = "", seed: int = 0) -> Training:
    """All of a dataset's pairs as a plugin would see them, with these similarities or the default ones."""
    return Training.of(dataset, default_preset(mirna, disease), seed)
