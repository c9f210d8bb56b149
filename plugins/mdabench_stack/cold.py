"""Scores for a miRNA or disease that has no training pairs.

Every entity of most benchmarks has a pair, so an empty row gives away that one is hidden there. Nothing is
therefore learned about how high the empty rows belong, only about the order among their cells.
"""

from collections.abc import Iterator

import numpy as np
import scipy

from mdabench import Mask, Matrix, Scores, Side, Training, Vector
from mdabench.algebra import divide
from mdabench.ranks import shares_among
from mdabench_stack.neighbours import Neighbours
from mdabench_stack.prominence import prominence
from mdabench_stack.regression import logistic_regression

PROMINENCE_WEIGHT = 1.5
"""Above 1, since a prominent entity is likelier to be studied and then also gets more pairs."""
_MAX_UNKNOWN = 50_000
_QUANTILES = 1001


def score_empty(scores: Scores, train: Training, side: Side, fixed: Neighbours) -> None:
    """Fill in the log-odds of that side's entities with no pairs."""
    links, scores = train.profiles(side).T, scores.T if side == "mirna" else scores
    degree = links.sum(axis=0)
    if degree.all():
        return
    order = partner_order(links, fixed, train.rng)
    # Where most names have no pair, they come from a catalogue, and most will never be studied.
    # Elsewhere each is listed because it has a pair, so being well known says nothing more.
    if np.median(degree) == 0:
        order += PROMINENCE_WEIGHT * prominence(train, side, fixed)[degree == 0]
    least_linked = links.any(axis=1, keepdims=True) & (links == 0) & (degree == degree[degree > 0].min())
    scores[:, degree == 0] = place_below(order, scores[least_linked])


def partner_order(links: Matrix, fixed: Neighbours, rng: np.random.Generator) -> Matrix:
    """Partners x empty entities: higher where a pair is more likely. `links` is partners x entities.

    A logistic regression learns from the other entities, each treated as if its own pairs were erased.
    """
    degree = links.sum(axis=0)
    is_empty = degree == 0
    linked = links[:, ~is_empty]
    if not fixed or linked.all():
        return np.repeat(np.log(links.sum(axis=1, keepdims=True) + 0.5), is_empty.sum(), axis=1)

    examples = (linked > 0) | (rng.random(linked.shape) * (linked == 0).sum() < _MAX_UNKNOWN)
    # Own degree is known only in training. It is there so that no other feature stands in for it.
    own_degree = np.log(degree[~is_empty])[np.nonzero(examples)[1]]
    seen = [feature[examples] for feature in _erased_features(links, fixed, ~is_empty)]
    model = logistic_regression(1.0, solver="newton-cholesky")
    weights = model.fit(np.transpose([*seen, own_degree]), linked[examples]).coef_[0]
    order = np.zeros((len(links), is_empty.sum()))
    for weight, feature in zip(weights[:-1], _erased_features(links, fixed, is_empty), strict=True):
        order += weight * feature
    return order


def _erased_features(links: Matrix, fixed: Neighbours, entities: Mask) -> Iterator[Matrix]:
    """Each is partners x these entities, and does not use an entity's own pairs."""
    degree, sparse = links.sum(axis=0), scipy.sparse.csr_array(links, dtype=np.float32)
    partner_degree = links.sum(axis=1, keepdims=True) - links[:, entities]
    usual = (partner_degree + 0.5) / (links.sum() - degree[entities] + 1)  # the partner's share of all pairs
    yield np.log(usual)
    for weights in (own[:, entities] for own in fixed.values()):
        linked, pairs = np.asarray(sparse @ weights), degree @ weights
        yield np.log((linked + 0.03) / (pairs * usual + 0.03))
        yield np.sqrt(divide(linked, weights.sum(axis=0)))
        yield np.broadcast_to(np.log1p(pairs), usual.shape)


def place_below(order: Matrix, least_linked: Vector) -> Matrix:
    """Spread `order` over the log-odds of the least linked entities, quantile for quantile, at half the odds.

    Half is what popularity gives to no pair against one. Quantiles suit a model of any scale.
    """
    ascending = np.sort(order, axis=None)
    steps = np.unique(ascending[np.linspace(0, order.size - 1, _QUANTILES).astype(int)])
    shares = shares_among(ascending, steps)
    # The last term keeps the order where the model gave many cells one score.
    levels = np.quantile(least_linked, shares) - np.log(2) + 1e-6 * shares
    placed: Matrix = np.interp(order, steps, levels)
    return placed
