"""Regularised least squares, for RLSMDA and its leave-one-out shortcut."""

import numpy as np
import scipy

from mdabench import Matrix, Scores


def regularised_inverse(similarity: Matrix, eta: float) -> Matrix:
    """(S + eta I)^-1."""
    return np.ascontiguousarray(scipy.linalg.inv(similarity + eta * np.eye(len(similarity))))


def smoother(similarity: Matrix, eta: float) -> Matrix:
    """S (S + eta I)^-1, which equals (S + eta I)^-1 S and I - eta (S + eta I)^-1."""
    result = -eta * regularised_inverse(similarity, eta)
    result[np.diag_indices_from(result)] += 1
    return result


def without_noise(scores: Scores) -> Scores:
    """Rounded so that scores which are equal, or zero, in exact arithmetic come out exactly so."""
    rounded = scores.astype(np.float32)
    # Adding and subtracting this drops whatever lies below about 1e-11 of the largest score.
    offset = np.float32(1e-4) * rounded.max()
    rounded += offset
    rounded -= offset
    return rounded
