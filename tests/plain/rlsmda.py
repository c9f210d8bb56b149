"""RLSMDA as its equation reads: two dense solves, in float64."""

import numpy as np


def rlsmda(A, Sm, Sd, eta=1.0, weight=0.9):
    n, m = A.shape
    by_mirna = Sm @ np.linalg.solve(Sm + eta * np.eye(n), A)
    by_disease = A @ np.linalg.solve(Sd + eta * np.eye(m), Sd)
    return weight * by_mirna + (1 - weight) * by_disease
