"""The features, against plain transcriptions and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import Ridge

from helpers import training
from mdabench import Dataset, SideInformation
from mdabench_datasets.demo import Demo
from mdabench_stack.features import PairFeatures, expected_by_degree
from mdabench_stack.neighbours import as_neighbours, fixed_neighbours, shared_words

DATA = Demo(mirnas=30, diseases=20, pairs=120).load()
ROWS, COLUMNS = np.nonzero(DATA.associations == 0)


def features_of(train):
    return PairFeatures(train, {side: fixed_neighbours(train, side) for side in ("mirna", "disease")})


@pytest.fixture(scope="module")
def train():
    return training(DATA)


@pytest.fixture(scope="module")
def named(train):
    return features_of(train).named(ROWS, COLUMNS)


def test_ridge_regresses_each_entity_on_the_others(named):
    for side, links, cells in [
        ("disease", DATA.associations, (ROWS, COLUMNS)),
        ("mirna", DATA.associations.T, (COLUMNS, ROWS)),
    ]:
        fitted = np.zeros(links.shape)
        for k in range(links.shape[1]):
            others = np.delete(links, k, axis=1)
            fitted[:, k] = Ridge(50, fit_intercept=False).fit(others, links[:, k]).predict(others)
        np.testing.assert_allclose(named[f"{side}_ridge"], fitted[cells], atol=1e-5)


def test_paths_are_three_steps_damped_by_degree(named):
    links = DATA.associations
    step = links / np.sqrt(np.outer(links.sum(axis=1), links.sum(axis=0)))
    paths = (step @ step.T @ step)[ROWS, COLUMNS]
    np.testing.assert_allclose(named["mirna_paths"], np.log(paths + 1e-4), atol=1e-4)


def test_similarity_features_look_at_known_partners(train, named):
    similarity = train.disease_similarity * (1 - np.eye(20))
    similarity /= similarity.max()
    close = np.maximum(similarity - np.median(similarity), 0) ** 3
    close *= 20 / close.sum()
    expected = expected_by_degree(DATA.associations)
    for cell, (i, j) in enumerate(zip(ROWS, COLUMNS, strict=True)):
        known = np.flatnonzero(DATA.associations[i])
        linked = close[known, j].sum()
        truth = {
            "share": np.sqrt(linked / close[:, j].sum()),
            "lift": np.log((linked + 0.03) / (expected[i] @ close[:, j] + 0.03)),
        }
        found = {name: named[f"disease_semantic_{name}"][cell] for name in truth}
        assert found == pytest.approx(truth, abs=1e-4)


def test_degrees_lead_the_table(train):
    degrees = np.transpose([DATA.associations.sum(axis=1)[ROWS], DATA.associations.sum(axis=0)[COLUMNS]])
    np.testing.assert_allclose(features_of(train).table(ROWS, COLUMNS)[:, :2], np.log1p(degrees), rtol=1e-6)


def test_expected_pairs_add_up_to_the_degrees():
    expected = expected_by_degree(DATA.associations)
    for axis in (0, 1):
        np.testing.assert_allclose(expected.sum(axis=axis), DATA.associations.sum(axis=axis), rtol=1e-3)


def test_features_ignore_order_and_names(train):
    rng = np.random.default_rng(1)
    rows, columns = rng.permutation(30), rng.permutation(20)
    mirnas, diseases = [f"m{i}" for i in range(30)], [f"d{j}" for j in range(20)]
    known = DATA.side_information
    renamed = SideInformation(
        families={new: known.families[DATA.mirnas[i]] for new, i in zip(mirnas, rows, strict=True)},
        sequences={new: known.sequences[DATA.mirnas[i]] for new, i in zip(mirnas, rows, strict=True)},
        disease_matrices={"semantic": train.disease_similarity[np.ix_(columns, columns)]},
    )
    moved = training(Dataset(DATA.associations[np.ix_(rows, columns)], mirnas, diseases, renamed))
    np.testing.assert_allclose(
        features_of(moved).table(np.argsort(rows)[ROWS], np.argsort(columns)[COLUMNS]),
        features_of(train).table(ROWS, COLUMNS),
        atol=1e-3,
    )


def test_the_presets_similarity_is_used_once(named):
    assert "mirna_preset_lift" in named
    assert "disease_preset_lift" not in named  # it is the semantic one
    assert "disease_preset_lift" in features_of(training(DATA, "gip", "gip")).named(ROWS, COLUMNS)


def test_neighbours_ignore_scale_and_background():
    similarity = np.full((4, 4), 0.5) + np.kron(np.eye(2), np.full((2, 2), 0.3))
    for scale in (1, 40):
        np.testing.assert_allclose(as_neighbours(scale * similarity), np.eye(4)[[1, 0, 3, 2]], atol=1e-6)


def test_shared_words_read_dna_as_rna():
    cosine = shared_words(["ACGUACGU", "acgtacgt", "GGGGGGG", ""])
    np.testing.assert_allclose(cosine[0], [1, 1, 0, 0])


@given(arrays(bool, st.tuples(st.integers(1, 7), st.integers(1, 7)), fill=st.nothing()))
def test_features_are_finite_for_any_pairs(train, links):
    kept = np.zeros((30, 20), bool)
    kept[: links.shape[0], : links.shape[1]] = links
    kept[0, 0] = True
    warm = np.nonzero(np.outer(kept.any(axis=1), kept.any(axis=0)))
    assert np.isfinite(features_of(replace(train, _associations=kept, _cache={})).table(*warm)).all()
