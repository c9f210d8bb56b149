"""LRSSLMDA: Laplacian-regularised sparse subspace learning.

For each side, with labels Y, feature profiles X_p and graph Laplacians L_q, it minimises

    |Z - Y|^2 + sum_q a_q^gamma tr(Z^T L_q Z) + mu sum_p |X_p G_p - Z|^2 + lambda sum_p,c |G_p[:, c]|_1^2

over Z, G_p >= 0 and weights a that sum to 1. LRSSL's own multiplicative updates take thousands of
rounds. For fixed a, though, eliminating Z leaves a small non-negative least-squares problem for
each column of G. Solving those exactly and updating a reaches the same minimum in a few rounds.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Published, Scores, Training, parameter
from mdabench.algebra import distinct_rows, divide, laplacian, max_over_partners, nearest_only
from mdabench_field.features import graph_features, statistics
from mdabench_field.integration import IntegratedPredictor
from mdabench_field.non_negative import non_negative_minimum

MAX_ROUNDS = 100


@dataclass
class Lrsslmda(IntegratedPredictor):
    """LRSSLMDA: projects statistical and graph features onto a smooth copy of the labels."""

    mu: float = parameter(1.0, "weight of the fit of the projected features", above=0)
    sparsity: float = parameter(1.0, "lambda, the L1 penalty on the projections", at_least=0)
    gamma: float = parameter(2.0, "the larger, the more evenly the graphs are weighted", above=1)
    neighbours: int = parameter(10, "k, a node's neighbours in each graph", at_least=1)
    bins: int = parameter(5, "of the similarity histogram", at_least=1)
    tolerance: float = parameter(1e-4, "stop when no graph's weight changes by more", above=0)

    citation = "Chen and Huang, PLoS Comput Biol 2017;13:e1005912"
    published = (
        Published(0.9178, source="the paper's abstract"),
        Published(0.8418, "local_auc", source="the paper's abstract"),
        Published(0.9181, protocol="kfold", source="the paper's abstract"),
    )
    search_space = {"mu": (0.1, 1.0, 10.0), "sparsity": (0.1, 1.0, 10.0)}
    reconstruction = (
        "The objective is inferred from the code of LRSSL, a drug-disease method; the features, "
        "their scaling and the parameter values were not checked against the paper."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        by_mirna, mirnas_converged = self.solve(known, *self.inputs(known, mirnas, diseases))
        by_disease, diseases_converged = self.solve(known.T, *self.inputs(known.T, diseases, mirnas))
        if not (mirnas_converged and diseases_converged):
            train.warn("did not converge")
        return (by_mirna + by_disease.T) / 2

    def inputs(self, labels: Matrix, similarity: Matrix, across: Matrix) -> tuple[list[Matrix], list[Matrix]]:
        """The two feature profiles of one side; a Laplacian from each, and a third from the labels."""
        quartiles = np.quantile(similarity, (0, 0.25, 0.5, 0.75, 1), axis=1).T
        own = np.column_stack([statistics(labels, similarity, self.bins), similarity.std(axis=1), quartiles])
        # The L1 penalty and the cosine compare features, so each is scaled to at most 1.
        profiles = [
            divide(features, np.abs(features).max(axis=0))
            for features in (own, graph_features(similarity, own, self.neighbours))
        ]
        units = [divide(features, np.linalg.norm(features, axis=1, keepdims=True)) for features in profiles]
        closest_labels = max_over_partners(labels, max_over_partners(labels, across).T)
        near = [nearest_only(s, self.neighbours) > 0 for s in (*(u @ u.T for u in units), closest_labels)]
        return profiles, [laplacian((chosen | chosen.T).astype(float)) for chosen in near]

    def solve(self, labels: Matrix, profiles: list[Matrix], laplacians: list[Matrix]) -> tuple[Matrix, bool]:
        """sum_p a_p X_p G_p at the minimum, and whether the weights settled."""
        features = np.hstack(profiles)
        owner = np.repeat(np.arange(len(profiles)), [x.shape[1] for x in profiles])
        own_terms = (owner[:, None] == owner) * (self.mu * features.T @ features + self.sparsity)
        graphs = np.array(laplacians)
        diagonal = (1 + len(profiles) * self.mu) * np.eye(len(labels))

        distinct, places = distinct_rows(labels.T)  # equal columns of Y have equal columns of G and Z
        y, counts = distinct.T, np.bincount(places)

        g: Matrix = np.zeros((features.shape[1], y.shape[1]))
        weights = np.full(len(graphs), 1 / len(graphs))
        for _ in range(MAX_ROUNDS):
            r = scipy.linalg.cho_factor(diagonal + np.tensordot(weights**self.gamma, graphs, axes=1))
            smoothed = self.mu * scipy.linalg.cho_solve(r, features, check_finite=False)
            g = non_negative_minimum(own_terms - self.mu * features.T @ smoothed, smoothed.T @ y, g > 0)
            z = smoothed @ g + scipy.linalg.cho_solve(r, y, check_finite=False)

            z *= np.sqrt(counts)
            roughness = np.maximum(np.tensordot(graphs, z @ z.T), 1e-12)  # each tr(Z^T L_q Z)
            previous, weights = weights, scipy.special.softmax(-np.log(roughness) / (self.gamma - 1))
            if converged := bool(np.abs(weights - previous).max() < self.tolerance):
                break
        return (features * weights[owner]) @ g[:, places], converged
