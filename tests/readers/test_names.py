import numpy as np
import pytest

from mdabench import Dataset, InputError, PairList
from mdabench.data import (
    Vocabulary,
    disease_key,
    find_name,
    known_with_twins,
    match_pairs,
    mirna_key,
    term_keys,
    twin_groups,
)

DISEASES = [
    "Colon Neoplasms",
    "Colonic Neoplasms",
    "Carcinoma Hepatocellular",
    "Lung Neoplasms",
    "Lung Diseases",
    "Stomach Neoplasms",
]
TERMS = {
    **{name: name for name in DISEASES},
    **dict.fromkeys(["Colon Neoplasms", "Colon Cancer"], "Colonic Neoplasms"),
    **dict.fromkeys(["Gastric Cancer", "Stomach Cancer"], "Stomach Neoplasms"),
    "Lung Cancer": "Lung Neoplasms",
    "Sjogren Syndrome": "Sjogren's Syndrome",
}
VOCABULARY = Vocabulary(
    dict(zip(term_keys(TERMS), TERMS.values(), strict=True)) | {"D000001": "Lung Neoplasms"},
    {"hsa-mir-125": "hsa-mir-125b"},
)
MIRNAS = ["hsa-mir-21", "hsa-mir-125b-1", "hsa-mir-125b-2"]
PAIRS = np.array([[0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0]])
DATASET = Dataset(PAIRS, MIRNAS, DISEASES, vocabulary=VOCABULARY)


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


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("cancers, GASTRIC", "Stomach Neoplasms"),
        ("Sjögren\u2019s syndrome", "Sjogren's Syndrome"),
        ("MESH:D000001", "Lung Neoplasms"),
        ("lung cancer (LC)", "Lung Neoplasms"),
        ("lung cancer (NSCLC)", None),
        ("lung cancer (colon cancer)", None),
        ("lung", None),
    ],
)
def test_heading(name, heading):
    assert VOCABULARY.heading(name) == heading


def test_a_pair_is_known_under_a_synonym_and_a_sibling_locus():
    assert (twin_groups(DATASET, "disease"), twin_groups(DATASET, "mirna")) == ([[1, 0]], [[2, 1]])
    assert known_with_twins(DATASET)[:, :3].astype(int).tolist() == [[1, 1, 0], [0, 0, 1], [0, 0, 1]]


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


@pytest.mark.parametrize(
    ("query", "side", "found"),
    [
        ("lung cancer", "disease", [3]),
        ("Carcinoma, Hepatocellular", "disease", [2]),
        ("Colon Neoplasms", "disease", [1, 0]),
        ("miR-125-5p", "mirna", [2, 1]),
    ],
)
def test_the_twin_with_most_pairs_is_found_first(query, side, found):
    assert find_name(query, DATASET, side) == found


@pytest.mark.parametrize("query", ["lung", "lung cancr", "Lung Neoplsms"])
def test_a_near_miss_is_never_guessed(query):
    with pytest.raises(InputError, match=r"Did you mean.*'Lung Neoplasms'"):
        find_name(query, DATASET, "disease")
