"""The model of Tang et al. (2019), Equation 7. The scores are the X that minimises

    |X|_* + alpha |X|_F^2 + beta |A o (X - A)|_F^2 + lambda_n tr(X' Ln X) + lambda_m tr(X Lm X')

where A holds the training pairs, and Ln and Lm are the Laplacians of the two similarities.
"""

from dataclasses import dataclass

from mdabench import Predictor, Published, Scores, Shortcut, Training, parameter
from mdabench_dlrmc.quadratic import Quadratic, quadratic_terms
from mdabench_dlrmc.shortcut import shortcut
from mdabench_dlrmc.solver import minimise
from mdabench_dlrmc.support import support

LAMBDAS = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)


@dataclass
class DLRMC(Predictor):
    """Low-rank completion that is smooth over similar miRNAs and similar diseases."""

    citation = "Tang et al., RNA Biol 2019;16:601, doi:10.1080/15476286.2019.1570811"
    published = (
        Published(0.9174, "global_auc", source="Tang et al. 2019"),
        Published(0.8289, "local_auc", source="Tang et al. 2019"),
    )
    search_space = {"beta": (0.25, 0.5, 1.0, 2.0, 4.0), "lambda_mirna": LAMBDAS, "lambda_disease": LAMBDAS}
    tuned_on = ("hmdd2",)

    alpha: float | None = parameter(None, "Frobenius weight; beta unless given.", above=0, at_most=1e6)
    beta: float = parameter(0.25, "Weight of the fit to the training pairs.", above=0, at_most=1e6)
    lambda_mirna: float = parameter(0.001, "Smoothing over similar miRNAs.", at_least=0, at_most=1e8)
    lambda_disease: float = parameter(0.01, "Smoothing over similar diseases.", at_least=0, at_most=1e8)
    tolerance: float = parameter(0.008, "Relative residual at which the solver stops.", above=0, below=1)
    max_iterations: int = parameter(200, "A fit that needs more is marked as not converged.", at_least=1)

    def score(self, train: Training) -> Scores:
        terms = self.terms(train)
        fit = minimise(terms, self.tolerance, self.max_iterations)
        if not fit.converged:
            train.warn("did not converge")
        elif terms.alpha < min(self.beta, 1) / 100:
            # The stopping rule bounds the error only in proportion to alpha.
            train.warn("may be inexact at so small an alpha")
        scores = terms.to_cells(fit.X)
        scores[~support(train, self.beta, (self.lambda_mirna, self.lambda_disease))] = 0
        return scores

    def terms(self, train: Training) -> Quadratic:
        """All of the objective but the nuclear norm."""
        alpha = self.beta if self.alpha is None else self.alpha
        lambdas = self.lambda_mirna, self.lambda_disease
        return quadratic_terms(train, alpha, self.beta, lambdas, self.tolerance)

    def leave_one_out(self, full: Training) -> Shortcut | None:
        # On small data a refit is quick, and an estimate errs more.
        return shortcut(self, full) if min(full.associations.shape) >= 200 else None
