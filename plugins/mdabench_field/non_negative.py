"""Many small non-negative least-squares problems with one matrix."""

import numpy as np
import scipy

from mdabench import Mask, Matrix


def non_negative_minimum(quadratic: Matrix, linear: Matrix, guess: Mask) -> Matrix:
    """For each column b of `linear`, the g >= 0 that minimises g^T M g - 2 b^T g.

    `guess` says which entries may be positive, as known from a similar problem. It only saves time.
    """
    # Some features are sums of others, which makes M singular.
    quadratic = quadratic + 1e-12 * (1 + quadratic.trace()) * np.eye(len(quadratic))
    g = _minimum_on(guess, quadratic, linear)
    # A guess was right if its entries came out positive, and raising no other would lower the objective.
    is_right = np.where(guess, g > 0, quadratic @ g >= linear).all(axis=0)

    root = scipy.linalg.cholesky(quadratic)
    targets = scipy.linalg.solve_triangular(root, linear, trans="T")
    for column in np.flatnonzero(~is_right):
        g[:, column] = scipy.optimize.nnls(root, targets[:, column], maxiter=100 * len(root))[0]
    return g


def _minimum_on(support: Mask, quadratic: Matrix, linear: Matrix) -> Matrix:
    """With zeros outside the support and any sign on it. Supports of one size are solved together."""
    g, sizes = np.zeros(linear.shape), support.sum(axis=0)
    for size in np.unique(sizes[sizes > 0]):
        columns = np.flatnonzero(sizes == size)[:, None]
        rows = np.nonzero(support.T[columns[:, 0]])[1].reshape(-1, size)
        systems = quadratic[rows[:, :, None], rows[:, None, :]]
        g[rows, columns] = np.linalg.solve(systems, linear[rows, columns][..., None])[..., 0]
    return g
