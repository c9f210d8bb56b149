import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from mdabench import InputError

RNG = np.random.default_rng(0)
MIRNAS = sorted(f"hsa-mir-{i}" for i in range(1, 41))
DISEASES = [f"Disease {i:02}" for i in range(25)]
A = ((RNG.random((40, 25)) < 0.15) | np.tile(np.eye(25, dtype=bool), (2, 1))[:40]).astype(int)
SM, SD = (rbf_kernel(RNG.random((size, 3)), gamma=3) for size in A.shape)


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


def test_flags_get_past_gaps_and_asymmetry(write, read):
    pairs, path = write("1 0\n0 1\n1 1\n", "a.txt"), write("1,NA,0.2\n,1,0\n0.8,0,1\n", "s.csv")
    options = {"layout": "matrix", "mirna_similarity": path}
    for flag in "nan_as_zero", "symmetrize":
        with pytest.raises(InputError, match=flag.replace("_", "-")):
            read(pairs, **options)
        with pytest.raises(InputError, match="no effect"):
            read(pairs, **{flag: True})
        options[flag] = True
    values = read(pairs, **options).attributes["supplied_mirna_matrix"].values
    assert values.tolist() == [[1, 0, 0.5], [0, 1, 0], [0.5, 0, 1]]


@pytest.mark.parametrize("form", ["{a},{b},{s}", "{s}\t{b}\t{a}", "{i} {j} {s}"])
def test_scored_pairs(form, write, read):
    cells = zip(*np.triu_indices(40, 1), strict=True)
    text = "".join(form.format(a=MIRNAS[i], b=MIRNAS[j], i=i, j=j, s=SM[i, j]) + "\n" for i, j in cells)
    dataset = read(write(pd.DataFrame(A, MIRNAS, DISEASES).to_csv()), mirna_similarity=write(text, "s.txt"))
    np.testing.assert_allclose(dataset.attributes["supplied_mirna_matrix"].values, SM, atol=1e-12)


def test_a_similarity_with_a_name_file_of_its_own(write, read):
    dataset = read(
        write(pd.DataFrame(A, MIRNAS, DISEASES).to_csv()),
        mirna_similarity=write(pd.DataFrame(SM[::-1, ::-1]).to_csv(header=False, index=False), "s.csv"),
        mirna_similarity_names=write("\n".join(MIRNAS[::-1]), "names.txt"),
    )
    np.testing.assert_allclose(dataset.attributes["supplied_mirna_matrix"].values, SM, atol=1e-12)


def test_scored_pairs_with_two_spellings_or_a_missing_first_score(write, read):
    pairs = write("hsa-mir-1,Asthma\nhsa-mir-2,Gout\nhsa-mir-2,Pain\n")
    path = write("a,b,score\nASTHMA,Gout,0.4\nAsthma,Pain,0.2\n", "s.csv")
    values = read(pairs, disease_similarity=path).attributes["supplied_disease_matrix"].values
    np.testing.assert_allclose(values, [[1, 0.4, 0.2], [0.4, 1, 0], [0.2, 0, 1]])
    with pytest.raises(InputError, match=r"line 1: .*--nan-as-zero"):
        read(pairs, disease_similarity=write("Asthma,Gout,n/a\nAsthma,Pain,0.2\nGout,Pain,0.1\n", "s.csv"))


def test_a_header_above_numbered_names_is_no_name(write, read):
    names = write("id, disease\n1, Asthma\n2, Gout\n3, Pain\n", "names.txt")
    assert read(write("1 1\n2 3\n"), disease_names=names).diseases == ("Asthma", "Gout", "Pain")
