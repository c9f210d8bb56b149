"""The model of Tang et al. (2019)."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Predictor, Published, Scores, Training, parameter
from mdabench.algebra import laplacian

LAMBDAS = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)


def spectrum(similarity: Matrix) -> tuple[Matrix, Matrix]:
    values, vectors = np.linalg.eigh(laplacian((similarity + similarity.T) / 2))
    return values, vectors


@dataclass
class DLRMC(Predictor):
    """Dual Laplacian regularised matrix completion."""

    citation = "Tang et al., RNA Biol 2019;16:601, doi:10.1080/15476286.2019.1570811"
    published = (Published(0.9174), Published(0.8289, "local_auc"))
    search_space = {"beta": (0.25, 0.5, 1.0, 2.0, 4.0), "lambda_mirna": LAMBDAS, "lambda_disease": LAMBDAS}
    tuned_on = ("hmdd2",)

    alpha: float | None = parameter(None, "Weight of the Frobenius norm; beta unless given.", above=0)
    beta: float = parameter(0.25, "Weight of the fit to the known pairs.", above=0)
    lambda_mirna: float = parameter(0.001, "Weight of smoothness over similar miRNAs.", at_least=0)
    lambda_disease: float = parameter(0.01, "Weight of smoothness over similar diseases.", at_least=0)
    tolerance: float = parameter(1e-3, "Relative residual at which the solver stops.", above=0)
    max_iterations: int = parameter(500, "A fit that needs more is marked as not converged.", at_least=1)

    def score(self, train: Training) -> Scores:
        A, beta = train.associations, self.beta
        alpha = beta if self.alpha is None else self.alpha
        (a, U), (b, V) = train.derived(spectrum, "mirna"), train.derived(spectrum, "disease")
        curvature = 2 * alpha + 2 * self.lambda_mirna * a[:, None] + 2 * self.lambda_disease * b
        penalties = np.geomspace(2 * alpha + beta, max(np.median(curvature), 2 * alpha + beta), 6)
        X, J, Y = np.zeros((3, *A.shape))
        for step in range(self.max_iterations):
            mu = penalties[step % len(penalties)]
            target = U.T @ (2 * beta * A * (1 - X) + beta * X) @ V
            smooth = (target + mu * J - Y) / (curvature + beta + mu)
            X, previous = U @ smooth @ V.T, X
            starts_sweep = step % len(penalties) == 0
            Z = mu * smooth + Y
            squares, W = np.linalg.eigh(Z.T @ Z)
            Y = Z @ (W / np.sqrt(np.maximum(squares, 1)) @ W.T)
            J = (Z - Y) / mu
            if starts_sweep and np.linalg.norm(X - previous) + np.linalg.norm(J - smooth) <= self.tolerance * max(
                np.linalg.norm(X), 1e-6
            ):
                break
        else:
            train.warn("did not converge")
        X[(A.sum(axis=1) == 0) & (np.count_nonzero(train.mirna_similarity, axis=1) <= 1)] = 0
        X[:, (A.sum(axis=0) == 0) & (np.count_nonzero(train.disease_similarity, axis=1) <= 1)] = 0
        return X
