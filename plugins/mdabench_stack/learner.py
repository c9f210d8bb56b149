"""What `stack` and `classifier` share: inner folds to learn from, and scoring in blocks."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np

from mdabench import InputError, Mask, Matrix, Predictor, Scores, Side, Training, Vector, parameter
from mdabench.algebra import degree_product
from mdabench_stack.cold import cold_order, place_below
from mdabench_stack.features import PairFeatures
from mdabench_stack.neighbours import Neighbours, fixed_neighbours

Model: TypeAlias = Callable[[Matrix], Vector]
"""Cells x features -> the log-odds that each cell is a hidden pair."""
Fixed: TypeAlias = Mapping[Side, Mapping[str, Neighbours]]

MAX_NAMES = 5000
MIN_EXAMPLES = 5
BLOCK = 250_000


@dataclass
class PairLearner(Predictor):
    """Learns to tell hidden training pairs from unknown pairs, by their features."""

    inner_folds: int = parameter(10, "parts of the training pairs, hidden in turn", at_least=2, at_most=100)
    negatives: float = parameter(7.0, "unknown pairs drawn for each hidden pair", above=0)

    degree_power: ClassVar[float] = 0.0
    """Unknown pairs are drawn in proportion to (miRNA degree x disease degree) to this power."""

    def fit(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        """Learn from standardised features."""
        raise NotImplementedError

    def score(self, train: Training) -> Scores:
        links = train.associations
        if max(links.shape) > MAX_NAMES:
            raise InputError(
                f"{self.name} takes up to {MAX_NAMES:,} miRNAs and as many diseases, but the data has "
                f"{links.shape[0]:,} and {links.shape[1]:,}. Use fewer, or another predictor."
            )
        fixed: Fixed = {side: fixed_neighbours(train, side) for side in ("mirna", "disease")}
        features, hidden = self.examples(train, fixed)
        if min(hidden.sum(), (~hidden).sum()) < MIN_EXAMPLES:
            train.warn("too few pairs to learn from: ranked by degrees")
            return np.asarray(np.log(degree_product(links)))

        standardise = _standardiser(features)
        with warnings.catch_warnings(record=True) as caught:
            model = self.fit(standardise(features), hidden, int(train.rng.integers(2**31)))
        for warning in caught:
            if not issubclass(warning.category, FutureWarning | DeprecationWarning):  # not about this fit
                train.warn(f"fitting gave a {warning.category.__name__}")

        pairs, scores = PairFeatures(train, fixed), np.zeros(links.shape)
        cells = np.flatnonzero(_warm(links))
        for block in np.split(cells, range(BLOCK, len(cells), BLOCK)):
            scores.flat[block] = model(standardise(pairs.table(*np.divmod(block, links.shape[1]))))
        # Take back out what the draw of unknown pairs put into the odds.
        scores.flat[cells] += np.log(self._chances(links, links == 0).flat[cells])

        _score_empty(scores.T, links.T, fixed["mirna"], train.rng)
        _score_empty(scores, links, fixed["disease"], train.rng)
        return scores

    def examples(self, train: Training, fixed: Fixed) -> tuple[Matrix, Mask]:
        """The features of hidden and of unknown pairs, and which are the hidden ones.

        A pair is hidden before its features are computed, just as a test pair is. Cells of a row
        or column that this leaves empty are no examples: there, emptiness would be the answer.
        """
        known = train.associations > 0
        rows, columns = np.nonzero(known)
        tables, labels = [], [np.zeros(0, bool)]
        for part in np.array_split(train.rng.permutation(len(rows)), self.inner_folds):
            inner = train.without(rows[part], columns[part])
            drawn = train.rng.random(known.shape) < self._chances(inner.associations, ~known)
            chosen = np.where(known, inner.associations == 0, drawn) & _warm(inner.associations)
            if chosen.any():
                tables.append(PairFeatures(inner, fixed).table(*np.nonzero(chosen)))
                labels.append(known[chosen])
        return np.concatenate(tables or [np.zeros((0, 0))]), np.concatenate(labels)

    def _chances(self, links: Matrix, unknown: Mask) -> Matrix:
        """Each unknown cell's chance of being drawn in an inner fold."""
        weight = np.outer(
            links.sum(axis=1) ** self.degree_power, links.sum(axis=0) ** self.degree_power
        ) * _warm(links)
        wanted = self.negatives * (~unknown).sum() / self.inner_folds
        chances: Matrix = np.minimum(weight * wanted / max(weight[unknown].sum(), 1), 1)
        return chances


def _warm(links: Matrix) -> Mask:
    """The cells whose miRNA and disease both have a pair."""
    return np.outer(links.any(axis=1), links.any(axis=0))


def _standardiser(seen: Matrix) -> Callable[[Matrix], Matrix]:
    """To mean 0 and variance 1, within the range seen: no model then has to extrapolate."""
    low, high, mean = seen.min(axis=0), seen.max(axis=0), seen.mean(axis=0)
    spread = np.maximum(seen.std(axis=0), 1e-4)
    return lambda features: (np.clip(features, low, high) - mean) / spread


def _score_empty(
    scores: Scores, links: Matrix, fixed: Mapping[str, Neighbours], rng: np.random.Generator
) -> None:
    """Fill in the scores of the empty columns."""
    degree = links.sum(axis=0)
    if not degree.all():
        least_linked = _warm(links) & (links == 0) & (degree == degree[degree > 0].min())
        scores[:, degree == 0] = place_below(cold_order(links, fixed, rng), scores[least_linked])
