"""MCMDA as its equations read: a dense SVD in every iteration, in float64."""

import numpy as np


def mcmda(A, threshold=5.0, step=1.5, iterations=150, tolerance=1e-4):
    n, m = A.shape
    X = np.zeros((n, m))
    if not A.any():
        return X
    tau = threshold * np.sqrt(n * m)
    Y = np.ceil(tau / (step * np.linalg.norm(A, 2))) * step * A
    for _ in range(iterations):
        U, s, Vt = np.linalg.svd(Y, full_matrices=False)
        X = (U * np.maximum(s - tau, 0)) @ Vt
        if np.linalg.norm(A * (X - A)) / np.linalg.norm(A) < tolerance:
            break
        Y = Y + step * A * (A - X)
    # Empty rows and columns are zero by structure, but an SVD leaves rounding noise in them.
    X[A.sum(axis=1) == 0] = 0
    X[:, A.sum(axis=0) == 0] = 0
    return X
