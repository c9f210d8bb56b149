"""What `stack` and `classifier` share: examples to learn from, and scoring in blocks."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, TypeAlias

import numpy as np

from mdabench import SIDES, InputError, Mask, Matrix, Predictor, Scores, Side, Training, Vector, parameter
from mdabench.algebra import degree_product
from mdabench_stack.cold import score_empty
from mdabench_stack.features import PairFeatures
from mdabench_stack.lessons import Lesson, dated_lessons, has_a_past, random_lessons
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
    _: KW_ONLY
    dates: bool = parameter(True, "where pairs are dated, learn from earlier periods and from recency")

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
        is_dated = self.dates and has_a_past(train)
        lessons = (dated_lessons if is_dated else random_lessons)(train, self.inner_folds)
        features, hidden, usual_size = self.examples(links > 0, lessons, fixed, is_dated, train.rng)
        if min(hidden.sum(), (~hidden).sum()) < MIN_EXAMPLES:
            train.warn("too few pairs to learn from: ranked by degrees")
            return np.asarray(np.log(degree_product(links)))

        standardise = _standardiser(features)
        with warnings.catch_warnings(record=True) as caught:
            model = self.fit(standardise(features), hidden, int(train.rng.integers(2**31)))
        for warning in caught:
            if not issubclass(warning.category, FutureWarning | DeprecationWarning):  # not about this fit
                train.warn(f"fitting gave a {warning.category.__name__}")

        pairs, scores = PairFeatures(train, fixed, is_dated), np.zeros(links.shape)
        cells = np.flatnonzero(_warm(links))
        for block in np.split(cells, range(BLOCK, len(cells), BLOCK)):
            scores.flat[block] = model(standardise(pairs.table(*np.divmod(block, links.shape[1]))))
        # Take back out what the draw of unknown pairs put into the odds.
        scores.flat[cells] += np.log(self._chances(links, links == 0, usual_size).flat[cells])

        for side in SIDES:
            score_empty(scores, train, side, fixed[side])
        return scores

    def examples(
        self, known: Mask, lessons: Iterable[Lesson], fixed: Fixed, is_dated: bool, rng: np.random.Generator
    ) -> tuple[Matrix, Mask, float]:
        """The features of hidden and of unknown pairs, which are the hidden ones, and a lesson's mean size.

        A pair is hidden before its features are computed, just as a test pair is. Cells of a row
        or column that this leaves empty are no examples: there, emptiness would be the answer.
        """
        tables, labels, sizes = [], [np.zeros(0, bool)], []
        for inner, rows, columns in lessons:
            chosen = ~known & (rng.random(known.shape) < self._chances(inner.associations, ~known, len(rows)))
            chosen[rows, columns] = True
            sizes.append(len(rows))
            chosen &= _warm(inner.associations)
            if chosen.any():
                tables.append(PairFeatures(inner, fixed, is_dated).table(*np.nonzero(chosen)))
                labels.append(known[chosen])
        return np.concatenate(tables or [np.zeros((0, 0))]), np.concatenate(labels), float(np.mean(sizes))

    def _chances(self, links: Matrix, unknown: Mask, hidden_pairs: float) -> Matrix:
        """Each unknown cell's chance of being drawn beside that many hidden pairs."""
        weight = np.outer(links.sum(axis=1) ** self.degree_power, links.sum(axis=0) ** self.degree_power)
        weight *= _warm(links)
        chances: Matrix = np.minimum(
            weight * self.negatives * hidden_pairs / max(weight[unknown].sum(), 1), 1
        )
        return chances


def _warm(links: Matrix) -> Mask:
    """The cells whose miRNA and disease both have a pair."""
    return np.outer(links.any(axis=1), links.any(axis=0))


def _standardiser(seen: Matrix) -> Callable[[Matrix], Matrix]:
    """To mean 0 and variance 1, within the range seen: no model then has to extrapolate."""
    low, high, mean = seen.min(axis=0), seen.max(axis=0), seen.mean(axis=0)
    spread = np.maximum(seen.std(axis=0), 1e-4)
    return lambda features: (np.clip(features, low, high) - mean) / spread
