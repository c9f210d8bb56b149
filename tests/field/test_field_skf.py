"""SKF and MDA-SKF, against the definition in double precision with every round run."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench import MissingInformation
from mdabench_field import MdaSkf, Skf

DISEASE_KERNELS = "semantic", "disease_function", "hamming"


def plain_fusion(kernels, k, *, alpha=0.1, rounds=10, mirror=False):
    size, others = len(kernels[0]), len(kernels) - 1
    first = [kernel / kernel.sum(axis=0) for kernel in kernels]
    steps = [np.zeros((size, size)) for _ in kernels]
    for p, q in zip(first, steps, strict=True):
        for i in range(size):
            top = np.argsort(-p[i], kind="stable")[:k]
            q[i, top] = p[i, top] / p[i, top].sum()
    now = first
    for _ in range(rounds):
        now = [
            alpha * q @ (sum(now) - p) @ q.T / others + (1 - alpha) * (sum(first) - p0) / others
            for q, p, p0 in zip(steps, now, first, strict=True)
        ]
    p = sum(now) / len(now)

    def vote(i, j):
        return 0.5 * (p[i, j] >= sorted(p[i])[-k]) + 0.5 * (p[i, j] >= sorted(p[:, j])[-k])

    def weight(i, j):
        return vote(min(i, j), max(i, j)) if mirror else (vote(i, j) + vote(j, i)) / 2

    return p * [[weight(i, j) for j in range(size)] for i in range(size)]


def plain_scores(a, mirna_kernel, disease_kernel, smoothing=2**-5):
    def side(kernel, labels):
        degree = np.diag(kernel.sum(axis=0))
        scale = np.diag(kernel.sum(axis=0) ** -0.5)
        laplacian = scale @ (degree - kernel) @ scale
        return kernel @ np.linalg.pinv(kernel + smoothing * laplacian @ kernel) @ labels

    return (side(mirna_kernel, a) + side(disease_kernel, a.T).T) / 2


def kernels(train, side, *names):
    return [train.similarity(name, side) for name in names]


@pytest.mark.parametrize(("alpha", "rounds"), [(0.1, 10), (0.8, 3)])
def test_skf_on_both_sides(train, alpha, rounds):
    for side, names in ("mirna", ("functional", "sequence", "hamming")), ("disease", DISEASE_KERNELS):
        expected = plain_fusion(kernels(train, side, *names), 4, alpha=alpha, rounds=rounds)
        assert_allclose(Skf(4, alpha, rounds, symmetric=False).compute(train, side), expected, atol=1e-6)
        assert_allclose(Skf(4, alpha, rounds).compute(train, side), (expected + expected.T) / 2, atol=1e-6)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("preset", ["functional", "misim2010"])
def test_mda_skf_fuses_the_presets_similarity(make_dataset, preset, mirror):
    train = training(make_dataset(), preset, leaky=True)
    mirnas = plain_fusion(kernels(train, "mirna", preset, "sequence", "hamming"), 4, mirror=mirror)
    diseases = plain_fusion(kernels(train, "disease", *DISEASE_KERNELS), 4, mirror=mirror)
    expected = plain_scores(train.associations, mirnas, diseases)
    assert_allclose(MdaSkf(neighbours=4, mirror=mirror).score(train), expected, rtol=1e-4, atol=1e-9)
    assert not train.warnings


def test_mda_skf_does_not_fuse_a_fusion(make_dataset):
    train = training(make_dataset(), "skf", "skf")
    expected = plain_scores(train.associations, train.mirna_similarity, train.disease_similarity)
    assert_allclose(MdaSkf().score(train), expected, rtol=1e-4, atol=1e-9)


def test_mda_skf_counts_sequence_once_when_it_is_the_preset(make_dataset):
    train = training(make_dataset(), "sequence")
    expected = plain_fusion(kernels(train, "mirna", "sequence", "hamming"), 4)
    assert_allclose(MdaSkf(neighbours=4).kernel(train, "mirna"), expected, atol=1e-6)


def test_without_sequences_skf_refuses_and_mda_skf_warns(make_train):
    train = make_train(extras=False)
    with pytest.raises(MissingInformation, match="sequences"):
        train.similarity("skf", "mirna")
    expected = plain_fusion(kernels(train, "disease", "semantic", "hamming"), 4)
    assert_allclose(Skf(4, symmetric=False).compute(train, "disease"), expected, atol=1e-6)
    MdaSkf().score(train)
    assert train.warnings == ["no disease function similarity to fuse", "no sequence similarity to fuse"]


def test_skf_is_rebuilt_when_a_pair_is_hidden(make_dataset):
    dataset = make_dataset()
    full = training(dataset, "skf", "skf")
    row, column = np.argwhere(dataset.associations)[0]
    before, fold = full.mirna_similarity, full.without(row, column)
    fresh = training(make_dataset(pairs=fold.associations), "skf", "skf")
    assert_array_equal(fold.mirna_similarity, fresh.mirna_similarity)
    assert not np.allclose(before, fold.mirna_similarity)


@pytest.mark.parametrize("mirror", [False, True])
def test_only_the_authors_weights_depend_on_the_numbering(make_train, mirror):
    order, names = np.random.default_rng(0).permutation(14), ["misim2010", "sequence"]
    plain, renumbered = (
        Skf(4, mirror=mirror).fuse(t, "mirna", names) for t in (make_train(), make_train(order=order))
    )
    covered = np.ix_(order != 1, order != 1)  # node 1 ties with everything, at zero
    assert np.allclose(plain[order][:, order][covered], renumbered[covered], atol=1e-6) != mirror
