"""Each network's loss and gradients against its definition, written out with dense matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import training
from mdabench import Dataset, SideInformation
from mdabench_deep import Agaemd, Hgclamir, Lightgcn, Mamfgat, Minimda, Mmgcn, Nimcgcn

torch = pytest.importorskip("torch", reason="the networks need the torch extra")
F = torch.nn.functional
N, M = 13, 9


@pytest.fixture(autouse=True)
def double_precision():
    torch.set_default_dtype(torch.float64)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        yield
    torch.set_default_dtype(torch.float32)


@pytest.fixture
def train():
    """Similarities without ties or gaps, and an empty last row and column."""
    rng = np.random.default_rng(1)

    def similarity(size):
        upper = np.triu(rng.random((size, size)), 1)
        return upper + upper.T + np.eye(size)

    known = (rng.random((N, M)) < 0.4).astype(float)
    known[-1] = known[:, -1] = 0
    matrices = SideInformation(
        {name: similarity(N) for name in ("supplied", "sequence")},
        {name: similarity(M) for name in ("semantic", "semantic2", "disease_function")},
    )
    return training(Dataset(known, range(N), range(M), matrices), "supplied")


def inputs(train):
    return map(torch.tensor, (train.associations, train.mirna_similarity, train.disease_similarity))


def built(network, train):
    """With every parameter moved off its start, since a bias of 0 or a share of 1/2 would hide a mistake."""
    model = network.build(train)
    for parameter in model.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    return model


def assert_same(model, loss, scores=None):
    parameters = [p for p in model.parameters() if p.requires_grad]
    own = model.loss()
    assert own.item() == pytest.approx(loss.item(), rel=1e-10)
    for found, expected in zip(*(torch.autograd.grad(v, parameters) for v in (own, loss)), strict=True):
        assert_allclose(found, expected, rtol=1e-6, atol=1e-10)
    if scores is not None:
        assert scores.std() > 1e-6
        assert_allclose(model.scores(), scores.detach(), atol=1e-10)


def cross_entropy(model, logits):
    chance, labels = logits.sigmoid()[model.rows, model.columns], model.labels
    return -(labels * chance.log() + (1 - labels) * (1 - chance).log()).mean()


def sym(graph):
    scale = graph.sum(0).clamp_min(1) ** -0.5
    return scale[:, None] * graph * scale


def two_sided(a):
    graph = torch.zeros(N + M, N + M)
    graph[:N, N:] = a
    return graph + graph.T


def neighbour_graph(s, k):
    graph = torch.eye(len(s))
    for i, row in enumerate(s - torch.eye(len(s))):
        for v in row.argsort(descending=True)[:k]:
            graph[i, v] = graph[v, i] = 1
    return graph


def joined(mirnas, diseases):
    return torch.stack([torch.stack([torch.cat([u, v]) for v in diseases]) for u in mirnas])


def attended(logits, graph, z):
    """Row i is the mean of z over i's neighbours, weighted by the softmax of logits[i]."""
    weights = logits.exp() * graph
    return weights / (weights.sum(1, keepdim=True) + ~graph.any(1, keepdim=True)) @ z


def convolved(layers, s, x):
    outputs = [x]
    for w, b in zip(layers.weights, layers.biases, strict=True):
        outputs.append((sym(s) @ outputs[-1] @ w + b).relu())
    return outputs[1:]


def fixed_features(layers, s):
    return torch.linalg.solve(sym(s), layers.smoothed_features)


def test_nimcgcn(train):
    model, (a, sm, sd) = built(Nimcgcn(width=32), train), inputs(train)

    def side(encoder, s):
        x = convolved(encoder.convolutions, s, fixed_features(encoder.convolutions, s))[1]
        assert [layer.out_features for layer in encoder.dense[::2]] == [32, 16, 8]
        for layer in encoder.dense[::2]:
            x = layer(x).relu()
        return x

    f = side(model.mirnas, sm) @ side(model.diseases, sd).T
    assert_same(model, 0.8 * ((f[a == 1] - 1) ** 2).sum() + 0.2 * (f[a == 0] ** 2).sum(), f)


def test_mmgcn(train):
    model, (a, sm, sd) = built(Mmgcn(width=8), train), inputs(train)

    def side(encoder, first, second):
        x = fixed_features(encoder.views[0], first)
        channels = convolved(encoder.views[0], first, x) + convolved(encoder.views[1], second, x)
        gate = encoder.gate[2](encoder.gate[0](torch.stack([c.mean() for c in channels])).relu()).sigmoid()
        return encoder.output(torch.hstack([g * c for g, c in zip(gate, channels, strict=True)]))

    sequence = torch.tensor(train.similarity("sequence", "mirna"))
    function = torch.tensor(train.similarity("disease_function", "disease"))
    f = side(model.mirnas, sm, sequence) @ side(model.diseases, function, sd).T
    assert_same(model, ((f - a) ** 2).mean(), f)


@pytest.mark.parametrize("as_released", [True, False])
def test_minimda(train, as_released):
    options = {} if as_released else {"train_convolutions": True, "activation": "relu"}
    model, (a, sm, sd) = built(Minimda(width=5, neighbours=2, **options), train), inputs(train)
    sd = (sd + torch.tensor(train.similarity("semantic2", "disease"))) / 2

    def encoded(encoder, graph, x):
        for w, norm in zip(encoder.weights, encoder.norms, strict=True):
            assert w.requires_grad != as_released
            x = sum(sym(graph).matrix_power(k) @ x @ w for k in range(5))
            x = ((x - x.mean(0)) / (x.var(0, correction=0) + 1e-5).sqrt() * norm.weight + norm.bias).relu()
        return x

    u, v = model.joint_features.maps
    linked = encoded(model.pairs, two_sided(a), torch.cat([u(sm), v(sd)]))
    mirnas = torch.hstack([encoded(model.mirnas, neighbour_graph(sm, 2), sm), linked[:N]])
    diseases = torch.hstack([encoded(model.diseases, neighbour_graph(sd, 2), sd), linked[N:]])
    hidden = joined(mirnas, diseases) @ model.hidden.weight.T + model.hidden.bias
    logits = model.output(hidden if as_released else hidden.relu())[..., 0]
    assert_same(model, cross_entropy(model, logits), logits)


def test_mamfgat(train):
    model, (a, sm, sd) = built(Mamfgat(width=4, heads=3, neighbours=2, dropout=0), train), inputs(train)

    def encoded(encoder, graph, features):
        x = features
        for layer in encoder.layers:
            heads = zip((x @ layer.weight).chunk(len(layer.a), dim=1), layer.a, strict=True)
            sums = [
                attended(F.leaky_relu(z @ a1 + (z @ a2)[:, None], 0.2), graph, z) for z, (a1, a2) in heads
            ]
            x = F.elu(torch.hstack(sums) + layer.bias)
        return encoder.share * x + (1 - encoder.share) * F.elu(encoder.dense(features))

    def contrast(u, v):
        u, v, nodes = u / (u**2).sum().sqrt(), v / (v**2).sum().sqrt(), range(len(u))
        q = [sum(u[i] @ u[k] + v[i] @ v[k] for k in nodes if k != i) / (2 * len(u)) for i in nodes]
        return sum(F.softplus(q[i] - u[i] @ v[i]) for i in nodes) / len(u)

    u, v = model.joint_features.maps
    linked = encoded(model.pairs, two_sided(a), torch.cat([u(sm), v(sd)]))
    mirnas = encoded(model.mirnas, neighbour_graph(sm, 2), sm), linked[:N]
    diseases = encoded(model.diseases, neighbour_graph(sd, 2), sd), linked[N:]
    fused = [w * x + (1 - w) * y for w, (x, y) in zip(model.shares, (mirnas, diseases), strict=True)]
    logits = model.output(F.elu(joined(*fused) @ model.hidden.weight.T + model.hidden.bias))[..., 0]
    assert_same(model, cross_entropy(model, logits) + contrast(*mirnas) + contrast(*diseases), logits)


def test_agaemd(train):
    train = training(Dataset(train.associations, range(N), range(M)), "gip", "gip")  # both follow the pairs
    model = built(Agaemd(width=5, heads=3, layers=2, dropout=0), train)

    def logits(fold):
        a, sm, sd = inputs(fold)
        x = torch.block_diag(sm - torch.eye(N), sd - torch.eye(M)) + two_sided(a)
        parts = [x @ model.weight + model.bias]
        for layer in model.layers:
            heads = [x @ w + b for w, b in zip(layer.weights, layer.biases, strict=True)]
            pairs = zip(heads, layer.a, strict=True)
            x = (
                sum(F.elu(attended(F.leaky_relu(z[:, None] + z, 0.2) @ v, two_sided(a), z)) for z, v in pairs)
                / 3
            )
            parts.append(x)
        return torch.hstack(parts)[:N] @ torch.hstack(parts)[N:].T

    targets = model.labels == 1
    assert targets.sum() == (~targets).sum() == np.ceil(train.associations.sum() / 4)
    seen = train.without(model.rows[targets].numpy(), model.columns[targets].numpy())
    assert_same(model, cross_entropy(model, logits(seen)), logits(train))


def test_agaemd_stops_on_a_plateau():
    stops = Agaemd(plateau=2).has_settled
    assert [stops(losses) for losses in ([3, 2, 2], [3, 2, 2, 2], [3, 4, 5, 1])] == [False, True, False]


def test_hgclamir(train):
    network = Hgclamir(width=16, neighbours=3, clusters=3, dropout=0)
    model, (a, sm, sd) = built(network, train), inputs(train)

    def attention(layer, q, k, v, residual):
        """On nodes x tokens x width."""
        q, k, v = (x.view(-1, 2, 5, 20).transpose(1, 2) for x in (q, k, v))
        weights = F.normalize(q @ k.transpose(2, 3) / 20**0.5, dim=3).softmax(3)
        return layer.norm(residual + layer.dense((weights @ v).transpose(1, 2).flatten(2)))

    def one_way(h, other):
        between, within = ((F.cosine_similarity(h[:, None], x, dim=2) / 0.5).exp() for x in (other, h))
        return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().sum()

    def side(encoder, profiles, given, name):
        x = torch.hstack([profiles, (given + torch.tensor(train.similarity("gip", name))) / 2])
        nearest = torch.zeros(len(x), len(x)).scatter(0, torch.cdist(x, x).argsort(0)[:4], 1)
        clusters = F.one_hot(encoder.views[1].places).double()
        centres = clusters.T @ x / clusters.sum(0)[:, None]
        assert len(centres) == 3 and torch.equal(torch.cdist(x, centres).argmin(1), clusters.argmax(1))
        z = []
        for view, h in zip(encoder.views, (nearest, clusters), strict=True):
            dv, de = (h.sum(1) ** -0.5).diag(), (1 / h.sum(0)).diag()
            z.append(F.leaky_relu(dv @ h @ de @ h.T @ dv @ (x @ view.weight[:-1] + view.weight[-1]), 0.25))
        h = [encoder.projection(own) for own in z]
        gate = encoder.gate(torch.stack([own.mean() for own in z]))
        mapped = torch.stack([encoder.maps[i]((gate[i] * z[i]).relu()) for i in (0, 1)], dim=1)
        tokens = attention(encoder.attention, *mapped.chunk(3, dim=2), mapped[..., 200:])
        for block in encoder.blocks:
            tokens = attention(block.attention, *block.maps(tokens).chunk(3, dim=2), tokens)
            tokens = block.norm(tokens + block.feed_forward(tokens))
        return encoder.dense(tokens.flatten(1)), (one_way(*h) + one_way(*h[::-1])) / 2

    (u, first), (v, second) = side(model.mirnas, a, sm, "mirna"), side(model.diseases, a.T, sd, "disease")
    f = u @ v.T
    assert_same(
        model, 0.89 * ((f[a == 1] - 1) ** 2).sum() + 0.11 * (f[a == 0] ** 2).sum() + first + second, f
    )


def test_lightgcn(train):
    model, (a, _, _) = built(Lightgcn(width=4, ridge=0.3), train), inputs(train)
    rows, columns = a.nonzero().T
    draws = torch.stack([model.negatives() for _ in range(200)])
    assert {(i, j) for draw in draws.tolist() for i, j in zip(rows.tolist(), draw, strict=True)} == {
        (i, j) for i, j in (a == 0).nonzero().tolist() if a[i].any()
    }
    model.negatives = lambda: draws[0]
    p, e = sym(two_sided(a)), model.vectors
    final = (e + p @ e + p @ p @ e + p @ p @ p @ e) / 4
    f = final[:N] @ final[N:].T
    penalty = (e[rows] ** 2 + e[N + columns] ** 2 + e[N + draws[0]] ** 2).sum(1) / 2
    assert_same(model, (0.3 * penalty - F.logsigmoid(f[rows, columns] - f[rows, draws[0]])).mean(), f)


def test_sparse_features_drop_the_same_entries_forwards_and_backwards():
    from mdabench_deep.sparse import SparseFeatures

    matrix = np.random.default_rng(0).random((40, 30)).round() * np.arange(30)
    weight, gradient = torch.eye(30, requires_grad=True), torch.randn(40, 30)
    dropped = SparseFeatures(matrix).dropped(0.5, training=True) @ weight
    assert_allclose(dropped.detach(), 2 * matrix * (dropped != 0).numpy())
    assert dropped.count_nonzero() / np.count_nonzero(matrix) == pytest.approx(0.5, abs=0.06)
    assert_allclose(torch.autograd.grad(dropped, weight, gradient)[0], dropped.detach().T @ gradient)


def test_dropout_drops_its_share_and_keeps_the_mean():
    from mdabench_deep.layers import dropout

    ones = torch.ones(301, 333)
    dropped = dropout(ones, 0.6, training=True)
    assert dropped.unique().tolist() == [0, 2.5]
    for part in range(4):  # the four draws that one random word gives
        assert (dropped.flatten()[part::4] == 0).double().mean() == pytest.approx(0.6, abs=0.012)
    assert dropout(ones, 0.6, training=False) is ones


def test_elu_dropout_is_dropout_after_elu():
    from mdabench_deep.layers import elu_dropout

    x = (3 * torch.randn(200, 50)).requires_grad_()
    found = elu_dropout(x.clone(), 0.2, training=True)
    expected = F.elu(x) * (found != 0) / 0.8
    assert (found == 0).double().mean() == pytest.approx(0.2, abs=0.015)
    assert_allclose(found.detach(), expected.detach(), atol=1e-14)
    assert_allclose(*(torch.autograd.grad(y.square().sum(), x)[0] for y in (found, expected)), atol=1e-13)


def test_the_gradient_of_two_token_attention_holds_under_dropout():
    from mdabench_deep.two_tokens import attended

    def same_draws(mapped):
        torch.manual_seed(1)
        return attended(mapped, heads=2, dropped=0.4)

    mapped = torch.randn(3 * 2 * 2, 2 * 3, requires_grad=True)
    assert not torch.allclose(same_draws(mapped), attended(mapped, heads=2, dropped=0))
    assert torch.autograd.gradcheck(same_draws, mapped)


@pytest.mark.parametrize("offset", [0, 2000])
def test_the_softmax_over_edges_bears_logits_of_any_size(offset):
    from mdabench_deep.edges import Edges

    edges = Edges(np.ones((4, 4)), heads=3)
    logits = torch.randn(4, 4, 3) + offset * torch.tensor([1, -1, 0, 1])[:, None, None]
    assert_allclose(edges.softmax(logits.flatten(0, 1)), logits.softmax(1).flatten(0, 1))
