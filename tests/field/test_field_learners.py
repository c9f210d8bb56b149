"""The methods that fit a model, against plain versions of their updates."""

import copy
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize

from mdabench import InputError
from mdabench_field import Egbmmda, Grnmf, Imcmda, Lrsslmda, Nimcgcn, lrsslmda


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


def test_grnmf(train):
    a, sm, sd = train.associations, train.mirna_similarity, train.disease_similarity

    def filled(s, labels):
        result = np.zeros(labels.shape)
        for i in range(len(s)):
            for t, v in enumerate(near := closest(s, i, 3)):
                result[i] += 0.7**t * s[i, v] * labels[v] / s[i, near].sum()
        return result

    def graph(s):
        nodes = range(len(s))
        return s * [[((k in closest(s, i, 2)) + (i in closest(s, k, 2))) / 2 for k in nodes] for i in nodes]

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
    u, values, vt = np.linalg.svd(a)
    factors = features.mirnas[:, -7:-4], features.diseases[:, -7:-4]
    assert_allclose(factors[0] @ factors[1].T, u[:, :3] * values[:3] @ vt[:3], atol=1e-10)
    assert not factors[0][-1].any() and not factors[1][-1].any()

    i, j = 4, 2
    near_i = [v for v in range(len(sm)) if v != i and sm[i, v] > sm.mean()]
    near_j = [v for v in range(len(sd)) if v != j and sd[j, v] > sd.mean()]
    expected = [*features.mirnas[i], *features.diseases[j], a[near_i, j].mean(), a[i, near_j].mean()]
    assert_allclose(features.of(np.array([i * len(sd) + j]))[0], expected)


def test_egbmmda_grows_the_trees_of_the_definition(train):
    """Stumps by exhaustive search. Two splits can part the examples alike, so only those are compared."""
    a, method = train.associations, Egbmmda(trees=3, depth=1, learning_rate=0.5, ridge=2.0)
    positives = np.flatnonzero(a)
    negatives = copy.deepcopy(train.rng).choice(np.flatnonzero(a == 0), len(positives), replace=False)
    cells = np.concatenate([positives, negatives])
    x, y = method.features(train).of(cells), a.flat[cells]
    splits = [column <= value for column in x.T for value in np.unique(column)[:-1]]
    fitted = np.full(len(y), y.mean())
    for _ in range(3):
        gradient = fitted - y
        gains = [sum(gradient[leaf].sum() ** 2 / (leaf.sum() + 2) for leaf in (s, ~s)) for s in splits]
        best = splits[np.argmax(gains)]
        for leaf in best, ~best:
            fitted[leaf] -= 0.5 * gradient[leaf].sum() / (leaf.sum() + 2)
    assert_allclose(method.score(train).flat[cells], fitted, atol=1e-6)


def test_nimcgcn_against_torch_layers(train, integrated):
    torch = pytest.importorskip("torch")
    from mdabench_field.nimcgcn import Encoder

    a, *similarities = (torch.tensor(matrix) for matrix in integrated)
    rng, networks = copy.deepcopy(train.rng), []
    for s in similarities:
        features = torch.tensor(copy.deepcopy(rng).standard_normal((len(s), 32)))
        layers = [
            [p.detach().double().requires_grad_() for p in pair]
            for pair in Encoder(s.numpy(), 32, rng).layers
        ]
        scale = torch.diag(s.sum(0) ** -0.5)
        networks.append((scale @ s @ scale, features, layers))
    assert [tuple(w.shape) for w, _ in layers] == [(32, 32)] * 3 + [(32, 16), (16, 8)]

    def embed(graph, x, layers):
        for depth, (w, b) in enumerate(layers):
            x = torch.relu((graph @ x if depth < 2 else x) @ w + b)
        return x

    optimiser = torch.optim.Adam([p for *_, layers in networks for pair in layers for p in pair], lr=1e-3)
    for _ in range(20):
        f = embed(*networks[0]) @ embed(*networks[1]).T
        optimiser.zero_grad()
        (0.8 * ((f[a == 1] - 1) ** 2).sum() + 0.2 * (f[a == 0] ** 2).sum()).backward()
        optimiser.step()
    expected = (embed(*networks[0]) @ embed(*networks[1]).T).detach().numpy()

    threads, state = torch.get_num_threads(), torch.get_rng_state()
    assert_allclose(Nimcgcn(width=32, epochs=20).score(train), expected, rtol=1e-4)
    assert torch.get_num_threads() == threads and torch.equal(state, torch.get_rng_state())


def test_nimcgcn_without_torch_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[torch\]"'):
        Nimcgcn()
