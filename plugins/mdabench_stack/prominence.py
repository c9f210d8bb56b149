"""Which of the miRNAs or diseases with no pairs are likely to be studied at all."""

import numpy as np

from mdabench import Side, Training, Vector
from mdabench.algebra import divide
from mdabench_stack.neighbours import Neighbours
from mdabench_stack.regression import logistic_regression
from mdabench_stack.traits import conservation, from_scope_notes, place_in_tree


def prominence(train: Training, side: Side, fixed: Neighbours) -> Vector:
    """For each entity, the log-odds that it has a pair, judged by its traits and its neighbours alone."""
    degree = train.profiles(side).sum(axis=1)
    traits = conservation(train, side) | place_in_tree(train, side) | from_scope_notes(train, side)
    features = list(traits.values())
    for weights in fixed.values():
        total = weights.sum(axis=0)
        features += [np.log1p(3 * total), np.log1p(degree @ weights)]
        features += [divide(values @ weights, total) for values in (degree > 0, np.log1p(degree))]
    if not features:
        return np.zeros(len(degree))
    table = np.transpose(features)
    table = (table - table.mean(axis=0)) / np.maximum(table.std(axis=0), 1e-4)
    model = logistic_regression(10.0, solver="newton-cholesky").fit(table, degree > 0)
    return np.asarray(model.decision_function(table))
