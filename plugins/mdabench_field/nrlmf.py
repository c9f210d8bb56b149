"""NRLMF: logistic matrix factorisation, regularised by the nearest neighbours."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Mask, Matrix, Predictor, Scores, Training, parameter
from mdabench.algebra import divide, laplacian, largest, nearest_only

TOLERANCE = 1e-5


@dataclass
class Nrlmf(Predictor):
    """NRLMF: logistic factors in which a known pair counts several times, and neighbours stay close."""

    importance: float = parameter(5.0, "c, the unknown pairs that a known one counts for", at_least=1)
    neighbours: int = parameter(5, "K1 and K2, a node's nearest nodes", at_least=1)
    rank: int = parameter(50, "the number of factors", at_least=1)
    ridge: float = parameter(0.125, "lambda, the penalty on the size of the factors", at_least=0)
    alpha: float = parameter(0.25, "weight of the miRNA graph", at_least=0)
    beta: float = parameter(0.125, "weight of the disease graph", at_least=0)
    learning_rate: float = parameter(0.5, "theta, of AdaGrad", above=0)
    iterations: int = parameter(100, "the most rounds", at_least=1)

    citation = "Liu et al., PLoS Comput Biol 2016;12:e1004760"
    search_space = {"ridge": (0.125, 2.0, 8.0, 32.0), "rank": (10, 50)}

    def score(self, train: Training) -> Scores:
        known = train.associations
        u, v = self.factors(train)
        u = self._filled(u, train.mirna_similarity, known.sum(axis=1) > 0)
        v = self._filled(v, train.disease_similarity, known.sum(axis=0) > 0)
        return u @ v.T  # the logistic function would keep the order, but round some scores into ties

    def factors(self, train: Training) -> tuple[Matrix, Matrix]:
        """Alternating AdaGrad steps on the negative log-likelihood and the two penalties."""
        wanted = self.importance * train.associations
        weights = 1 + wanted - train.associations
        mirna_penalty = train.derived(_penalty, "mirna", self.neighbours, self.ridge, self.alpha)
        disease_penalty = train.derived(_penalty, "disease", self.neighbours, self.ridge, self.beta)
        u, v = (train.rng.normal(0, self.rank**-0.5, (size, self.rank)) for size in wanted.shape)
        u_squares, v_squares = np.zeros(u.shape), np.zeros(v.shape)

        def loss_and_misfit() -> tuple[float, Matrix]:
            logits = u @ v.T
            softplus = np.maximum(logits, 0) + np.log(1 + np.exp(-np.abs(logits)))
            penalty = np.vdot(u, mirna_penalty @ u) + np.vdot(v, disease_penalty @ v)
            loss = np.vdot(weights, softplus) - np.vdot(wanted, logits) + penalty / 2
            return float(loss), weights * np.exp(logits - softplus) - wanted

        loss, misfit = loss_and_misfit()
        for _ in range(self.iterations):
            self._step(u, u_squares, misfit @ v + mirna_penalty @ u)
            misfit = weights * scipy.special.expit(u @ v.T) - wanted
            self._step(v, v_squares, misfit.T @ u + disease_penalty @ v)
            previous, (loss, misfit) = loss, loss_and_misfit()
            if abs(loss - previous) < TOLERANCE * abs(previous):
                break
        return u, v

    def _step(self, factor: Matrix, squares: Matrix, gradient: Matrix) -> None:
        squares += gradient**2
        factor -= self.learning_rate * divide(gradient, np.sqrt(squares))

    def _filled(self, factor: Matrix, similarity: Matrix, has_pairs: Mask) -> Matrix:
        """A node with no pair gets the weighted mean of its nearest nodes that have one, if there are any."""
        weights = similarity[~has_pairs] * has_pairs
        weights *= largest(weights, self.neighbours)
        filled, totals = factor.copy(), weights.sum(axis=1, keepdims=True)
        filled[~has_pairs] = np.where(totals > 0, divide(weights @ factor, totals), factor[~has_pairs])
        return filled


def _penalty(similarity: Matrix, neighbours: int, ridge: float, weight: float) -> "scipy.sparse.csr_array":
    """ridge I + weight L, with L the Laplacian of the nearest-neighbour graph."""
    near = nearest_only(similarity, neighbours)
    return scipy.sparse.csr_array(ridge * np.eye(len(near)) + weight * laplacian((near + near.T) / 2))
