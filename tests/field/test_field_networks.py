"""The neighbourhood, path and walk methods, against their formulas written out cell by cell."""

from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pytest
from numpy.linalg import inv, norm
from numpy.testing import assert_allclose

from helpers import training
from mdabench import Attribute
from mdabench_field import Blharmda, Hdmp, Hgimda, Ncpmda, Pbmda, Rwrmda, Wbsmda
from mdabench_lsgsp import Gstrw, Idnc


def cellwise(known, formula):
    return np.array([[formula(i, j) for j in range(known.shape[1])] for i in range(known.shape[0])])


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


@pytest.mark.parametrize("with_families", [True, False])
def test_hdmp(make_train, with_families):
    train = make_train(extras=with_families)
    a, s = train.associations, train.mirna_similarity
    family = {2: [2, 4, 6], 4: [2, 4, 6], 6: [2, 4, 6], 3: [3, 5], 5: [3, 5]} if with_families else {}

    def score(i, j):
        voters = sorted((v for v in range(len(a)) if v != i), key=lambda v: -s[i, v])[:4]
        return sum(s[i, v] * a[v, j] * (1 + a[family[v], j].mean() / 3 if v in family else 1) for v in voters)

    assert_allclose(Hdmp(neighbours=4, alpha=3).score(train), cellwise(a, score))
    assert train.warnings == ["no genomic clusters"] + ["no miRNA families"] * (not with_families)


def test_hdmp_weighs_a_vote_by_its_genomic_cluster(make_dataset):
    dataset = make_dataset(extras=False)
    loci = {f"m{i}": [("chr1", "+", 1000 * i, 1000 * i + 80)] for i in (0, 3, 4)}
    dataset = replace(dataset, attributes={"genomic_position": Attribute(loci, "mirna")})
    train = training(dataset, "misim2010", leaky=True)
    a, s = train.associations, train.mirna_similarity

    def score(i, j):
        bonus = dict.fromkeys((0, 3, 4), a[[0, 3, 4], j].mean() / 2)
        return sum(s[i, v] * a[v, j] * (1 + bonus.get(v, 0)) for v in range(len(a)) if v != i)

    assert_allclose(Hdmp(neighbours=13, beta=2).score(train), cellwise(a, score))


@pytest.mark.parametrize("full_column", [False, True])
def test_wbsmda(make_train, train, full_column):
    a = train.associations.copy()
    if full_column:  # no miRNA is left to give a between score
        a[:, 0] = 1
    train = make_train(pairs=a)
    sm, sd = (Wbsmda().integrated(train, side) for side in ("mirna", "disease"))

    def side(row, own, labels):
        within, between = (
            max((row[k] for k in range(len(row)) if k != own and labels[k] == label), default=0)
            for label in (1, 0)
        )
        return ratio(within, between)

    def score(i, j):
        by_mirna, by_disease = side(sm[i], i, a[:, j]), side(sd[j], j, a[i])
        if not a[:, j].any():
            return by_disease
        return by_mirna * by_disease if a[i].any() else by_mirna

    assert_allclose(Wbsmda().score(train), cellwise(a, score))


@pytest.mark.parametrize("zero", [1e-30, 0])
def test_ncpmda(train, integrated, zero):
    a, sm, sd = integrated
    a = np.where(a == 0, zero, a)

    def score(i, j):
        projections = ratio(sm[i] @ a[:, j], norm(a[:, j])) + ratio(a[i] @ sd[:, j], norm(a[i]))
        return projections / (norm(sm[i]) + norm(sd[:, j]))

    assert_allclose(Ncpmda(zero=zero).score(train), cellwise(a, score))


def test_pbmda_equals_a_search_of_all_simple_paths(train, integrated):
    a, sm, sd = integrated
    graph = np.block([[sm * (sm >= 0.5), a], [a.T, sd * (sd >= 0.5)]]).tolist()

    def score(i, j):
        end, total = len(a) + j, 0
        others = [node for node in range(len(graph)) if node not in (i, end)]
        for length in 1, 2, 3:
            for middle in permutations(others, length - 1):
                weight = 1
                for u, v in pairwise((i, *middle, end)):
                    weight *= graph[u][v]
                total += weight ** (2.26 * length)
        return total

    assert_allclose(Pbmda().score(train), cellwise(a, score), atol=1e-12)


def laplacian_score(s, alpha):
    scale = np.diag(s.sum(axis=0) ** -0.5)
    return (1 - alpha) * inv(np.eye(len(s)) - alpha * scale @ s @ scale)


def iterated_walk(s, seeds, restart):
    start = cellwise(seeds, lambda i, j: ratio(seeds[i, j], seeds[:, j].sum()))
    visits = start
    for _ in range(100):
        visits = (1 - restart) * (s / s.sum(axis=0)) @ visits + restart * start
    return visits


def test_rwrmda(train):
    expected = iterated_walk(train.mirna_similarity, train.associations, 0.6)
    assert_allclose(Rwrmda(restart=0.6).score(train), expected, atol=1e-13)


def test_hgimda_solves_its_linear_system(train, integrated):
    a, *similarities = integrated
    left, right = (s / np.sqrt(np.outer(s.sum(axis=0), s.sum(axis=0))) for s in similarities)
    expected = np.linalg.solve(np.eye(a.size) - 0.4 * np.kron(left, right.T), 0.6 * a.ravel())
    assert_allclose(Hgimda().score(train).ravel(), expected, atol=1e-6)
    assert not train.warnings


def test_hgimda_says_when_it_stops_early(train, monkeypatch):
    monkeypatch.setattr("mdabench_field.hgimda.MAX_ROUNDS", 2)
    Hgimda().score(train)
    assert train.warnings == ["did not converge"]


def test_blharmda(train, integrated):
    a, sm, sd = integrated

    def side(y, s):
        nodes = range(len(y))
        jaccard = cellwise(s, lambda i, v: ratio(y[i] @ y[v], np.maximum(y[i], y[v]).sum()))
        x = np.hstack([s, jaccard])
        near = [sorted(nodes, key=lambda v, i=i: norm(x[i] - x[v]))[:4] for i in nodes]
        corrected = np.array([y[[i for i in nodes if v in near[i]]].mean(axis=0) for v in nodes])
        local = np.array([corrected[own].sum(axis=0) / 4 for own in near])
        return local, (s + jaccard) @ y / (s + jaccard).sum(axis=1, keepdims=True)

    (local_m, mean_m), (local_d, mean_d) = side(a, sm), side(a.T, sd)
    expected, for_empty = (local_m + local_d.T) / 2, (mean_m + mean_d.T) / 2
    expected[-1], expected[:, -1] = for_empty[-1], for_empty[:, -1]
    assert_allclose(Blharmda(neighbours=4).score(train), expected)


def test_idnc(train):
    a = train.associations
    r, c = a.sum(axis=1), a.sum(axis=0)
    mm = 0.8 * train.mirna_similarity + 0.2 * train.similarity("family", "mirna")
    dd = 0.3 * train.disease_similarity
    dd += 0.7 * cellwise(dd, lambda j, k: ratio(a[:, j] @ a[:, k], c[j] + c[k]))
    gm, gd = laplacian_score(mm, 0.2), laplacian_score(dd, 0.2)
    wd = cellwise(a, lambda i, j: a[i, j] + 0.9 * ratio(gd[j] @ a[i] - gd[j, j] * a[i, j], r[i]))
    wm = cellwise(a, lambda i, j: a[i, j] + 0.9 * ratio(gm[i] @ a[:, j] - gm[i, i] * a[i, j], c[j]))
    pm = cellwise(a, lambda i, j: ratio(wm[i] @ gd[:, j], norm(wm[i])))
    pd = cellwise(a, lambda i, j: ratio(gm[i] @ wd[:, j], norm(wd[:, j])))
    expected = 0.4 * iterated_walk(mm, pd, 0.6) + 0.6 * iterated_walk(dd, pm.T, 0.6).T
    scores = Idnc(theta=0.8, mu=0.3, alpha=0.2, restart=0.6, weight=0.4).score(train)
    assert_allclose(scores, expected, atol=1e-13)


def test_gstrw(train):
    a, sm, sd = train.associations, train.mirna_similarity, train.disease_similarity
    gm, gd = (laplacian_score(s, 0.2) * (1 - np.eye(len(s))) for s in (sm, sd))
    u, v = iterated_walk(sm, a + 0.5 * a @ gd, 0.6), iterated_walk(sd, (a + 0.5 * gm @ a).T, 0.6)
    scores = Gstrw(alpha=0.2, gamma=0.5, restart=0.6, weight=0.4).score(train)
    assert_allclose(scores, 0.4 * u + 0.6 * v.T)
