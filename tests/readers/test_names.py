import numpy as np
import pytest

from mdabench import Dataset, InputError, PairList
from mdabench.data import disease_key, find_name, known_with_twins, match_pairs, mirna_key, twin_groups

DISEASES = [
    "Colon Neoplasms",
    "Colonic Neoplasms",
    "Carcinoma Hepatocellular",
    "Lung Neoplasms",
    "Lung Diseases",
    "Stomach Neoplasms",
]
MIRNAS = ["hsa-mir-21", "hsa-mir-125b-1", "hsa-mir-125b-2"]
DATASET = Dataset(np.eye(3, 6), MIRNAS, DISEASES)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (" Hsa-miR-21-5p ", "hsa-mir-21"),
        ("miR-21*", "hsa-mir-21"),
        ("has-miR-21", "hsa-mir-21"),
        ("hsa\u2011mir\u201121", "hsa-mir-21"),
        ("hsa-miR-125b-1-3p", "hsa-mir-125b"),
        ("hsa-mir-1302-11", "hsa-mir-1302"),
        ("hsa-let-7a-2", "hsa-let-7a"),
        ("hsa-mir-1", "hsa-mir-1"),
        ("hsa-mir-1-2", "hsa-mir-1"),
        ("mmu-miR-21a-5p", "mmu-mir-21a"),
        ("hsa-miR-17-92", "hsa-mir-17-92"),
        ("NKX2-1", "nkx2-1"),
        (
            "miRNA 21",
            "mirna 21",
        ),  # The 21st row of a matrix with no names must not get hsa-mir-21's sequence.
    ],
)
def test_mirna_key(name, key):
    assert mirna_key(name) == key


def test_disease_key_folds_only_case_spaces_and_commas():
    assert disease_key(" Carcinoma,\u00a0 HEPATOCELLULAR") == disease_key("carcinoma_hepatocellular")
    assert disease_key("Colon Neoplasms") != disease_key("Colonic Neoplasms")


def test_a_pair_is_known_under_its_twin():
    assert twin_groups(DISEASES) == [[0, 1]]
    assert known_with_twins(DATASET)[:, :3].astype(int).tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_evidence_is_matched_by_synonym_and_the_rest_is_counted():
    pairs = [
        ("hsa-miR-21-5p", "hepatocellular carcinoma (HCC)"),
        ("hsa-miR-125b", "colon cancer"),
        ("hsa-mir-21", "gastric cancer (stomach cancer)"),
        ("hsa-mir-21", "non-small cell lung cancer (NSCLC)"),
        ("hsa-mir-21", "lung cancer (metastatic)"),
        ("hsa-mir-9", "lung cancer"),
    ]
    match = match_pairs(DATASET, PairList("evidence", pairs))
    assert np.argwhere(match.cells).tolist() == [[0, 2], [0, 5], [1, 0], [1, 1], [2, 0], [2, 1]]
    assert match.unmatched_mirnas == ["hsa-mir-9"]
    assert match.unmatched_diseases == ["lung cancer (metastatic)", "non-small cell lung cancer (NSCLC)"]
    assert match.unmatched_pairs == 3


def test_a_name_map_replaces_the_rule():
    pairs = [("hsa-mir-21", "NSCLC"), ("hsa-mir-21", "colon cancer"), ("hsa-mir-21", "stomach neoplasms")]
    match = match_pairs(DATASET, PairList("later", pairs, {"lung neoplasms": ["NSCLC"]}))
    assert np.argwhere(match.cells).tolist() == [[0, 3], [0, 5]]


@pytest.mark.parametrize(
    ("query", "found"),
    [("lung cancer", [3]), ("Carcinoma, Hepatocellular", [2]), ("colonic neoplasms", [0, 1])],
)
def test_find_disease(query, found):
    assert find_name(query, DISEASES, "disease") == found


def test_find_mirna_prefers_the_exact_locus():
    assert find_name("hsa-miR-125b-2", MIRNAS, "mirna") == [2]
    assert find_name("miR-125b-5p", MIRNAS, "mirna") == [1, 2]


@pytest.mark.parametrize("query", ["lung", "lugn cancer", "Lung Neoplsms"])
def test_a_near_miss_is_never_guessed(query):
    with pytest.raises(InputError, match=r"Did you mean.*'Lung Neoplasms'"):
        find_name(query, DISEASES, "disease")
