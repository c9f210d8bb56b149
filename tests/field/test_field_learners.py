"""The methods that fit a model, against plain versions of their updates."""

import copy
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import lsq_linear, minimize

from helpers import training
from mdabench import Dataset, SideInformation
from mdabench_field import Egbmmda, Grnmf, Imcmda, Lrsslmda, Mdhgi, Nrlmf, lrsslmda, mdhgi
from mdabench_field.non_negative import non_negative_minimum


def test_imcmda(train, integrated):
    a, sm, sd = integrated
    rng = copy.deepcopy(train.rng)
    h, w = rng.random((len(sm), 4)), rng.random((len(sd), 4))
    for _ in range(200):
        h = h * (sm @ a @ sd @ w) / (sm @ sm @ h @ w.T @ sd @ sd @ w + h)
        w = w * (sd @ a.T @ sm @ h) / (sd @ sd @ w @ h.T @ sm @ sm @ h + w)
    assert_allclose(Imcmda(rank=4, iterations=200).score(train), sm @ h @ w.T @ sd, atol=1e-4)


def closest(s, i, k):
    return [v for v in np.argsort(-s[i], kind="stable") if v != i and s[i, v] > 0][:k]


def test_grnmf():
    """Each side has similar groups of 9, 8 and 3 nodes. The last is too small to be a significant cluster."""
    draws, groups = np.random.default_rng(0), np.repeat([0, 1, 2, 3, 4], [9, 8, 3, 1, 1])
    alike, nodes = groups[:, None] == groups, range(len(groups))
    clustered = alike & (groups < 2)
    sm, sd = (
        upper + upper.T + np.eye(len(nodes))
        for upper in np.triu(0.29 * draws.random((2, *alike.shape)) + 0.3 * alike, 1)
    )
    a = (draws.random(alike.shape) < 0.3).astype(float)
    matrices = SideInformation({"supplied": sm}, {"semantic": sd})
    train = training(Dataset(a, nodes, nodes, matrices), "supplied")

    def filled(s, labels):
        result = np.zeros(labels.shape)
        for i in range(len(s)):
            for t, v in enumerate(near := closest(s, i, 3)):
                result[i] += 0.7**t * s[i, v] * labels[v] / s[i, near].sum()
        return result

    def graph(s):
        result = np.zeros(s.shape)
        for i, k in permutations(nodes, 2):
            ties = [k in closest(s, i, 2), i in closest(s, k, 2), clustered[i, k]]
            result[i, k] = s[i, k] * (all(ties) + any(ties)) / 2
        return result

    y = np.maximum(a, (filled(sm, a) + filled(sd, a.T).T) / 2)
    gm, gd = graph(sm), graph(sd)
    rng = copy.deepcopy(train.rng)
    u, v = rng.random((len(sm), 4)), rng.random((len(sd), 4))
    for _ in range(30):
        u = u * (y @ v + 0.3 * gm @ u) / (u @ v.T @ v + 0.5 * u + 0.3 * np.diag(gm.sum(axis=1)) @ u)
        v = v * (y.T @ u + 0.1 * gd @ v) / (v @ u.T @ u + 0.5 * v + 0.1 * np.diag(gd.sum(axis=1)) @ v)
    method = Grnmf(neighbours=3, graph_neighbours=2, rank=4, ridge=0.5, lambda_mirna=0.3, iterations=30)
    assert_allclose(method.score(train), u @ v.T)


def test_lrsslmda_reaches_the_limit_of_the_multiplicative_updates(integrated):
    y, sm, sd = integrated
    mu, sparsity, gamma = 0.7, 0.4, 3
    method = Lrsslmda(mu=mu, sparsity=sparsity, gamma=gamma, neighbours=3, tolerance=1e-9)
    xs, laplacians = method.inputs(y, sm, sd)
    g = [np.random.default_rng(0).random((x.shape[1], y.shape[1])) for x in xs]
    a, eye = np.full(3, 1 / 3), np.eye(len(y))
    for _ in range(4000):
        r = np.linalg.inv(np.tensordot(a**gamma, laplacians, 1) + (1 + 2 * mu) * eye)
        z = r @ (y + mu * (xs[0] @ g[0] + xs[1] @ g[1]))
        for p, x in enumerate(xs):
            m = x.T @ (mu * eye - mu**2 * r) @ x + sparsity
            b = mu * x.T @ r @ y + mu**2 * x.T @ r @ xs[1 - p] @ g[1 - p]
            up, down = b.clip(0) + (-m).clip(0) @ g[p], (-b).clip(0) + m.clip(0) @ g[p]
            g[p] = g[p] * np.sqrt(up / (down + 1e-300))
        a = np.array([np.trace(z.T @ laplacian @ z) ** (-1 / (gamma - 1)) for laplacian in laplacians])
        a /= a.sum()
    scores, converged = method.solve(y, xs, laplacians)
    assert converged
    assert_allclose(scores, a[0] * xs[0] @ g[0] + a[1] * xs[1] @ g[1], atol=3e-3)  # they are still creeping
    assert scores.max() > 0.1


def test_lrsslmda_minimises_its_objective(integrated):
    """A general optimiser on Z and G together, with mu = lambda = 1, gamma = 2 and the best a for each Z."""
    y, sm, sd = integrated
    method = Lrsslmda(neighbours=3, tolerance=1e-9)
    xs, laplacians = method.inputs(y, sm, sd)
    sizes = np.cumsum([len(y), *(x.shape[1] for x in xs)])

    def unpack(flat):
        z, *g = np.split(flat.reshape(-1, y.shape[1]), sizes[:-1])
        a = np.array([1 / np.trace(z.T @ laplacian @ z) for laplacian in laplacians])
        return z, g, a / a.sum()

    def objective_and_gradient(flat):
        z, g, a = unpack(flat)
        smooth = np.tensordot(a**2, laplacians, 1) @ z
        misfits = [xs[p] @ g[p] - z for p in (0, 1)]
        value = np.sum((z - y) ** 2) + np.sum(z * smooth)
        value += sum(np.sum(misfits[p] ** 2) + np.sum(g[p].sum(axis=0) ** 2) for p in (0, 1))
        slopes = [z - y + smooth - sum(misfits), *(xs[p].T @ misfits[p] + g[p].sum(axis=0) for p in (0, 1))]
        return value, 2 * np.vstack(slopes).ravel()

    start = np.random.default_rng(0).random(sizes[-1] * y.shape[1])
    bounds = [(None, None)] * y.size + [(0, None)] * (len(start) - y.size)
    best = minimize(objective_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-15)
    _, g, a = unpack(best.x)
    assert_allclose(method.solve(y, xs, laplacians)[0], a[0] * xs[0] @ g[0] + a[1] * xs[1] @ g[1], atol=1e-5)


def test_lrsslmda_graphs_and_sides(train, integrated):
    a, sm, sd = integrated
    method = Lrsslmda(neighbours=3)
    xs, laplacians = method.inputs(a, sm, sd)
    cosines = [[[u @ v / np.sqrt((u @ u) * (v @ v)) for v in x] for u in x] for x in xs]
    labels = [[sd[np.ix_(u > 0, v > 0)].max(initial=0) for v in a] for u in a]
    for s, laplacian in zip(np.array([*cosines, labels]), laplacians, strict=True):
        graph = np.zeros(s.shape)
        for i in range(len(s)):
            graph[i, closest(s, i, 3)] = graph[closest(s, i, 3), i] = 1
        assert_array_equal(laplacian, np.diag(graph.sum(axis=0)) - graph)
    sides = method.solve(a, xs, laplacians)[0] + method.solve(a.T, *method.inputs(a.T, sd, sm))[0].T
    assert_allclose(method.score(train), sides / 2)


def test_lrsslmda_says_when_it_stops_early(train, monkeypatch):
    monkeypatch.setattr(lrsslmda, "MAX_ROUNDS", 1)
    Lrsslmda(neighbours=3).score(train)
    assert train.warnings == ["did not converge"]


def test_egbmmda_features(train, integrated):
    a, sm, sd = integrated
    features = Egbmmda(rank=3).features(train)
    values = np.linalg.svd(a, compute_uv=False)
    factors = features.mirnas[:, -7:-4], features.diseases[:, -7:-4]
    assert min(factors[0].min(), factors[1].min()) >= 0
    error = np.linalg.norm(factors[0] @ factors[1].T - a)
    assert np.linalg.norm(values[3:]) <= error < np.linalg.norm(values[2:])  # the best of ranks 3 and 2
    assert not factors[0][-1].any() and not factors[1][-1].any()

    i, j = 4, 2
    near_i = [v for v in range(len(sm)) if v != i and sm[i, v] >= sm.mean()]
    near_j = [v for v in range(len(sd)) if v != j and sd[j, v] >= sd.mean()]
    expected = [*features.mirnas[i], *features.diseases[j], a[near_i, j].sum(), a[i, near_j].sum()]
    assert_allclose(features.of(np.array([i * len(sd) + j]))[0], expected)


def test_egbmmda_grows_the_trees_of_the_definition(train):
    """Stumps by exhaustive search. Two splits can part the examples alike, so only those are compared."""
    a, method = train.associations, Egbmmda(trees=3, depth=1, learning_rate=0.5, ridge=2.0)
    positives = np.flatnonzero(a)
    negatives = copy.deepcopy(train.rng).choice(np.flatnonzero(a == 0), len(positives), replace=False)
    cells = np.concatenate([positives, negatives])
    x, y = method.features(train).of(cells), a.flat[cells]
    splits = [column <= value for column in x.T for value in np.unique(column)[:-1]]
    fitted = np.zeros(len(y))  # the logit of one half
    for _ in range(3):
        chance = 1 / (1 + np.exp(-fitted))
        g, h = chance - y, chance * (1 - chance)
        gains = [sum(g[leaf].sum() ** 2 / (h[leaf].sum() + 2) for leaf in (s, ~s)) for s in splits]
        best = splits[np.argmax(gains)]
        for leaf in best, ~best:
            fitted[leaf] -= 0.5 * g[leaf].sum() / (h[leaf].sum() + 2)
    assert_allclose(method.score(train).flat[cells], fitted, atol=1e-6)


@pytest.mark.parametrize("sparsity", [0.3, 0.5])
def test_mdhgi_equals_its_rounds_on_whole_matrices(train, sparsity):
    a = train.associations
    (j, x, y2), (e, y1), mu = np.zeros((3, 11, 11)), np.zeros((2, *a.shape)), 1e-4
    while True:
        u, values, vt = np.linalg.svd(x + y2 / mu)
        j = u * (values - 1 / mu).clip(0) @ vt
        x = np.linalg.solve(a.T @ a + np.eye(11), a.T @ (a - e) + j + (a.T @ y1 - y2) / mu)
        cut, columns = sparsity / mu, (a - a @ x + y1 / mu).T
        e = np.column_stack([c * (1 - cut / max(np.linalg.norm(c), cut)) for c in columns])
        residuals = a - a @ x - e, x - j
        y1, y2, mu = y1 + mu * residuals[0], y2 + mu * residuals[1], 1.1 * mu
        if max(np.abs(r).sum(axis=1).max() for r in residuals) < 1e-6:
            break
    p = a @ x
    assert_allclose(mdhgi.low_rank_part(a, sparsity)[0], p, atol=1e-9)
    assert 0.1 < np.linalg.norm(p - a) < np.linalg.norm(a) - 0.1  # neither part is empty

    def normalised(given, rows):
        gip = np.exp(-((rows[:, None] - rows) ** 2).sum(axis=2) * len(rows) / (rows**2).sum())
        s = (given + gip) / 2
        s[1], s[:, 1] = gip[1], gip[:, 1]
        return s / np.sqrt(np.outer(s.sum(axis=0), s.sum(axis=0)))

    f = Mdhgi(sparsity=sparsity).score(train)
    spread = normalised(train.mirna_similarity, p) @ f @ normalised(train.disease_similarity, p.T)
    assert_allclose(f, 0.4 * spread + 0.6 * p, atol=1e-6)
    assert train.warnings == ["no semantic model 2"]


def test_nrlmf_keeps_the_vector_of_a_node_with_no_pair_and_no_neighbour(train, make_train):
    pairs = train.associations.copy()
    pairs[1] = 0
    u, v = Nrlmf().factors(make_train(pairs=pairs))
    assert_allclose(Nrlmf().score(make_train(pairs=pairs))[1, :-1], v[:-1] @ u[1])


def test_nrlmf(train):
    a, sm, sd = train.associations, train.mirna_similarity, train.disease_similarity

    def penalty(s, weight):
        near = s * [[k in closest(s, i, 3) for k in range(len(s))] for i in range(len(s))]
        graph = (near + near.T) / 2
        return 0.125 * np.eye(len(s)) + weight * (np.diag(graph.sum(axis=0)) - graph)

    def misfit(u, v):
        return (1 + 4 * a) / (1 + np.exp(-u @ v.T)) - 5 * a

    rng = copy.deepcopy(train.rng)
    u, v, sum_u, sum_v = rng.normal(0, 0.5, (14, 4)), rng.normal(0, 0.5, (11, 4)), 0, 0
    for _ in range(30):
        gradient = misfit(u, v) @ v + penalty(sm, 0.25) @ u
        u = u - 0.5 * gradient / np.sqrt(sum_u := sum_u + gradient**2)
        gradient = misfit(u, v).T @ u + penalty(sd, 0.125) @ v
        v = v - 0.5 * gradient / np.sqrt(sum_v := sum_v + gradient**2)
    for factor, s, has_pairs in (u, sm, a.any(axis=1)), (v, sd, a.any(axis=0)):
        for i in np.flatnonzero(~has_pairs):
            near = closest(s * has_pairs, i, 3)
            factor[i] = s[i, near] @ factor[near] / s[i, near].sum()
    assert_allclose(Nrlmf(neighbours=3, rank=4, iterations=30).score(train), u @ v.T, atol=1e-9)


def test_a_guess_cannot_change_a_non_negative_minimum():
    rng = np.random.default_rng(0)
    x, targets = rng.normal(size=(9, 4)), rng.normal(size=(9, 60))
    expected = np.column_stack([lsq_linear(x, target, (0, np.inf), "bvls").x for target in targets.T])
    for guess in expected > 0, rng.random(expected.shape) < 0.5, np.zeros(expected.shape, bool):
        assert_allclose(non_negative_minimum(x.T @ x, x.T @ targets, guess), expected, atol=1e-9)
