"""The rules by which papers fill the gaps of a similarity with the Gaussian interaction profile kernel."""

from dataclasses import dataclass

import numpy as np

from mdabench import Mask, Matrix, Predictor, Side, Training, parameter


def covered_pairs(similarity: Matrix) -> Mask:
    """Where both nodes have a non-zero similarity to some other node."""
    linked = similarity != 0
    np.fill_diagonal(linked, False)
    covered = linked.any(axis=1)
    return np.outer(covered, covered)


@dataclass
class IntegratedPredictor(Predictor):
    """A method defined on integrated similarities: the preset's, completed by this fold's GIP kernel."""

    integration: str = parameter(
        "mask", "how GIP fills the gaps of the similarities", choices=("mask", "nonzero", "average", "none")
    )

    def integrated(self, train: Training, side: Side) -> Matrix:
        given = train.similarity(train.preset_name(side), side)
        if self.integration == "none":
            return given
        gip = train.similarity("gip", side)
        if self.integration == "nonzero":
            return np.where(given != 0, given, gip)
        kept = given if self.integration == "mask" else (given + gip) / 2
        return np.where(train.derived(covered_pairs, side), kept, gip)
