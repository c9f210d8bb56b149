"""A plugin on a dataset, and the altered copies of that dataset which checks compare it on."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mdabench.core.arrays import Indices, Matrix, Side
from mdabench.core.dataset import Dataset
from mdabench.core.interfaces import Predictor, Similarity
from mdabench.core.training import Context, Preset, Training
from mdabench.evaluation.fit import checked_scores, one_thread
from mdabench.evaluation.protocols import Fold, Kfold

Output = list[Matrix]
"""A predictor's scores, or a similarity's matrix for each of its sides."""


@dataclass(frozen=True, eq=False)
class Trial:
    plugin: Predictor | Similarity
    dataset: Dataset
    similarities: Mapping[str, Similarity]
    preset: Preset
    seed: int = 0

    @cached_property
    def context(self) -> Context:
        # A copy, so that compiled code which writes to a matrix leaves the dataset as it was.
        return Context.of(copy.deepcopy(self.dataset), self.similarities, self.preset)

    @cached_property
    def folds(self) -> Sequence[Fold]:
        return Kfold().split(self.dataset, self.seed).folds

    def training(self, hidden: Fold | None = None) -> Training:
        full = Training(self.dataset.associations, self.context, self.seed)
        return full if hidden is None else full.without(hidden.rows, hidden.columns)

    def run(self, train: Training) -> Output:
        with one_thread():
            if isinstance(self.plugin, Predictor):
                return [checked_scores(self.plugin, train)]
            for side in self.plugin.sides:  # a fixed similarity would be answered from the cache
                self.context.cache.pop((self.plugin.name, side), None)
            return [train.similarity(self.plugin.name, side) for side in self.plugin.sides]

    def fit(self, hidden: Fold | None = None) -> Output:
        return self.run(self.training(hidden))

    def fixed_similarities(self) -> dict[Any, Matrix]:
        """Those computed so far, by (name, side). Some take long, so altered trials reuse them."""
        return {key: value for key, value in self.context.cache.items() if len(key) == 2}

    def rearranged(
        self, rows: Indices, columns: Indices, names: tuple[Sequence[str], Sequence[str]] | None = None
    ) -> "Trial":
        """These rows and columns with their side information, under their own names or the given ones."""
        old, known = self.dataset, self.dataset.side_information
        own = [old.mirnas[i] for i in rows], [old.diseases[j] for j in columns]
        mirnas, diseases = names or own

        def cut(matrix: Matrix, side: Side) -> Matrix:
            kept = rows if side == "mirna" else columns
            return np.asarray(matrix)[np.ix_(kept, kept)]

        side_information = replace(
            known,
            mirna_matrices={name: cut(matrix, "mirna") for name, matrix in known.mirna_matrices.items()},
            disease_matrices={
                name: cut(matrix, "disease") for name, matrix in known.disease_matrices.items()
            },
            tree_numbers=_renamed(known.tree_numbers, own[1], diseases),
            families=_renamed(known.families, own[0], mirnas),
            sequences=_renamed(known.sequences, own[0], mirnas),
        )
        associations = old.associations[np.ix_(rows, columns)]
        trial = replace(self, dataset=Dataset(associations, mirnas, diseases, side_information, old.name))
        for (name, side), matrix in self.fixed_similarities().items():
            trial.context.cache[name, side] = kept = cut(matrix, side)
            kept.setflags(write=False)
        return trial

    def cropped(self, mirnas: int, diseases: int) -> "Trial":
        """At most this many miRNAs and diseases: those with the most pairs."""
        pairs = self.dataset.associations
        rows, columns = (np.argsort(-pairs.sum(axis=axis), kind="stable") for axis in (1, 0))
        return self.rearranged(np.sort(rows[:mirnas]), np.sort(columns[:diseases]))

    def sparsest_lines(self) -> tuple[Indices, Indices, Fold]:
        """The 5% of the rows and of the columns with the fewest pairs, and the fold that empties them."""
        pairs, rng = self.dataset.associations, np.random.default_rng(self.seed)
        rows, columns = (
            np.lexsort((rng.random(len(degrees)), degrees))[: -(-len(degrees) // 20)]
            for degrees in (pairs.sum(axis=1), pairs.sum(axis=0))
        )
        i, j = np.nonzero(pairs)
        inside = np.isin(i, rows) | np.isin(j, columns)
        return rows, columns, Fold(i[inside], j[inside])


def agree(first: Output, second: Output) -> bool:
    """Equal but for rounding."""
    return all(np.allclose(a, b, rtol=1e-7, atol=1e-7 * a.std()) for a, b in zip(first, second, strict=True))


def _renamed(values: Mapping[str, Any], old: Sequence[str], new: Sequence[str]) -> dict[str, Any]:
    return {to: values[name] for name, to in zip(old, new, strict=True) if name in values}
