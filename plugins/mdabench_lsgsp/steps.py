"""The steps of LSGSP, with the paper's equation numbers.

Equations 7 and 9 are written for one side. Their twins, 8 and 10, are the same on transposed matrices.
"""

from typing import TypeAlias

import numpy as np
import scipy

from mdabench import Matrix, Training
from mdabench.algebra import divide, normalise_symmetric

Pairs: TypeAlias = "Matrix | scipy.sparse.csr_array | scipy.sparse.csc_array"


def shared_mirnas(pairs: Matrix) -> Matrix:
    """Equation 1: the miRNAs that two diseases share, over the sum of their degrees."""
    degrees = pairs.sum(axis=0)
    return divide(pairs.T @ pairs, degrees[:, None] + degrees)


def disease_network(train: Training, mu: float) -> Matrix:
    """Equation 2: the disease similarity, mixed with the miRNAs that diseases share."""
    return mu * train.disease_similarity + (1 - mu) * shared_mirnas(train.associations)


def mirna_network(train: Training, theta: float) -> Matrix:
    """Equation 3: the miRNA similarity, mixed with families. At theta = 1 it needs no families."""
    if theta == 1:
        return train.mirna_similarity
    return theta * train.mirna_similarity + (1 - theta) * train.similarity("family", "mirna")


def global_similarity(network: Matrix, alpha: float) -> Matrix:
    """Equations 5 and 6, the Laplacian score: (1 - alpha)(I - alpha D^-1/2 S D^-1/2)^-1."""
    result: Matrix = scipy.linalg.inv(np.eye(len(network)) - alpha * normalise_symmetric(network))
    return (1 - alpha) * result


def weighted_network(pairs: Pairs, similarity: Matrix, gamma: float) -> Matrix:
    """Equation 7: each cell gains its column's mean similarity to the row's other known columns."""
    others = similarity.T.copy()
    np.fill_diagonal(others, 0)
    gains: Matrix = pairs @ others
    gains *= divide(gamma, pairs @ np.ones(len(others))).astype(gains.dtype)[:, None]
    return np.asarray(pairs + gains)


def projection(weighted: Matrix, similarity: Matrix) -> Matrix:
    """Equation 9: each column of the similarity, projected on each row of the weighted network."""
    lengths = np.sqrt(np.einsum("ij,ij->i", weighted, weighted))
    result = weighted @ similarity
    result *= divide(1, lengths).astype(result.dtype)[:, None]
    return result
