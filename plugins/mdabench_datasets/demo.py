"""A simulated dataset, made by seeded code, so that everything can be tried offline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mdabench import (
    Attribute,
    Dataset,
    DatasetLoader,
    Indices,
    InputError,
    Matrix,
    PairList,
    SideInformation,
    Vector,
    parameter,
)

_BRANCHES = 5
_TWIGS = 3  # per branch
_FAMILY_SIZE = 4  # on average
_HAIRPIN_LENGTH = 60


@dataclass
class Demo(DatasetLoader):
    """Simulated pairs between invented miRNAs and diseases. Needs no download.

    Diseases hang on the twigs of a small tree. Each miRNA family favours one twig and, less
    strongly, the rest of its branch. On top of that, a few miRNAs and diseases are much studied.
    """

    mirnas: int = parameter(100, "rows of the matrix", at_least=4, at_most=7000)
    diseases: int = parameter(60, "columns of the matrix", at_least=4, at_most=7000)
    pairs: int = parameter(500, "known pairs", at_least=4)
    seed: int = parameter(0, "another seed simulates another dataset", at_least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        fewest, most = self.mirnas + self.diseases, self.mirnas * self.diseases // 2
        if not fewest <= self.pairs <= most:
            raise InputError(
                f"demo.pairs must be from {fewest} to {most} for {self.mirnas} miRNAs "
                f"and {self.diseases} diseases, not {self.pairs}."
            )

    def load(self) -> Dataset:
        families, twigs, propensity = self._world()
        associations = np.zeros(propensity.size)
        cells = self._discoveries(propensity)[: self.pairs]
        associations[cells] = 1
        mirnas, diseases = self._names()
        rng = np.random.default_rng([self.seed, 2])
        known = SideInformation(
            tree_numbers=dict(zip(diseases, _tree_numbers(twigs, rng), strict=True)),
            families={name: f"sim-family-{k + 1}" for name, k in zip(mirnas, families, strict=True)},
            sequences=dict(zip(mirnas, _sequences(families, rng), strict=True)),
        ).as_independent()
        return Dataset(
            associations.reshape(propensity.shape),
            mirnas,
            diseases,
            known,
            self.name,
            simulated=True,
            attributes={"reports": self._reports(cells, propensity)},
        )

    def later_release(self) -> PairList:
        """The pairs that would have been discovered next."""
        cells = self._discoveries(self._world()[2])[self.pairs : self.pairs + self.pairs // 2]
        return self._pair_list("simulated later release", cells)

    def evidence(self) -> Mapping[str, Callable[[], PairList]]:
        return {"later": self.later_release, "screen": self._screen}

    def _screen(self) -> PairList:
        """An independent study of the same world."""
        propensity = self._world()[2]
        noticed = propensity + np.random.default_rng([self.seed, 3]).gumbel(size=propensity.shape)
        return self._pair_list("simulated screen", np.argsort(-noticed, axis=None)[: self.pairs])

    def _world(self) -> tuple[Indices, Indices, Matrix]:
        """Each miRNA's family, each disease's twig, and the log-odds of each pair being reported."""
        rng = np.random.default_rng([self.seed, 0])
        family_count = max(2, self.mirnas // _FAMILY_SIZE)
        families = rng.integers(family_count, size=self.mirnas)
        twigs = rng.integers(_BRANCHES * _TWIGS, size=self.diseases)
        favourite = rng.choice(twigs, size=family_count)[families, None]
        affinity = 2.0 * (favourite // _TWIGS == twigs // _TWIGS) + 1.5 * (favourite == twigs)
        return families, twigs, _fame(self.mirnas, rng)[:, None] + _fame(self.diseases, rng) + affinity

    def _discoveries(self, propensity: Matrix) -> Indices:
        """All cells in the order of discovery. As in real data, every name starts with one pair."""
        noticed = propensity + np.random.default_rng([self.seed, 1]).gumbel(size=propensity.shape)
        first = (noticed == noticed.max(axis=0)) | (noticed == noticed.max(axis=1, keepdims=True))
        return np.lexsort((-noticed.ravel(), ~first.ravel()))

    def _reports(self, cells: Indices, propensity: Matrix) -> Attribute:
        """One report a pair, dated by a serial number. Each disease has a time of being in fashion."""
        import pandas as pd

        rng = np.random.default_rng([self.seed, 4])
        rows, columns = np.divmod(cells, self.diseases)
        fashion = rng.normal(size=self.diseases)
        lateness = fashion[columns] - 0.3 * propensity[rows, columns] + rng.normal(size=len(cells))
        reports = pd.DataFrame({"row": rows, "column": columns, "time": lateness.argsort().argsort() + 1})
        return Attribute(reports, "pair", "independent")

    def _names(self) -> tuple[list[str], list[str]]:
        return (
            [f"sim-mir-{i + 1}" for i in range(self.mirnas)],
            [f"Simulated Disease {j + 1}" for j in range(self.diseases)],
        )

    def _pair_list(self, name: str, cells: Indices) -> PairList:
        mirnas, diseases = self._names()
        return PairList(
            name, [(mirnas[cell // self.diseases], diseases[cell % self.diseases]) for cell in cells]
        )


def _fame(count: int, rng: np.random.Generator) -> Vector:
    """Log-weights that follow Zipf's law, in random order."""
    return rng.permutation(-np.log(np.arange(1.0, count + 1)))


def _tree_numbers(twigs: Indices, rng: np.random.Generator) -> list[list[str]]:
    """A leaf on its twig for each disease. As in MeSH, some also have a place on another twig."""
    others = np.where(rng.random(len(twigs)) < 0.2, rng.choice(twigs, size=len(twigs)), twigs)
    return [
        [f"S{twig // _TWIGS}.{twig % _TWIGS}.{leaf}" for twig in sorted(set(places))]
        for leaf, places in enumerate(zip(twigs, others, strict=True))
    ]


def _sequences(families: Indices, rng: np.random.Generator) -> list[str]:
    """Each family's random hairpin, with a fifth of the letters drawn afresh for each member."""
    letters = rng.integers(4, size=(families.max() + 1, _HAIRPIN_LENGTH))[families]
    letters = np.where(rng.random(letters.shape) < 0.2, rng.integers(4, size=letters.shape), letters)
    return ["".join(row) for row in np.array(list("ACGU"))[letters]]
