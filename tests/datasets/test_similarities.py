import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel

from helpers import training
from mdabench import Dataset, MissingInformation, SideInformation
from mdabench_similarities import Functional, Hamming

matrices = arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9)), fill=st.nothing())


def train_on(associations, *, allow_leaky=False, **known):
    """miRNAs are named m0, m1, ... and diseases d0, d1, ..."""
    rows, columns = np.shape(associations)
    names = [f"m{i}" for i in range(rows)], [f"d{j}" for j in range(columns)]
    dataset = Dataset(associations, *names, SideInformation(**known))
    return training(dataset, leaky=allow_leaky)


def with_random_semantic(associations):
    size = associations.shape[1]
    upper = np.triu(np.random.default_rng(size).uniform(-1, 1, (size, size)).clip(0), 1)
    return train_on(associations, disease_matrices={"semantic": upper + upper.T + np.eye(size)})


@given(matrices)
def test_functional_is_the_best_match_average(associations):
    train = with_random_semantic(associations)
    sets = [np.flatnonzero(row) for row in associations]
    expected = np.eye(len(sets))
    for i, first in enumerate(sets):
        for k, second in enumerate(sets):
            if i != k and len(first) and len(second):
                block = train.disease_similarity[np.ix_(first, second)]
                expected[i, k] = (block.max(0).sum() + block.max(1).sum()) / (len(first) + len(second))
    assert_allclose(train.mirna_similarity, expected, rtol=1e-14)
    assert_array_equal(train.mirna_similarity, train.mirna_similarity.T)


@pytest.mark.parametrize(
    ("plugin", "side"), [(Functional(), "mirna"), (Hamming(), "mirna"), (Hamming(), "disease")]
)
@given(matrices)
def test_a_row_is_all_that_hiding_a_pair_changes(plugin, side, associations):
    full = with_random_semantic(associations)
    for row, column in np.argwhere(associations)[::5]:
        index, fold = row if side == "mirna" else column, full.without(row, column)
        updated = plugin.compute(full, side)
        updated[index] = updated[:, index] = plugin.leave_one_out(full, side)(row, column)
        assert_array_equal(updated, plugin.compute(fold, side))


def test_functional_with_more_distinct_values_than_a_byte_holds():
    train = with_random_semantic(np.eye(60))  # one disease each, so it is the disease similarity
    assert len(np.unique(train.disease_similarity)) > 256
    assert_array_equal(train.mirna_similarity, train.disease_similarity)


def test_a_supplied_matrix_is_returned_for_its_side():
    supplied = np.array([[1, 0.3], [0.3, 1]])
    train = train_on(np.eye(2), disease_matrices={"supplied": supplied})
    assert_array_equal(train.similarity("supplied", "disease"), supplied)
    assert not train.has_similarity("supplied", "mirna")


@pytest.mark.parametrize("side", ["mirna", "disease"])
@given(matrices)
def test_profile_similarities_equal_the_libraries(side, associations):
    train = with_random_semantic(associations)
    profiles = train.profiles(side)
    gip = train.similarity("gip", side)
    assert_allclose(gip, rbf_kernel(profiles, gamma=len(profiles) / max(profiles.sum(), 1)))
    assert_array_equal(gip, gip.T)
    assert_allclose(train.similarity("hamming", side), 1 - cdist(profiles, profiles, "hamming"))


def test_integrated_fills_only_the_zeros():
    semantic = np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]])
    train = train_on(np.eye(3), disease_matrices={"semantic": semantic})
    gap = np.exp(-2)
    for side in ("mirna", "disease"):
        assert_allclose(train.similarity("integrated", side), [[1, 0.5, gap], [0.5, 1, gap], [gap, gap, 1]])


def test_semantic_model_1_by_hand():
    # d0 and d1 are siblings under d2, which hangs under C1. d3 is elsewhere, and d4 is not in the tree.
    tree = {"d0": ["C1.1.1"], "d1": ["C1.1.2"], "d2": ["C1.1"], "d3": ["C2.1"]}
    expected = np.eye(5)
    expected[0, 1] = expected[1, 0] = (0.5 + 0.5 + 0.25 + 0.25) / (1.75 + 1.75)
    expected[:2, 2] = expected[2, :2] = (0.5 + 1 + 0.25 + 0.5) / (1.75 + 1.5)
    assert_allclose(train_on(np.eye(5), tree_numbers=tree).disease_similarity, expected)


def test_an_ancestor_with_two_numbers_counts_once_at_its_nearest():
    tree = {"d0": ["A1.1.1", "B1.5"], "d1": ["A1.2"]}
    train = train_on(np.eye(2), tree_numbers=tree, tree_terms={"A1": "root", "B1": "root"})
    # d0: itself 1, A1.1 0.5, root 0.5 (through B1). d1: itself 1, root 0.5.
    assert train.disease_similarity[0, 1] == pytest.approx((0.5 + 0.5) / (2 + 1.5))


def test_semantic_model_2_by_hand():
    tree = {"d0": ["C1.1"], "d1": ["C1.2"], "d2": ["C2"], "d3": ["C3"]}
    similarity = train_on(np.eye(4), tree_numbers=tree).similarity("semantic2", "disease")
    assert similarity[0, 1] == pytest.approx(np.log(2) / (np.log(2) + np.log(4)))
    assert similarity[0, 2] == 0


def test_mirnas_without_a_family_are_not_related():
    train = train_on(np.eye(4), families={"m0": "mir-17", "m2": "mir-17"})
    assert_array_equal(
        train.similarity("family", "mirna"), [[1, 0, 1, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]]
    )


def test_sequence_by_hand():
    hairpin = "UGAGGUAGUAGGUUGCAUAC"
    sequences = {
        "m0": hairpin,
        "m1": hairpin.replace("U", "T").lower(),
        "m2": hairpin[:10] + "C" + hairpin[11:],  # one mismatch
        "m3": hairpin[4:],  # a free gap at the end
        "m4": hairpin[:10] + "CC" + hairpin[10:],  # a gap inside
    }
    similarity = train_on(np.eye(7), sequences=sequences).similarity("sequence", "mirna")
    assert_allclose(similarity[0], [1, 1, 19 / 20, 16 / 20, 20 / 22, 0, 0])
    assert_array_equal(similarity[5], np.eye(7)[5])
    assert_array_equal(similarity, similarity.T)


@pytest.mark.parametrize(
    ("name", "side"),
    [
        *((name, "mirna") for name in ("functional", "family", "sequence", "supplied", "integrated")),
        *((name, "disease") for name in ("semantic", "semantic2", "disease_function", "supplied")),
    ],
)
def test_nothing_to_compute_from_is_an_error_not_an_empty_matrix(name, side):
    with pytest.raises(MissingInformation, match="similarity=gip"):
        train_on(np.eye(3)).similarity(name, side)


def test_the_error_gives_the_datasets_reason():
    with pytest.raises(MissingInformation, match="These are drugs"):
        train_on(np.eye(3), unavailable={"tree_numbers": "These are drugs."}).similarity(
            "semantic", "disease"
        )


def test_only_a_leaky_preset_gets_misim():
    known = {"mirna_matrices": {"misim2010": np.ones((2, 2))}, "leaky": ["misim2010"]}
    assert train_on(np.eye(2), allow_leaky=True, **known).similarity("misim2010", "mirna").all()
    with pytest.raises(MissingInformation, match="only similarity=published"):
        train_on(np.eye(2), **known).similarity("misim2010", "mirna")
    with pytest.raises(MissingInformation, match="gives no attribute 'misim2010_mirna_matrix'"):
        train_on(np.eye(2), allow_leaky=True).similarity("misim2010", "mirna")
