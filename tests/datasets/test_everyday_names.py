from functools import cache

import numpy as np
import pytest

from mdabench import Dataset, InputError, load_dataset
from mdabench.data import Thesaurus, Vocabulary, find_name, term_keys
from mdabench.data.lookup import find_disease
from mdabench_datasets import everyday

TREE = {
    "C1": "Neoplasms",
    "C1.1": "Kidney Neoplasms",
    "C1.2": "Leukemia",
    "C1.3": "Carcinoma, Non-Small-Cell Lung",
    "C1.4": "Small Cell Lung Carcinoma",
    "C2": "Diabetes Mellitus, Type 2",
    "C3": "Alzheimer Disease",
    "C4": "Dermatitis, Atopic",
    "C5": "COVID-19",
    "C6": "Down Syndrome",
    "C7": "Lung Diseases",
    "A1": "Lung",
}
HEADINGS = dict(zip(term_keys(TREE.values()), TREE.values(), strict=True)) | {"D000001": "COVID-19"}
THESAURUS = Thesaurus(TREE, ("C",), everyday.names(), everyday.near_words())
DISEASES = [*list(TREE.values())[:7], "Lung Diseases", "Edema of My Own", "HCC"]
loaded = cache(load_dataset)


def dataset_with(thesaurus):
    vocabulary = Vocabulary(HEADINGS, thesaurus=thesaurus)
    return Dataset(np.ones((2, len(DISEASES))), ["a", "b"], DISEASES, vocabulary=vocabulary)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("nsclc", "Carcinoma, Non-Small-Cell Lung"),
        ("non-small cell lung cancer (NSCLC)", "Carcinoma, Non-Small-Cell Lung"),
        ("type II diabetes mellitus", "Diabetes Mellitus, Type 2"),
        ("leukaemia", "Leukemia"),
        ("renal tumours", "Kidney Neoplasms"),
        ("oedema of my own", "Edema of My Own"),
        ("hcc", "HCC"),  # the dataset's own name comes first
        ("covid19", "COVID-19"),  # the rest are only in the thesaurus
        ("D000001", "COVID-19"),
        ("Down's", "Down Syndrome"),
    ],
)
def test_own_words(typed, name):
    assert find_disease(typed, dataset_with(THESAURUS)) == name


@pytest.mark.parametrize(
    ("typed", "listed"), [("non-small cell lung cancer", "NSCLC"), ("leukemia", "Leukaemia")]
)
def test_a_disease_that_the_dataset_lists_in_everyday_words_is_no_cold_start(typed, listed):
    dataset = Dataset(
        np.eye(2), ["a", "b"], [listed, "Other"], vocabulary=Vocabulary(HEADINGS, thesaurus=THESAURUS)
    )
    assert find_disease(typed, dataset) == listed


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("AD", "Give one of: 'Alzheimer Disease', 'Dermatitis, Atopic'"),
        ("non-small cell lung cancr", "Did you mean 'Carcinoma, Non-Small-Cell Lung'"),
        ("lungs", "has no disease 'lungs'"),
        ("leukemia (NSCLC)", "has no disease"),
        ("", "has no disease"),
    ],
)
def test_what_is_unclear_is_not_guessed(typed, message):
    with pytest.raises(InputError, match=message):
        find_disease(typed, dataset_with(THESAURUS))


def test_the_thesaurus_merges_no_names():
    assert dataset_with(THESAURUS).fingerprint == dataset_with(Thesaurus()).fingerprint
    with pytest.raises(InputError):
        find_name("NSCLC", dataset_with(THESAURUS), "disease")


def test_an_unknown_name_is_called_by_the_word_for_its_side():
    dataset = Dataset(np.eye(2), ["aspirin", "statin"], ["COX1", "HMGCR"], sides=("drug", "target"))
    with pytest.raises(InputError, match="has no drug 'zzz'"):
        find_name("zzz", dataset, "mirna")
    with pytest.raises(InputError, match="has no target 'zzz'"):
        find_disease("zzz", dataset)


def test_own_words_on_real_data(real_data):
    dataset = loaded("hmdd4")
    assert set(everyday.NAMES) <= dataset.vocabulary.thesaurus.diseases
    expected = {
        "type 2 diabetes": "Diabetes Mellitus, Type 2",
        "non-small cell lung cancer": "Carcinoma, Non-Small-Cell Lung",
        "HCC": "Carcinoma, Hepatocellular",
        "lung adenocarcinoma": "Adenocarcinoma of Lung",
        "covid": "COVID-19",
        "acute myeloid leukaemia": "Leukemia, Myeloid, Acute",
        "cirrhosis": "Liver Cirrhosis",
        "MESH:D008175": "Lung Neoplasms",
    }
    assert {typed: find_disease(typed, dataset) for typed in expected} == expected
