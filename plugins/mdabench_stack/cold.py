"""Scores for a miRNA or disease that has no training pairs.

Every entity of a benchmark has a pair, so an empty row gives away that one is hidden there. Nothing is
therefore learned about how high an empty row belongs, only about the order within it.
"""

from collections.abc import Mapping

import numpy as np

from mdabench import Matrix, Vector
from mdabench.algebra import below_and_tied, divide
from mdabench_stack.neighbours import Neighbours
from mdabench_stack.regression import logistic_regression

_MAX_UNKNOWN = 50_000


def cold_order(links: Matrix, fixed: Mapping[str, Neighbours], rng: np.random.Generator) -> Matrix:
    """Partners x empty entities: higher where a pair is more likely. `links` is partners x entities.

    A logistic regression learns from the other entities, each treated as if its own pairs were erased.
    """
    degree = links.sum(axis=0)
    partner_degree = links.sum(axis=1, keepdims=True) - links
    usual = (partner_degree + 0.5) / (links.sum() - degree + 1)  # the partner's share of all pairs
    unknown = (links == 0) & (degree > 0)
    if not fixed or not unknown.any():
        return np.asarray(usual[:, degree == 0])

    examples = (links > 0) | (unknown & (rng.random(links.shape) * unknown.sum() < _MAX_UNKNOWN))
    cells = tuple(np.hstack([np.nonzero(examples), np.nonzero(np.broadcast_to(degree == 0, links.shape))]))
    # Own degree is known only in training. It is there so that no other feature stands in for it.
    features = [np.log(np.maximum(degree, 1))[cells[1]], np.log(usual[cells])]
    for _, close in fixed.values():
        linked, pairs = (links @ close)[cells], (degree @ close)[cells[1]]
        features.append(np.log((linked + 0.03) / (pairs * usual[cells] + 0.03)))
        features.append(np.sqrt(divide(linked, close.sum(axis=0)[cells[1]])))
        features.append(np.log1p(pairs))
    seen, empty = np.split(np.transpose(features), [examples.sum()])
    model = logistic_regression(1.0, solver="newton-cholesky").fit(seen, links[examples])
    order: Matrix = model.decision_function(empty).reshape(len(links), -1)
    return order


def place_below(order: Matrix, least_linked: Vector) -> Matrix:
    """Spread `order` over the log-odds of the least linked entities, quantile for quantile, at half the odds.

    Half is what popularity gives to no pair against one. Quantiles suit a model of any scale.
    """
    below, tied = below_and_tied(np.sort(order, axis=None), order)
    share = (below + tied / 2) / order.size
    level = np.interp(share, np.linspace(0, 1, len(least_linked)), np.sort(least_linked))
    # The last term keeps the order where the model gave many cells one score.
    placed: Matrix = level - np.log(2) + 1e-6 * share
    return placed
