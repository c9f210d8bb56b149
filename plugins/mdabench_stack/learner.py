"""What `stack` and `classifier` share: examples to learn from, and scoring in blocks."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np

from mdabench import (
    SIDES,
    Fold,
    InputError,
    Mask,
    Matrix,
    Predictor,
    Scores,
    Side,
    Training,
    Vector,
    parameter,
)
from mdabench.algebra import degree_product, warm_cells
from mdabench.folds import training_of
from mdabench_stack.cold import score_empty
from mdabench_stack.features import PairFeatures
from mdabench_stack.inner_folds import learns_from_dates, period_folds, random_folds
from mdabench_stack.neighbours import Neighbours, fixed_neighbours

Model: TypeAlias = Callable[[Matrix], Vector]
"""Cells x features -> the log-odds that each cell is a hidden pair."""
Fixed: TypeAlias = Mapping[Side, Neighbours]

MAX_NAMES = 10_000
"""Of those with pairs, on each side. Several square matrices of this size are held, and two are inverted."""
MIN_EXAMPLES = 5
BLOCK = 250_000


@dataclass
class PairLearner(Predictor):
    """Learns to tell hidden training pairs from unknown pairs, by their features."""

    inner_folds: int = parameter(
        10, "parts or periods of the training pairs, hidden in turn", at_least=2, at_most=100
    )
    negatives: float = parameter(4.0, "unknown pairs drawn for each hidden pair", above=0)

    degree_power: ClassVar[float] = 0.0
    """Unknown pairs are drawn in proportion to (miRNA degree x disease degree) to this power."""

    def fit(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        """Learn from standardised features."""
        raise NotImplementedError

    def score(self, train: Training) -> Scores:
        links = train.associations
        mirnas, diseases = (np.count_nonzero(links.any(axis=axis)) for axis in (1, 0))
        if max(mirnas, diseases) > MAX_NAMES:
            raise InputError(
                f"{self.name} takes up to {MAX_NAMES:,} miRNAs with pairs and as many diseases, but the data "
                f"has {mirnas:,} and {diseases:,}. Use fewer, or another predictor."
            )
        fixed = {side: fixed_neighbours(train, side) for side in SIDES}
        uses_dates = learns_from_dates(train)
        folds = (period_folds if uses_dates else random_folds)(train, self.inner_folds)
        features, hidden = self.examples(train, folds, fixed, uses_dates)
        if min(hidden.sum(), (~hidden).sum()) < MIN_EXAMPLES:
            train.warn("too few pairs to learn from: ranked by degrees")
            return np.asarray(np.log(degree_product(links)))

        standardise = _standardiser(features)
        with warnings.catch_warnings(record=True) as caught:
            model = self.fit(standardise(features), hidden, int(train.rng.integers(2**31)))
        for warning in caught:
            if not issubclass(warning.category, FutureWarning | DeprecationWarning):  # not about this fit
                train.warn(f"fitting gave a {warning.category.__name__}")

        pairs, scores = PairFeatures(train, fixed, uses_dates), np.zeros(links.shape)
        cells = np.flatnonzero(warm_cells(links))
        for block in np.split(cells, range(BLOCK, len(cells), BLOCK)):
            scores.flat[block] = model(standardise(pairs.table(*np.divmod(block, links.shape[1]))))
        # Take back out what the draw of unknown pairs put into the odds.
        usual_size = float(np.mean([len(fold.rows) for fold in folds]))
        scores.flat[cells] += np.log(self._chances(links, links == 0, usual_size).flat[cells])

        for side in SIDES:
            score_empty(scores, train, side, fixed[side])
        return scores

    def examples(
        self, train: Training, folds: Sequence[Fold], fixed: Fixed, uses_dates: bool
    ) -> tuple[Matrix, Mask]:
        """The features of hidden and of unknown pairs, and which are the hidden ones.

        A pair is hidden before its features are computed, just as a test pair is. Cells of a row
        or column that this leaves empty are no examples: there, emptiness would be the answer.
        """
        known, tables, labels = train.associations > 0, [], [np.zeros(0, bool)]
        for fold in folds:
            inner = training_of(train, fold)
            chances = self._chances(inner.associations, ~known, len(fold.rows))
            chosen = ~known & (train.rng.random(known.shape) < chances)
            chosen[fold.rows, fold.columns] = True
            chosen &= warm_cells(inner.associations)
            if chosen.any():
                tables.append(PairFeatures(inner, fixed, uses_dates).table(*np.nonzero(chosen)))
                labels.append(known[chosen])
        return np.concatenate(tables or [np.zeros((0, 0))]), np.concatenate(labels)

    def _chances(self, links: Matrix, unknown: Mask, hidden_pairs: float) -> Matrix:
        """Each unknown cell's chance of being drawn beside that many hidden pairs."""
        weight = np.outer(links.sum(axis=1) ** self.degree_power, links.sum(axis=0) ** self.degree_power)
        weight *= warm_cells(links)
        chances: Matrix = np.minimum(
            weight * self.negatives * hidden_pairs / max(weight[unknown].sum(), 1), 1
        )
        return chances


def _standardiser(seen: Matrix) -> Callable[[Matrix], Matrix]:
    """To mean 0 and variance 1, within the range seen: no model then has to extrapolate."""
    low, high, mean = seen.min(axis=0), seen.max(axis=0), seen.mean(axis=0)
    spread = np.maximum(seen.std(axis=0), 1e-4)
    return lambda features: (np.clip(features, low, high) - mean) / spread
