"""Functional or semantic similarity, with its gaps filled by the GIP kernel."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Side, Similarity, Training


@dataclass
class Integrated(Similarity):
    """Functional (miRNAs) or semantic (diseases) similarity, and GIP wherever that is 0."""

    citation = "After Chen et al., Sci Rep 2016;6:21106, doi:10.1038/srep21106"

    def compute(self, train: Training, side: Side) -> Matrix:
        base = train.similarity("functional" if side == "mirna" else "semantic", side)
        return np.where(base == 0, train.similarity("gip", side), base)
