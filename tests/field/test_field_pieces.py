"""What the methods share: integration, neighbours, walks, centralities and node features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from mdabench.algebra import largest, max_over_partners, squared_distances, walk, with_nearest
from mdabench_field import Ncpmda
from mdabench_field.centrality import centralities
from mdabench_field.features import graph_features, similarity_graph, statistics


def test_integration_rules(train, integrated):
    given, gip = train.mirna_similarity, train.similarity("gip", "mirna")
    mask, nonzero, average, none = (
        Ncpmda(rule).integrated(train, "mirna") for rule in ("mask", "nonzero", "average", "none")
    )
    assert_array_equal(mask, integrated[1])
    assert (mask == 0).any()  # a zero between two covered nodes is a value, not a gap
    assert_array_equal(nonzero, given + gip * (given == 0))
    assert_allclose(average, (integrated[1] + gip) / 2)
    assert_array_equal(none, given)
    assert_allclose(Ncpmda("nonzero_average").integrated(train, "mirna"), (nonzero + gip) / 2)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 3)), st.integers(1, 8))
def test_largest_agrees_with_a_stable_sort(matrix, k):
    for row, chosen in zip(matrix, largest(matrix, k), strict=True):
        assert set(np.flatnonzero(chosen)) == set(np.argsort(-row, kind="stable")[:k])


def test_max_over_partners_by_hand():
    profiles = np.array([[1.0, 0, 1], [0, 0, 0], [0, 1, 0]])
    values = np.array([[1.0, 6], [9, 9], [4, 2]])
    assert max_over_partners(profiles, values).tolist() == [[4, 6], [0, 0], [9, 9]]


def test_a_walk_leaves_exact_zeros_where_it_cannot_go():
    network = np.array([[0.0, 0, 2], [0, 1, 0], [2, 0, 0]])
    visits = walk(network, np.array([[5.0, 0], [0, 0], [0, 0]]), restart=0.5)
    assert_allclose(visits, [[2 / 3, 0], [0, 0], [1 / 3, 0]], atol=0)


def test_centralities_of_a_path_and_an_isolated_node():
    graph = np.array([[0.0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
    betweenness, closeness, eigenvector, pagerank = centralities(graph).T
    assert_allclose(betweenness, [0, 1 / 3, 0, 0])
    assert_allclose(closeness, [4 / 9, 2 / 3, 4 / 9, 0])
    assert_allclose(eigenvector, [0.5, 0.5**0.5, 0.5, 0])
    assert_allclose(pagerank, 0.85 * graph @ (pagerank / [1, 2, 1, 1]) + (0.15 + 0.85 * pagerank[3]) / 4)


@pytest.mark.parametrize("density", [0.03, 0.3])  # either side of the switch to sparse products
def test_centralities_agree_with_networkx(density):
    nx = pytest.importorskip("networkx")
    graph = nx.gnp_random_graph(60, density, seed=1)
    expected = (
        nx.betweenness_centrality(graph),
        nx.closeness_centrality(graph),
        nx.eigenvector_centrality(graph, max_iter=5000, tol=1e-12),
        nx.pagerank(graph, max_iter=5000, tol=1e-12),
    )
    table = [[measure[node] for measure in expected] for node in graph]
    assert_allclose(centralities(nx.to_numpy_array(graph)), table, atol=1e-7)


def test_node_features_by_hand():
    similarity = np.array([[1, 0.9, 0.1, 0], [0.9, 1, 0.6, 0], [0.1, 0.6, 1, 0], [0, 0, 0, 1]])
    profiles = np.array([[1.0, 1], [0, 1], [0, 0], [1, 0]])
    assert_allclose(
        statistics(profiles, similarity, bins=2)[:2], [[2, 0.5, 0.5, 0.5], [1, 0.625, 0.25, 0.75]]
    )
    features = graph_features(similarity, np.array([[10.0], [20], [40], [80]]), k=2)
    # neighbours above the mean, two similarities, plain and weighted mean, betweenness
    assert_allclose(features[:2, :6], [[1, 0.9, 0.1, 30, 11, 0], [2, 0.9, 0.6, 25, 16.5, 1 / 3]])
    assert not features[3, :6].any()


def test_a_similarity_at_the_mean_is_an_edge():
    assert similarity_graph(np.array([[1, 0.5], [0.5, 0]])).tolist() == [[0, 1], [1, 0]]


def test_equal_rows_tie_exactly_and_a_row_is_its_own_nearest():
    rows = np.random.default_rng(0).random((3, 50))[[0, 1, 0, 0, 2]]
    distances = squared_distances(rows)
    assert_allclose(distances, ((rows[:, None] - rows) ** 2).sum(axis=2), atol=1e-12)
    assert_array_equal(distances[0], distances[3])
    assert [np.flatnonzero(near).tolist() for near in with_nearest(rows, 2)[[0, 2, 3]]] == [
        [0, 2],
        [0, 2],
        [0, 3],
    ]
