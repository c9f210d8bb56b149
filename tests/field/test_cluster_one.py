"""ClusterONE against a search over sets that recomputes everything, and against its program's output."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from mdabench_field.cluster_one import clusters, p_value


def found(weights):
    return sorted(np.flatnonzero(members).tolist() for members in clusters(weights.astype(float)))


def by_definition(w):
    def inside(nodes):
        return sum(int(w[pair]) for pair in combinations(nodes, 2))

    def cohesiveness(nodes):
        leaving = int(w[list(nodes)].sum()) - 2 * inside(nodes)
        return Fraction(inside(nodes), inside(nodes) + leaving + 2 * len(nodes))

    def is_dense(nodes):
        return inside(nodes) >= 0.3 * (len(nodes) * (len(nodes) - 1) // 2)

    def grown(nodes):
        allowed = {}
        for node in range(len(w)):
            after = sorted(nodes ^ {node})
            is_connected = after and connected_components(w[np.ix_(after, after)])[0] == 1
            if is_connected and (node in nodes or len(nodes) < 4 or is_dense(after)):
                allowed[node] = cohesiveness(after), node in nodes
        best = max(allowed.values(), default=[0])
        if best[0] <= cohesiveness(nodes):
            return nodes
        return grown(nodes ^ {node for node in allowed if allowed[node] == best})

    sets = []
    for seed in sorted(range(len(w)), key=lambda node: -np.count_nonzero(w[node])):
        if not any(seed in nodes for nodes in sets) and len(new := grown({seed})) >= 3 and is_dense(new):
            sets.append(new)
    overlaps = np.array([[len(a & b) ** 2 / (len(a) * len(b)) for a in sets] for b in sets])
    chains = connected_components(overlaps >= 0.8)[1]
    return sorted(
        sorted({node for nodes, own in zip(sets, chains, strict=True) if own == chain for node in nodes})
        for chain in set(chains)
    )


@pytest.mark.parametrize(("seed", "density", "heaviest"), [(34, 0.3, 9), (136, 0.12, 1), (250, 0.12, 40)])
def test_random_graphs(seed, density, heaviest):
    """In each, nodes leave and clusters merge. In the last, a node stays as its cluster would fall apart."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(1, heaviest + 1, (20, 20)) * (rng.random((20, 20)) < density), 1)
    assert found(upper + upper.T) == by_definition(upper + upper.T)


def test_two_cliques_share_their_common_node():
    weights = np.zeros((13, 13))
    weights[:6, :6] = weights[5:10, 5:10] = weights[10:12, 10:12] = 1  # a pair is too small
    np.fill_diagonal(weights, 0)
    assert found(weights) == [[0, 1, 2, 3, 4, 5], [5, 6, 7, 8, 9]]
    assert found(np.zeros((3, 3))) == []


def test_the_p_value_is_that_of_the_authors_program():
    """GRNMF's stored ClusterONE output has 4 nodes, weight 5 inside, none outside, and this p-value."""
    weights = 1 - np.eye(4)
    weights[0, 1] = weights[1, 0] = 0
    assert p_value(weights, np.ones(4, bool)) == pytest.approx(0.00967973, abs=1e-7)
