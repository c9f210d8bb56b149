"""Matrix operations that many methods share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdabench.core.arrays import Indices, Mask, Matrix, Side, Vector
from mdabench.core.errors import unknown_name
from mdabench.core.training import Training

INTEGRATION_RULES = "mask", "nonzero", "average", "nonzero_average", "none"


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Matrix:
    """Elementwise division in which x / 0 = 0, so that an empty row scores exactly zero."""
    denominator = np.asarray(denominator)
    quotient: Matrix = np.asarray(numerator) / np.where(denominator == 0, np.inf, denominator)
    return quotient


def normalise_columns(matrix: Matrix) -> Matrix:
    """S D^-1, with D the column sums."""
    return divide(matrix, matrix.sum(axis=0))


def normalise_symmetric(matrix: Matrix) -> Matrix:
    """D^-1/2 S D^-1/2, with D the column sums."""
    scale: Vector = divide(1.0, np.sqrt(matrix.sum(axis=0)))
    return scale[:, None] * matrix * scale


def laplacian(matrix: Matrix) -> Matrix:
    """D - S, with D the column sums."""
    result = -matrix
    result[np.diag_indices_from(result)] += matrix.sum(axis=0)
    return result


def walk(network: Matrix, seeds: Matrix, restart: float) -> Matrix:
    """The random walk with restart, from each column of seeds: r (I - (1-r) col(S))^-1 col(E)."""
    system = np.eye(len(network)) - (1 - restart) * normalise_columns(network)
    return restart * np.linalg.solve(system, normalise_columns(seeds))


def without_diagonal(similarity: Matrix) -> Matrix:
    """A copy with zeros on the diagonal."""
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    return others


def degree_product(pairs: Matrix) -> Matrix:
    """(miRNA degree + 1) x (disease degree + 1), for every cell."""
    return np.outer(pairs.sum(axis=1) + 1, pairs.sum(axis=0) + 1)


def below_and_tied(ascending: Vector, values: Vector) -> tuple[Indices, Indices]:
    """For each value, how many of the sorted ones are lower, and how many are equal."""
    below = ascending.searchsorted(values, "left")
    return below, ascending.searchsorted(values, "right") - below


def max_over_partners(profiles: Any, values: NDArray[Any]) -> NDArray[Any]:
    """`profiles @ values` with the maximum in place of the sum, for 0/1 profiles. An empty row gives 0."""
    from scipy.sparse import csr_array

    pairs, values = csr_array(profiles), np.ascontiguousarray(values)
    degrees = np.diff(pairs.indptr)
    # With the longest rows first, step t takes the t-th partner of a leading block of rows.
    order = np.argsort(-degrees, kind="stable")
    starts = pairs.indptr[order]
    largest = np.zeros((len(degrees), values.shape[1]), values.dtype)
    for step, count in enumerate((len(degrees) - np.cumsum(np.bincount(degrees))[:-1]).tolist()):
        partners = values.take(pairs.indices[starts[:count] + step], axis=0)
        np.maximum(largest[:count] if step else partners, partners, out=largest[:count])
    return largest[np.argsort(order)]


def nearest(similarity: Matrix, count: int) -> Indices:
    """For each row, its most similar *other* rows, nearest first. A tie goes to the lower index."""
    distance = -similarity
    np.fill_diagonal(distance, np.inf)
    return np.argsort(distance, axis=1, kind="stable")[:, : min(count, len(similarity) - 1)]


def kth_largest(matrix: Matrix, k: int) -> Vector:
    """The k-th largest entry of each row, or the smallest if the row is shorter."""
    place = max(matrix.shape[1] - k, 0)
    return np.partition(matrix, place, axis=1)[:, place]


def largest(matrix: Matrix, k: int) -> Mask:
    """The k largest entries of each row, without sorting it. A tie goes to the lower index."""
    threshold = kth_largest(matrix, k)[:, None]
    chosen: Mask = matrix > threshold
    places_left = k - chosen.sum(axis=1)
    tied = np.flatnonzero(matrix == threshold)
    rows = tied // matrix.shape[1]
    place_in_row = np.arange(len(tied)) - np.searchsorted(rows, np.arange(len(matrix)))[rows]
    chosen.flat[tied[place_in_row < places_left[rows]]] = True
    return chosen


def nearest_only(similarity: Matrix, k: int) -> Matrix:
    """Each node's similarity to the k others most similar to it, and zero elsewhere."""
    others = without_diagonal(similarity)
    others *= largest(others, k)
    return others


def bipartite(pairs: Matrix) -> Matrix:
    """[[0, A], [A^T, 0]]: the graph of the pairs, with the miRNAs before the diseases."""
    mirnas, diseases = pairs.shape
    return np.block([[np.zeros((mirnas, mirnas)), pairs], [pairs.T, np.zeros((diseases, diseases))]])


def distinct_rows(rows: Matrix) -> tuple[Matrix, Indices]:
    """Each row once, in the order of first appearance, and every row's place among those."""
    seen: dict[bytes, int] = {}
    places = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows], np.intp)
    return rows[np.unique(places, return_index=True)[1]], places


def squared_distances(rows: Matrix) -> Matrix:
    """The squared Euclidean distance between every two rows. Equal rows tie exactly."""
    distinct, places = distinct_rows(rows)
    products = distinct @ distinct.T
    lengths = products.diagonal()
    distances: Matrix = np.maximum(lengths[:, None] + lengths - 2 * products, 0)
    return distances[np.ix_(places, places)]


def with_nearest(rows: Matrix, count: int) -> Mask:
    """For each row, the `count` rows nearest to it in Euclidean distance, itself included."""
    closeness = -squared_distances(rows)
    np.fill_diagonal(closeness, 1)
    return largest(closeness, count)


def jaccard(sets: Any) -> Matrix:
    """For every two rows of a 0/1 matrix, dense or sparse: the ones in both / the ones in either."""
    shared = sets @ sets.T
    shared = shared.toarray() if hasattr(shared, "toarray") else shared
    sizes = shared.diagonal()
    return divide(shared, sizes[:, None] + sizes - shared)


def covered_pairs(similarity: Matrix) -> Mask:
    """Where both nodes have a non-zero similarity to some other node."""
    covered = without_diagonal(similarity).any(axis=1)
    return np.outer(covered, covered)


def integrate(similarity: Matrix, kernel: Matrix, rule: str) -> Matrix:
    """A similarity whose gaps a kernel fills, by one of `INTEGRATION_RULES`.

    The gaps are the zeros under the two "nonzero" rules, and otherwise all but `covered_pairs`.
    Outside them, the two "average" rules take the mean of both.
    """
    if rule not in INTEGRATION_RULES:
        raise unknown_name("integration rule", rule, INTEGRATION_RULES)
    if rule == "none":
        return similarity
    is_given = similarity != 0 if rule.startswith("nonzero") else covered_pairs(similarity)
    return np.where(is_given, (similarity + kernel) / 2 if rule.endswith("average") else similarity, kernel)


def integrated_similarity(train: Training, side: Side, rule: str, semantic: str = "semantic") -> Matrix:
    """The preset's similarity, with its gaps filled by GIP. `semantic` stands in for semantic similarity."""
    name = train.preset_name(side)
    given = train.similarity(semantic if name == "semantic" else name, side)
    return given if rule == "none" else integrate(given, train.similarity("gip", side), rule)


def ridge_weights(gram: Matrix, penalty: float) -> Matrix:
    """Column i: the ridge regression of column i on all the others, from their Gram matrix (Steck, 2019)."""
    from scipy.linalg import inv

    inverse = inv(gram + penalty * np.eye(len(gram), dtype=gram.dtype))
    return without_diagonal(inverse / -inverse.diagonal())


def warm_cells(associations: Matrix) -> Mask:
    """The cells whose row and column both have a pair."""
    return np.outer(associations.any(axis=1), associations.any(axis=0))
