"""DLRMC as its paper prints it (Tang et al. 2019, Equations 10 to 15), in float64."""

import numpy as np
from scipy.linalg import solve_sylvester


def dlrmc(A, Sm, Sd, beta=0.25, lambda_mirna=0.001, lambda_disease=0.01, alpha=None):
    alpha = beta if alpha is None else alpha
    Ln, Lm = np.diag(Sm.sum(axis=1)) - Sm, np.diag(Sd.sum(axis=1)) - Sd
    X, Y1, Y2 = np.zeros((3, *A.shape))
    mu = 1e-6  # the paper gives no schedule or stopping rule; these are the customary ones
    for _ in range(1000):
        U, s, Vt = np.linalg.svd(X + Y1 / mu, full_matrices=False)
        J = U * np.maximum(s - 1 / mu, 0) @ Vt
        Z = (2 * beta * A + mu * X + Y2) / (2 * beta * A + mu)
        left = (2 * alpha + 2 * mu) * np.eye(len(A)) + 2 * lambda_mirna * Ln
        X = solve_sylvester(left, 2 * lambda_disease * Lm, mu * (J + Z) - Y1 - Y2)
        Y1, Y2 = Y1 + mu * (X - J), Y2 + mu * (X - Z)
        if max(np.abs(X - J).max(), np.abs(X - Z).max()) < 1e-6:
            return X
        mu *= 1.1
    raise RuntimeError("the plain DLRMC solver did not converge")
