"""Scores for a miRNA or disease that has no training pairs.

Every entity of a benchmark has a pair, so an empty row gives away that one is hidden there. Nothing is
therefore learned about how high an empty row belongs, only about the order within it.
"""

from collections.abc import Mapping

import numpy as np

from mdabench import Matrix
from mdabench.algebra import divide
from mdabench_stack.neighbours import Neighbours

_MAX_UNKNOWN = 50_000


def cold_order(links: Matrix, fixed: Mapping[str, Neighbours], rng: np.random.Generator) -> Matrix:
    """Partners x empty entities: higher where a pair is more likely. `links` is partners x entities.

    A logistic regression learns from the other entities, each treated as if its own pairs were erased.
    """
    from sklearn.linear_model import LogisticRegression

    degree = links.sum(axis=0)
    partner_degree = links.sum(axis=1, keepdims=True) - links
    usual = (partner_degree + 0.5) / (links.sum() - degree + 1)  # the partner's share of all pairs
    unknown = (links == 0) & (degree > 0)
    if not fixed or not unknown.any():
        return np.log(usual[:, degree == 0])

    examples = (links > 0) | (unknown & (rng.random(links.shape) * unknown.sum() < _MAX_UNKNOWN))
    cells = tuple(np.hstack([np.nonzero(examples), np.nonzero(np.broadcast_to(degree == 0, links.shape))]))
    # An entity's own degree is known only in training. As a feature, it keeps the others from standing in for it.
    features = [np.log(np.maximum(degree, 1))[cells[1]], np.log(usual[cells])]
    for _, close in fixed.values():
        linked, pairs = (links @ close)[cells], (degree @ close)[cells[1]]
        features.append(np.log((linked + 0.03) / (pairs * usual[cells] + 0.03)))
        features.append(np.sqrt(divide(linked, close.sum(axis=0)[cells[1]])))
        features.append(np.log1p(pairs))
    seen, empty = np.split(np.transpose(features), [examples.sum()])
    model = LogisticRegression(solver="newton-cholesky").fit(seen, links[examples])
    order: Matrix = model.decision_function(empty).reshape(len(links), -1)
    return order


def place_below(order: Matrix, least_linked: Matrix) -> Matrix:
    """Give `order` the spread of the least linked entities' log-odds, at half their odds."""
    standard = divide(order - order.mean(), order.std())
    return standard * least_linked.std() + least_linked.mean() - np.log(2)
