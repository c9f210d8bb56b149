"""LSGSP as its equations read: two inverses and dense products, in float64."""

import numpy as np


def over(a, b):
    """a / b, where x / 0 = 0."""
    return np.divide(a, b, out=np.zeros(np.broadcast_shapes(np.shape(a), np.shape(b))), where=b != 0)


def laplacian_score(S, alpha):
    root = np.sqrt(S.sum(axis=0))
    return (1 - alpha) * np.linalg.inv(np.eye(len(S)) - alpha * over(S, np.outer(root, root)))


def lsgsp(A, Sm, Sd, theta=1.0, mu=0.1, alpha=0.1, beta=0.1, gamma=0.9, delta=0.9, omega=0.3, family=0):
    r, c = A.sum(axis=1), A.sum(axis=0)
    DD_as = over(A.T @ A, c[:, None] + c[None, :])  # 1
    DD_fs = mu * Sd + (1 - mu) * DD_as  # 2
    MM_fs = theta * Sm + (1 - theta) * family  # 3
    Gd = laplacian_score(DD_fs, alpha)  # 5
    Gm = laplacian_score(MM_fs, beta)  # 6
    Wd = A + gamma * over(A @ (Gd - np.diag(np.diag(Gd))).T, r[:, None])  # 7
    Wm = A + delta * over((Gm - np.diag(np.diag(Gm))) @ A, c[None, :])  # 8
    P_m = over(Wm @ Gd, np.linalg.norm(Wm, axis=1)[:, None])  # 9
    P_d = over(Gm @ Wd, np.linalg.norm(Wd, axis=0)[None, :])  # 10
    return omega * P_m + (1 - omega) * P_d  # 11
