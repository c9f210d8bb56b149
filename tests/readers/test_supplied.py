from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel

from helpers import runs
from mdabench import Attribute, InputError

RNG = np.random.default_rng(0)
MIRNAS = sorted(f"hsa-mir-{i}" for i in range(1, 41))
DISEASES = [f"Disease {i:02}" for i in range(25)]
A = ((RNG.random((40, 25)) < 0.15) | np.tile(np.eye(25, dtype=bool), (2, 1))[:40]).astype(int)
SM, SD = (rbf_kernel(RNG.random((size, 3)), gamma=3) for size in A.shape)


def gip(profiles, scale=1):
    return rbf_kernel(profiles, gamma=scale / profiles.sum(axis=1).mean())


def functional():
    def best_match(a, b):
        block = SD[np.ix_(a > 0, b > 0)]
        return (block.max(axis=0).sum() + block.max(axis=1).sum()) / sum(block.shape)

    return np.array([[best_match(a, b) for b in A] for a in A])


@pytest.fixture
def load(write, read):
    def load(mirna=None, disease=None, pairs=A):
        files = {}
        for side, matrix in (("mirna", mirna), ("disease", disease)):
            if matrix is not None:
                named = isinstance(matrix, pd.DataFrame)
                text = pd.DataFrame(matrix).to_csv(header=named, index=named)
                files[f"{side}_similarity"] = write(text, f"{side}.csv")
        return read(write(pd.DataFrame(pairs, MIRNAS, DISEASES).to_csv()), **files)

    return load


def test_joined_by_name_in_any_order(load):
    shuffled = pd.DataFrame(SM, MIRNAS, MIRNAS).iloc[RNG.permutation(40), RNG.permutation(40)]
    known = load(shuffled.rename(index=str.upper), SD).attributes
    np.testing.assert_allclose(known["supplied_mirna_matrix"].values, SM, atol=1e-12)
    np.testing.assert_allclose(known["supplied_disease_matrix"].values, SD, atol=1e-12)


def test_merged_names_are_averaged_and_missing_ones_are_counted(write, read):
    names = ["hsa-mir-1-1", "hsa-mir-1-2", "hsa-mir-2", "hsa-mir-99"]
    values = [[1, 0.9, 0.2, 0], [0.9, 1, 0.6, 0], [0.2, 0.6, 1, 0], [0, 0, 0, 1]]
    similarity = write(pd.DataFrame(values, names, names).to_csv(), "s.csv")
    dataset = read(write("hsa-mir-3,Asthma\nhsa-mir-2,Asthma\nhsa-mir-1,Pain\n"), mirna_similarity=similarity)
    expected = [[1, 0.4, 0], [0.4, 1, 0], [0, 0, 1]]
    np.testing.assert_allclose(dataset.attributes["supplied_mirna_matrix"].values, expected)
    assert "The miRNA similarity lacks 1 of 3 names; they get 0." in dataset.notes


def test_a_bare_matrix_follows_the_name_file(write, read):
    pairs, similarity = write("b1,Asthma\na1,Asthma\nc1,Pain\n"), write("1 .3 0\n.3 1 0\n0 0 1\n", "s.txt")
    with pytest.raises(InputError, match=r"order is unknown.*--mirna-names"):
        read(pairs, mirna_similarity=similarity)
    dataset = read(pairs, mirna_similarity=similarity, mirna_names=write("c1\na1\nb1\n", "m.txt"))
    assert dataset.mirnas == ("c1", "a1", "b1")
    assert dataset.associations.tolist() == [[0, 1], [1, 0], [1, 0]]
    assert dataset.attributes["supplied_mirna_matrix"].values[0, 1] == 0.3


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (SM[:39], "must be square"),
        (SM[:39, :39], "39 x 39, but there are 40 miRNAs"),
        (SM * 100, "line 1: .* holds 100. Rescale"),
        (np.triu(SM), "must be symmetric"),
        (1 - SM, "distance"),
        (pd.DataFrame(SD, DISEASES, DISEASES), "none of its names"),
        (pd.DataFrame(SM, MIRNAS, [*MIRNAS[:-1], "other"]), "need the same names"),
    ],
)
def test_bad_matrices(matrix, message, load):
    with pytest.raises(InputError, match=message):
        load(matrix)


@pytest.mark.parametrize(
    ("mirna", "disease", "message"),
    [
        (gip(A), None, "mirna.csv equals the GIP .* similarity=gip"),
        (gip(A).round(2), None, "equals the GIP"),
        (gip(A, scale=0.3).round(4), None, "equals the GIP"),
        (pd.DataFrame(gip(A), MIRNAS, MIRNAS).iloc[::-1, ::-1], None, "equals the GIP"),
        (None, gip(A.T), "disease.csv equals the GIP .* --disease-similarity"),
        (np.where(SM > 0.3, SM, gip(A)), None, "of the cells compared, the GIP .* similarity=integrated"),
        (functional(), SD, "equals the functional .* similarity=leak_free"),
        (cosine_similarity(A), None, "equals the cosine"),
    ],
)
def test_a_similarity_of_all_pairs_is_refused(mirna, disease, message, load):
    with pytest.raises(InputError, match=message):
        load(mirna, disease)


@pytest.mark.parametrize(
    "matrix", [SM, SM.round(1), SM.round(2), np.eye(40), np.ones((40, 40)), (SM > 0.5) * 1]
)
def test_an_honest_similarity_is_not(matrix, load):
    assert load(matrix, SD).notes == ()


def test_an_unknown_formula_of_the_pairs_is_flagged(load, tmp_path):
    pairs = np.tile(A[:10], (4, 1))
    secret = rbf_kernel(pairs @ np.random.default_rng(1).random((25, 4)))
    dataset = load(secret, pairs=pairs)
    assert any(note.startswith("POSSIBLE LEAK") for note in dataset.notes)
    dataset = replace(
        dataset, attributes={**dataset.attributes, "semantic_disease_matrix": Attribute(SD, "disease")}
    )
    found = runs(
        tmp_path, dataset=dataset, similarity=["gip", "supplied"], protocol="kfold", predictor="rlsmda"
    )
    assert [run.manifest.inputs for run in found] == ["clean", "clean", "leaky"]
