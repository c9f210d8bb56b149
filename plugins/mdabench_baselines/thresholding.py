"""Singular value thresholding of a sparse matrix that changes a little at a time.

Only the singular values above tau contribute, and they are few. So a block of the leading right
singular vectors is carried from one call to the next, and corrected by subspace iteration.

The block grows with the rank. No singular value moves further than the matrix does (Weyl), which
says how long those outside the block stay below tau. When that time is up they are searched again.
"""

from __future__ import annotations

import math

import numpy as np
import scipy

from mdabench import Matrix, Vector

WATCH_FROM = 0.8  # a singular vector joins the block at this fraction of tau
SEARCH_STEPS = 12
MAX_CORRECTIONS = 40


class Thresholder:
    """Follows one matrix Y, whose non-zero cells stay in place."""

    def __init__(self, matrix: scipy.sparse.csr_array, tau: float) -> None:
        self.matrix = matrix
        self.transpose = matrix.T  # a view of the same cells
        self.tau = tau
        self.block: Matrix = np.empty((matrix.shape[1], 0))
        self.velocity: Matrix = np.empty((matrix.shape[1], 0))  # how far the block moved last time
        self.outside = math.inf  # a bound on the singular values outside the block
        self.rng = np.random.default_rng(0)

    def add(self, change: Vector) -> None:
        """Add to the non-zero cells of Y."""
        self.matrix.data += change
        self.outside += math.sqrt(change.dot(change))
        self.block += self.velocity

    def factors(self, accuracy: float) -> tuple[Matrix, Matrix]:
        """L and R such that L R' is Y with its singular values lowered by tau, to a relative accuracy.

        The columns of R are the right singular vectors.
        """
        while self.outside >= self.tau and not self._is_crowded():
            self._search_outside()
        if self._is_crowded() or not self.block.size:
            return self._by_svd()
        return self._by_iteration(accuracy) or self._by_svd()

    def _is_crowded(self) -> bool:
        """Whether the block is so large a part of the space that a full SVD is cheaper."""
        return 2 * len(self.block.T) + SEARCH_STEPS > min(self.matrix.shape)

    def _by_svd(self) -> tuple[Matrix, Matrix]:
        left, values, right = np.linalg.svd(self.matrix.toarray(), full_matrices=False)
        watched = values > WATCH_FROM * self.tau
        self.block = right[watched].T
        self.velocity = np.zeros_like(self.block)
        self.outside = values[~watched].max(initial=0)
        kept = values > self.tau
        return left[:, kept] * (values[kept] - self.tau), right[kept].T

    def _by_iteration(self, accuracy: float) -> tuple[Matrix, Matrix] | None:
        """None if the block does not settle."""
        # On arrays this small the calls cost more than the sums: hence `dot`, LAPACK and lists.
        for _ in range(MAX_CORRECTIONS):
            left = self.matrix @ self.block
            squares, rotation, failed = scipy.linalg.lapack.dsygv(
                left.T.dot(left), self.block.T.dot(self.block)
            )
            if failed or squares[0] <= 0:
                break
            left = left.dot(rotation)
            right = self.transpose @ left
            right /= squares
            correction = right - self.block.dot(rotation)
            self.block, self.velocity = right, self.velocity.dot(rotation) + correction

            # A vector's error counts for as much as its singular value may exceed tau.
            values = [math.sqrt(square) for square in squares.tolist()]
            errors = [math.sqrt(square) for square in correction.T.dot(correction).diagonal().tolist()]
            error = max(e * (value * (1 + e) - self.tau) for value, e in zip(values, errors, strict=True))
            if error <= accuracy * max(values[-1] - self.tau, 0):
                shares = [1 - self.tau / value for value in values if value > self.tau]
                first = len(values) - len(shares)
                return left[:, first:] * shares, right[:, first:].copy()
        return None

    def _search_outside(self) -> None:
        """Lanczos steps from a random vector, away from the block: add what they find, or renew the bound."""
        size = self.block.shape[1]
        basis = np.zeros((size + SEARCH_STEPS, self.matrix.shape[1]))
        basis[:size] = np.linalg.qr(self.block)[0].T
        images = np.zeros((SEARCH_STEPS, self.matrix.shape[0]))
        vector = self.rng.standard_normal(self.matrix.shape[1])
        for step in range(SEARCH_STEPS):
            before = vector.dot(vector)
            vector -= basis.dot(vector).dot(basis)
            vector -= basis.dot(vector).dot(basis)  # once leaves too much rounding error
            after = vector.dot(vector)
            if after <= 1e-20 * before:
                break
            basis[size + step] = vector / math.sqrt(after)
            images[step] = self.matrix @ basis[size + step]
            vector = self.transpose @ images[step]

        squares, vectors = np.linalg.eigh(images @ images.T)
        found = basis[size:].T @ vectors[:, squares > (WATCH_FROM * self.tau) ** 2]
        if found.size:
            self.block = np.hstack([self.block, found])
            self.velocity = np.hstack([self.velocity, np.zeros_like(found)])
        else:
            self.outside = math.sqrt(squares[-1])
