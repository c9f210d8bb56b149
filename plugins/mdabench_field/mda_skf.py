"""MDA-SKF: Laplacian-regularised least squares on fused similarities."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Predictor, Published, Scores, Side, Training, parameter
from mdabench.algebra import normalise_symmetric
from mdabench_field.skf import JIANG_2018, Fusion

_SOURCE = "the paper's abstract; its functional similarity was built from all pairs"
_EXTRA = {"mirna": "sequence", "disease": "disease_function"}


@dataclass
class MdaSkf(Fusion, Predictor):
    """MDA-SKF: fuses three similarities a side, then smooths the associations along each fusion."""

    smoothing: float = parameter(2**-5, "lambda, the weight of the Laplacian", above=0)

    citation = JIANG_2018
    published = (
        Published(0.9576, "pooled_auc", source=_SOURCE),
        Published(0.9557, protocol="kfold", source=_SOURCE),
    )
    search_space = {"neighbours": (12, 36, 96, 192), "smoothing": (2**-5, 2**-3, 2**-1)}
    tuned_on = ("hmdd2",)

    def score(self, train: Training) -> Scores:
        by_mirna = self._smoothed(train.associations, self.kernel(train, "mirna"))
        by_disease = self._smoothed(train.associations.T, self.kernel(train, "disease"))
        return (by_mirna + by_disease.T) / 2

    def kernel(self, train: Training, side: Side) -> Matrix:
        """The preset's similarity, fused with two more unless it is a fusion already."""
        if train.preset_name(side) == "skf":
            return train.similarity("skf", side)
        extra = _EXTRA[side]
        if not train.has_similarity(extra, side):
            train.warn(f"no {extra.replace('_', ' ')} similarity to fuse")
        elif train.preset_name(side) != extra:
            return self.fuse(train, side, [None, "hamming", extra])
        return self.fuse(train, side, [None, "hamming"])

    def _smoothed(self, profiles: Matrix, kernel: Matrix) -> Matrix:
        """The paper's K (K + lambda L K)^-1 A, which is (I + lambda L)^-1 A, with L = I - D^-1/2 K D^-1/2."""
        system = -self.smoothing * normalise_symmetric(kernel.astype(np.float32))
        system[np.diag_indices_from(system)] += 1 + self.smoothing * kernel.any(axis=0)
        smoothed = scipy.linalg.lu_solve(scipy.linalg.lu_factor(system), profiles.astype(np.float32))
        return smoothed.astype(float)
