"""MCMDA: completion of the association matrix by singular value thresholding."""

from dataclasses import dataclass

import numpy as np

from mdabench import Predictor, Published, Scores, Training, parameter

_IN_DLRMC = "Tang et al. 2019 (the DLRMC paper), comparison with other methods"


@dataclass
class MCMDA(Predictor):
    """Low-rank completion of the known pairs by singular value thresholding; uses no similarity."""

    threshold: float = parameter(5.0, "tau, as a multiple of sqrt(miRNAs x diseases)", above=0)
    step: float = parameter(1.5, "delta, the step of the multiplier", above=0, below=2)
    iterations: int = parameter(150, "part of the method: it is far from converged by then", at_least=1)
    tolerance: float = parameter(1e-4, "stop early at this relative error on the known pairs", at_least=0)

    citation = "Li et al., Oncotarget 2017;8:21187, doi:10.18632/oncotarget.15061"
    published = (
        Published(0.8749, source=_IN_DLRMC),
        Published(0.7718, "local_auc", source=_IN_DLRMC),
        Published(0.8767, protocol="kfold", source="Li et al. 2017, abstract"),
    )
    search_space = {"iterations": (10, 50, 150, 500)}
    tuned_on = ("hmdd2",)
    reconstruction = "The paper's threshold, step and number of iterations could not be confirmed."

    def score(self, train: Training) -> Scores:
        pairs = train.associations
        if not pairs.any():
            return np.zeros(pairs.shape)
        tau = self.threshold * np.sqrt(pairs.size)
        multiplier = np.ceil(tau / (self.step * np.linalg.norm(pairs, 2))) * self.step * pairs
        for _ in range(self.iterations):
            left, values, right = np.linalg.svd(multiplier, full_matrices=False)
            completed = left * np.maximum(values - tau, 0) @ right
            residual = pairs * (1 - completed)
            if np.linalg.norm(residual) < self.tolerance * np.linalg.norm(pairs):
                break
            multiplier += self.step * residual
        return np.asarray(completed * np.outer(pairs.any(axis=1), pairs.any(axis=0)))
