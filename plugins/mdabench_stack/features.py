"""Features of (miRNA, disease) pairs, from one set of training pairs.

Each is computed from both sides. From the miRNA's side it asks how the miRNA relates to the disease's
known miRNAs; from the disease's side, how the disease relates to the miRNA's known diseases.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import scipy

from mdabench import Indices, Matrix, Side, Training, Vector
from mdabench.algebra import divide, max_over_partners, without_diagonal
from mdabench_stack.neighbours import Neighbours, as_neighbours, preset_neighbours


class PairFeatures:
    """The features of any cells of the training matrix."""

    def __init__(self, train: Training, fixed: Mapping[Side, Mapping[str, Neighbours]]) -> None:
        links = train.associations.astype(np.float32)
        self.expected = expected_by_degree(links)
        self.mirnas = _OneSide(links.T, self.expected.T, _given(train, "mirna", fixed["mirna"]))
        self.diseases = _OneSide(links, self.expected, _given(train, "disease", fixed["disease"]))

    def named(self, rows: Indices, columns: Indices) -> dict[str, Vector]:
        mirna, disease = dict(self.mirnas.at(columns, rows)), dict(self.diseases.at(rows, columns))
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


def _given(train: Training, side: Side, fixed: Mapping[str, Neighbours]) -> dict[str, Neighbours]:
    """The fixed similarities, and the preset's unless it is one of them."""
    preset = preset_neighbours(train, side)
    return {**fixed, **{k: new for k, new in preset.items() if all(new is not old for old in fixed.values())}}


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


def ridge_weights(gram: Matrix, penalty: float) -> Matrix:
    """Column i: the ridge regression of entity i on all the others (EASE; Steck, WWW 2019)."""
    inverse = scipy.linalg.inv(gram + penalty * np.eye(len(gram), dtype=gram.dtype))
    return without_diagonal(inverse / -inverse.diagonal())


class _OneSide:
    """The features from one side. `links` and `expected` are partners x entities."""

    def __init__(self, links: Matrix, expected: Matrix, given: Mapping[str, Neighbours]) -> None:
        self.links, self.expected = scipy.sparse.csr_array(links), expected
        degree, self.partner_degree = links.sum(axis=0), links.sum(axis=1)
        fame = np.log1p(degree)

        # What is left of the pairs once degrees are accounted for, in standard deviations.
        self.surprise = (links - expected) / np.sqrt(expected * (1 - expected) + 0.05)
        covariance = self.surprise.T @ self.surprise
        spread = np.sqrt(covariance.diagonal() + 5)
        correlation = covariance / np.outer(spread, spread)
        self.surprise_ridge = ridge_weights(correlation, 2)

        shared = links.T @ links
        self.ridge = ridge_weights(shared, 50)
        self.damped = divide(links, np.sqrt(np.outer(self.partner_degree, degree)))
        self.two_steps = without_diagonal(self.damped.T @ self.damped)
        # Entities of about the same degree: some diseases were screened for obscure miRNAs, most were not.
        self.peers = without_diagonal(np.maximum(1 - np.abs(fame[:, None] - fame), 0))
        cosine = divide(shared, np.sqrt(np.outer(degree, degree)))
        self.neighbours = {
            **given,
            "cosine": as_neighbours(cosine),
            "correlation": as_neighbours(correlation),
        }

        # Features of the entity alone.
        self.own = {
            "degree": fame,
            "inverse_degree": 1 / (degree + 1),
            "partner_degree": divide(np.log1p(self.partner_degree) @ links, degree),
            "rare_partner_degree": np.log1p(divide(degree, divide(1, self.partner_degree) @ links)),
        }
        for name, (_, close) in given.items():
            self.own[f"{name}_neighbours"] = np.log1p(3 * close.sum(axis=0))
            self.own[f"{name}_neighbour_degree"] = divide(fame @ close, close.sum(axis=0))

    def at(self, partners: Indices, entities: Indices) -> Iterator[tuple[str, Vector]]:
        """Each feature's name, and its values at these cells."""
        for name, values in self.own.items():
            yield name, values[entities]

        # Only the block of rows and columns that holds the cells is computed.
        rows, columns = (slice(index.min(), index.max() + 1) for index in (partners, entities))
        cells = (partners - rows.start) * (columns.stop - columns.start) + entities - columns.start
        links, expected = self.links[rows], self.expected[rows]

        def total(values: "Matrix | scipy.sparse.csr_array", weights: Matrix) -> Vector:
            block: Matrix = values @ weights[:, columns]
            return np.asarray(block.take(cells))

        yield "ridge", total(links, self.ridge)
        yield "surprise_ridge", total(self.surprise[rows], self.surprise_ridge)
        yield "paths", np.log(total(self.damped[rows], self.two_steps) + 1e-4)
        yield "peer_lift", np.log((total(links, self.peers) + 1) / (total(expected, self.peers) + 1))
        for name, (similarity, close) in self.neighbours.items():
            linked = total(links, close)
            yield f"{name}_max", max_over_partners(links, similarity[:, columns]).take(cells)
            yield f"{name}_mean", divide(total(links, similarity), self.partner_degree[partners])
            yield f"{name}_share", np.sqrt(divide(linked, close.sum(axis=0)[entities]))
            # Pairs among close neighbours, over the number that their degrees would explain.
            yield f"{name}_lift", np.log((linked + 0.03) / (total(expected, close) + 0.03))
