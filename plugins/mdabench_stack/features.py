"""Features of warm (miRNA, disease) cells, from one set of training pairs.

Each is computed from both sides. From the miRNA's side it asks how the miRNA relates to the disease's
known miRNAs; from the disease's side, how the disease relates to the miRNA's known diseases.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import scipy

from mdabench import SIDES, Indices, Matrix, Side, Training, Vector
from mdabench.algebra import divide, ridge_weights, without_diagonal
from mdabench_stack.neighbours import Neighbours, as_neighbours, with_preset
from mdabench_stack.recency import recent_activity
from mdabench_stack.traits import conservation


class PairFeatures:
    """The features of the cells whose miRNA and disease both have a training pair."""

    def __init__(self, train: Training, fixed: Mapping[Side, Neighbours], uses_dates: bool = False) -> None:
        # Names with no pairs are left out of every matrix: they may be most of the names.
        self.kept = {side: np.flatnonzero(train.profiles(side).any(axis=1)) for side in SIDES}
        links = train.associations[np.ix_(self.kept["mirna"], self.kept["disease"])].astype(np.float32)
        self.expected = expected_by_degree(links)
        self.sides: dict[Side, _OneSide] = {}
        activity = recent_activity(train) if uses_dates else {side: {} for side in SIDES}
        for side, kept in self.kept.items():
            given = with_preset(fixed[side], train, side)
            own = conservation(train, side) | activity[side]
            self.sides[side] = _OneSide(
                links.T if side == "mirna" else links,
                self.expected.T if side == "mirna" else self.expected,
                {name: weights[kept][:, kept] for name, weights in given.items()},
                {name: values[kept] for name, values in own.items()},
            )

    def named(self, rows: Indices, columns: Indices) -> dict[str, Vector]:
        rows, columns = self.kept["mirna"].searchsorted(rows), self.kept["disease"].searchsorted(columns)
        mirna = dict(self.sides["mirna"].at(columns, rows))
        disease = dict(self.sides["disease"].at(rows, columns))
        return {
            "mirna_degree": mirna.pop("degree"),
            "disease_degree": disease.pop("degree"),
            "expected": np.log(self.expected[rows, columns] + 1e-4),
            **{f"mirna_{name}": values for name, values in mirna.items()},
            **{f"disease_{name}": values for name, values in disease.items()},
        }

    def table(self, rows: Indices, columns: Indices) -> Matrix:
        """Cells x features. The two degrees come first."""
        return np.array(list(self.named(rows, columns).values()), dtype=np.float32).T


def expected_by_degree(links: Matrix) -> Matrix:
    """Each cell's chance of being a pair if only degrees mattered: odds a_i b_j that fit the margins."""
    (r, rows, r_count), (c, columns, c_count) = (
        np.unique(links.sum(axis=axis), return_inverse=True, return_counts=True) for axis in (1, 0)
    )
    a, b = r, divide(c, links.sum())
    for _ in range(30):
        a = divide(r, (b / (1 + np.outer(a, b))) @ c_count)
        b = divide(c, r_count @ (a[:, None] / (1 + np.outer(a, b))))
    odds = np.outer(a, b)
    chance: Matrix = (odds / (1 + odds)).astype(np.float32)[rows][:, columns]
    return chance


class _OneSide:
    """The features from one side. `links` and `expected` are partners x entities."""

    def __init__(self, links: Matrix, expected: Matrix, given: Neighbours, own: Mapping[str, Vector]) -> None:
        self.links = scipy.sparse.csr_array(links)
        degree, partner_degree = links.sum(axis=0), links.sum(axis=1)
        log_degree = np.log1p(degree)
        # Partners of one degree have the same expected pairs, so one row serves them all.
        _, firsts, self.row_by_degree = np.unique(partner_degree, return_index=True, return_inverse=True)
        self.expected = expected[firsts]

        # What is left of the pairs once degrees are accounted for, in standard deviations.
        self.residual = (links - expected) / np.sqrt(expected * (1 - expected) + 0.05)
        covariance = self.residual.T @ self.residual
        spread = np.sqrt(covariance.diagonal() + 5)
        correlation = covariance / np.outer(spread, spread)
        self.residual_ridge = ridge_weights(correlation, 2)

        self.ridge = ridge_weights(links.T @ links, 50)
        damped = links / np.sqrt(np.outer(partner_degree, degree))
        self.damped, self.two_steps = scipy.sparse.csr_array(damped), without_diagonal(damped.T @ damped)
        # Entities of about the same degree: some diseases were screened for obscure miRNAs, most were not.
        self.peers = without_diagonal(np.maximum(1 - np.abs(log_degree[:, None] - log_degree), 0))
        self.neighbours = {**given, "correlation": as_neighbours(correlation)}

        # Features of the entity alone.
        self.own = {
            "degree": log_degree,
            "inverse_degree": 1 / (degree + 1),
            "partner_degree": np.log1p(partner_degree) @ links / degree,
            "rare_partner_degree": np.log1p(degree / ((1 / partner_degree) @ links)),
            **own,
        }

    def at(self, partners: Indices, entities: Indices) -> Iterator[tuple[str, Vector]]:
        """Each feature's name, and its values at these cells."""
        for name, values in self.own.items():
            yield name, values[entities]

        # Only the block of rows and columns that holds the cells is computed.
        rows, columns = (slice(index.min(), index.max() + 1) for index in (partners, entities))
        width, places = columns.stop - columns.start, entities - columns.start
        cells, cells_by_degree = (
            (partners - rows.start) * width + places,
            self.row_by_degree[partners] * width + places,
        )
        links = self.links[rows]

        def total(values: "Matrix | scipy.sparse.csr_array", weights: Matrix) -> Vector:
            block: Matrix = values @ weights[:, columns]
            return np.asarray(block.take(cells))

        def expected_total(weights: Matrix) -> Vector:
            return np.asarray((self.expected @ weights[:, columns]).take(cells_by_degree))

        yield "ridge", total(links, self.ridge)
        yield "residual_ridge", total(self.residual[rows], self.residual_ridge)
        yield "paths", np.log(total(self.damped[rows], self.two_steps) + 1e-4)
        yield "peer_lift", np.log((total(links, self.peers) + 1) / (expected_total(self.peers) + 1))
        for name, weights in self.neighbours.items():
            linked = total(links, weights)
            yield f"{name}_share", np.sqrt(divide(linked, weights.sum(axis=0)[entities]))
            # Pairs among close neighbours, over the number that their degrees would explain.
            yield f"{name}_lift", np.log((linked + 0.03) / (expected_total(weights) + 0.03))
