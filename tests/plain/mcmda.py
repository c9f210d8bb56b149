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
    X[np.abs(X) < 1e-11] = 0  # an SVD leaves rounding noise where X is zero by structure, as in an empty row
    return X
