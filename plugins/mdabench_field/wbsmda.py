"""WBSMDA: how much closer a pair lies to the known partners than to all the others."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Published, Scores, Training
from mdabench.algebra import divide, max_over_partners, without_diagonal
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Wbsmda(IntegratedPredictor):
    """WBSMDA: within scores over between scores, on both sides."""

    citation = "Chen et al., Sci Rep 2016;6:21106, doi:10.1038/srep21106"
    published = (
        Published(0.8030, source="quoted in the DLRMC paper"),
        Published(0.8031, "local_auc", source="quoted in the DLRMC paper"),
    )
    search_space = {"integration": ("mask", "nonzero", "average")}
    reconstruction = (
        "The formula and its rule for an empty row or column were not checked against the paper, "
        "and leaving a node out of its own maxima is our choice."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        by_mirna = _within_over_between(self.integrated(train, "mirna"), known)
        by_disease = _within_over_between(self.integrated(train, "disease"), known.T).T
        scores = by_mirna * by_disease
        # With no partners one within score is undefined, and the other side decides alone.
        new_mirnas, new_diseases = ~known.any(axis=1), ~known.any(axis=0)
        scores[new_mirnas] = by_mirna[new_mirnas]
        scores[:, new_diseases] = by_disease[:, new_diseases]
        return scores


def _within_over_between(similarity: Matrix, known: Matrix) -> Matrix:
    others = without_diagonal(similarity)
    within = max_over_partners(known.T, others.T).T
    return divide(within, _max_over_strangers(others, known))


def _max_over_strangers(similarity: Matrix, known: Matrix) -> Matrix:
    """[i, j] is the largest `similarity[i, k]` with `known[k, j] = 0`; zero if there is none.

    Few pairs are known, so this is nearly always the largest of row i. Only the other cells
    go on down the row.
    """
    linked = known > 0
    order = np.argsort(similarity, axis=1)[:, ::-1]
    between = np.repeat(similarity.max(axis=1, keepdims=True), known.shape[1], axis=1)
    rows, columns = np.nonzero(linked[order[:, 0]])
    for nodes in order.T[1:]:
        if not len(rows):
            break
        candidates = nodes[rows]
        between[rows, columns] = similarity[rows, candidates]
        pending = linked[candidates, columns]
        rows, columns = rows[pending], columns[pending]
    between[rows, columns] = 0
    return between
