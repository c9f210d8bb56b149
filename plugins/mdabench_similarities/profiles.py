"""Similarities of association profiles: the rows, or the columns, of the training matrix."""

from dataclasses import dataclass

import numpy as np

from mdabench import Indices, Matrix, RowShortcut, Side, Similarity, Training, Vector, parameter


@dataclass
class Gip(Similarity):
    """Gaussian interaction profile kernel, from the training pairs."""

    bandwidth: float = parameter(1.0, "gamma', divided by the mean number of pairs a profile has", above=0)

    citation = "van Laarhoven et al., Bioinformatics 2011;27:3036"

    # No leave_one_out: hiding a pair changes gamma, and with it every cell.
    def compute(self, train: Training, side: Side) -> Matrix:
        profiles = train.profiles(side)
        gamma = self.bandwidth * len(profiles) / max(train.associations.sum(), 1)
        # Distances are small whole numbers, so a table replaces most calls of exp.
        kernel: Matrix = np.exp(-gamma * np.arange(profiles.shape[1] + 1)).take(_differences(profiles))
        return kernel


@dataclass
class Hamming(Similarity):
    """The share of places at which two profiles agree, from the training pairs."""

    citation = "Jiang et al., Front Genet 2018;9:618, doi:10.3389/fgene.2018.00618"

    def compute(self, train: Training, side: Side) -> Matrix:
        profiles = train.profiles(side)
        agreement: Matrix = 1 - _differences(profiles) / profiles.shape[1]
        return agreement

    def leave_one_out(self, full: Training, side: Side) -> RowShortcut:
        profiles = full.profiles(side)
        differences = _differences(profiles)

        def similarities(row: int, column: int) -> Vector:
            own, place = (row, column) if side == "mirna" else (column, row)
            # One more difference from the profiles that have a 1 in that place, one fewer from the rest.
            result: Vector = 1 - (differences[own] + 2 * profiles[:, place] - 1) / profiles.shape[1]
            result[own] = 1
            return result

        return similarities


def _differences(profiles: Matrix) -> Indices:
    """The number of places at which two 0/1 rows differ: their squared distance."""
    rows = profiles.astype(np.float32)  # exact for counts below 16 million
    counts = rows @ rows.T
    degrees = counts.diagonal().copy()
    counts *= -2
    counts += degrees
    counts += degrees[:, None]
    return counts.astype(np.intp)
