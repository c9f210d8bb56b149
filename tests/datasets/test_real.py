from dataclasses import replace

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench import load_dataset
from mdabench.core.registry import load_registry
from mdabench.data import fetch, known_with_twins, match_pairs, signature
from mdabench_datasets import Hmdd1, Hmdd2, Hmdd3, Hmdd4, Jiang2010, sources
from mdabench_datasets.annotate import annotate

pytestmark = pytest.mark.usefixtures("real_data")


@pytest.fixture(scope="module")
def hmdd2(real_data):
    return Hmdd2().load()


@pytest.mark.parametrize(
    ("loader", "counts", "pair"),
    [
        (Hmdd1, (271, 137, 1395), ("hsa-mir-21", "Breast Neoplasms")),
        (Hmdd2, (495, 383, 5430), ("hsa-mir-122", "Hepatitis C")),
        (Hmdd3, (853, 591, 12446), ("hsa-mir-122", "Hepatitis C")),
        (Hmdd4, (1119, 1456, 21213), ("hsa-mir-122", "Hepatitis C")),
        (Jiang2010, (99, 51, 242), ("hsa-mir-107", "MIM104300")),
    ],
)
def test_counts_and_a_named_pair(loader, counts, pair):
    dataset = loader().load()
    assert (*dataset.shape, dataset.pairs) == counts
    assert dataset.associations[dataset.mirnas.index(pair[0]), dataset.diseases.index(pair[1])]
    assert not dataset.simulated
    train = training(dataset)
    for similarity in (train.mirna_similarity, train.disease_similarity, train.similarity("family", "mirna")):
        assert_array_equal(similarity, similarity.T)
        assert 0 <= similarity.min() <= similarity.max() <= 1


def test_functional_similarity_of_all_pairs_is_the_matrix_that_mda_skf_stores(hmdd2):
    stored = scipy.io.loadmat(fetch(sources.HMDD2_SKF)[0])
    assert_array_equal(hmdd2.associations, stored["miRNA_disease_Y"])
    assert_allclose(training(hmdd2).mirna_similarity, stored["miRNA_Function_S"], atol=1e-6)
    for matrix in hmdd2.side_information.mirna_matrices.values():
        assert not np.allclose(matrix, stored["miRNA_Function_S"], atol=1e-3)


@pytest.mark.parametrize("name", ["hmdd1", "hmdd2", "hmdd3", "hmdd4", "jiang2010"])
def test_the_pinned_signature_is_that_of_the_data(real_data, name):
    assert load_registry().datasets[name].signature == signature(load_dataset(name))


def test_misim_is_symmetric_and_only_for_a_leaky_preset(hmdd2):
    misim = training(hmdd2, "misim2010", leaky=True).mirna_similarity
    assert_array_equal(misim, misim.T)
    assert not training(hmdd2).has_similarity("misim2010", "mirna")


def test_primary_sources_resemble_the_distributed_matrices(hmdd2):
    known = annotate(hmdd2.mirnas, hmdd2.diseases)
    assert (len(known.families), len(known.sequences)) == (464, 476)
    assert len(known.tree_numbers) >= 355
    train = training(replace(hmdd2, side_information=known))
    for name in ("semantic", "semantic2"):
        distributed = hmdd2.side_information.disease_matrices[name]
        assert np.corrcoef(train.similarity(name, "disease").ravel(), distributed.ravel())[0, 1] > 0.85


def test_names_that_the_sources_lack_are_explained():
    known = annotate(["MALAT1", "HOTAIR"], ["hsa2099", "hsa2100"])
    assert "covers 0 of the 2" in known.unavailable["tree_numbers"]
    assert "MALAT1" in known.unavailable["sequences"]


def test_jiang2010_says_how_it_differs():
    dataset = Jiang2010().load()
    assert_array_equal(training(dataset).disease_similarity, np.eye(51))
    assert all(word in " ".join(dataset.notes) for word in ("242", "225", "identity"))


def test_the_later_release_of_hmdd2(hmdd2):
    cells = match_pairs(hmdd2, Hmdd2().later_release()).cells
    assert (cells.sum(), (cells & ~known_with_twins(hmdd2)).sum()) == (9375, 7958)


@pytest.mark.parametrize("source", ["dbdemc", "mir2disease", "hmdd"])
def test_evidence_reaches_the_case_study_diseases(hmdd2, source):
    new = match_pairs(hmdd2, Hmdd2().evidence()[source]()).cells & ~known_with_twins(hmdd2)
    for disease in (
        "Colon Neoplasms",
        "Kidney Neoplasms",
        "lymphoma",
        "Prostatic Neoplasms",
        "Lung Neoplasms",
    ):
        assert new[:, hmdd2.diseases.index(disease)].any()
