"""The random walk with restart."""

import numpy as np

from mdabench import Matrix
from mdabench.algebra import normalise_columns


def walk(network: Matrix, seeds: Matrix, restart: float) -> Matrix:
    """Where a walker spends its time, for each column of seeds: r (I - (1-r) col(S))^-1 col(E)."""
    system = np.eye(len(network)) - (1 - restart) * normalise_columns(network)
    return restart * np.linalg.solve(system, normalise_columns(seeds))
