import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench import PairList, load_dataset, predict
from mdabench.candidates.queries import all_pairs
from mdabench.core.registry import load_registry
from mdabench.data import fetch, known_with_twins, match_pairs, mirna_key, signature
from mdabench.run.ranking import Ranker
from mdabench_datasets import Hmdd1, Hmdd2, Hmdd3, Hmdd4, Jiang2010, Synergymd, sources
from mdabench_datasets.annotate import annotate, public_vocabulary
from mdabench_protocols import Temporal

pytestmark = pytest.mark.usefixtures("real_data")
BUILT_IN = ["hmdd1", "hmdd2", "hmdd3", "hmdd4", "synergymd", "jiang2010"]
loaded = cache(load_dataset)


@pytest.fixture(scope="module")
def hmdd2(real_data):
    return Hmdd2().load()


@pytest.mark.parametrize(
    ("loader", "counts", "pair"),
    [
        (Hmdd1, (271, 137, 1395), ("hsa-mir-21", "Breast Neoplasms")),
        (Hmdd2, (495, 383, 5430), ("hsa-mir-122", "Hepatitis C")),
        (Hmdd3, (853, 591, 12446), ("hsa-mir-122", "Hepatitis C")),
        (Hmdd4, (1399, 1752, 31856), ("hsa-mir-124", "Lung Neoplasms")),
        (Synergymd, (1119, 1456, 21213), ("hsa-mir-122", "Hepatitis C")),
        (Jiang2010, (99, 51, 242), ("hsa-mir-107", "Alzheimer Disease")),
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


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_pinned_signature_is_that_of_the_data(real_data, name):
    assert load_registry().datasets[name].signature == signature(loaded(name))


def test_misim_is_symmetric_and_only_for_a_leaky_preset(hmdd2):
    misim = training(hmdd2, "misim2010", leaky=True).mirna_similarity
    assert_array_equal(misim, misim.T)
    assert not training(hmdd2).has_similarity("misim2010", "mirna")


def test_primary_sources_resemble_the_distributed_matrices(hmdd2):
    known = annotate(hmdd2.mirnas, hmdd2.diseases, public_vocabulary())
    assert min(len(known.families), len(known.sequences)) > 464
    assert len(known.tree_numbers) >= 355
    train = training(replace(hmdd2, side_information=known))
    for name in ("semantic", "semantic2"):
        distributed = hmdd2.side_information.disease_matrices[name]
        assert np.corrcoef(train.similarity(name, "disease").ravel(), distributed.ravel())[0, 1] > 0.85


def test_names_that_the_sources_lack_are_explained():
    known = annotate(["MALAT1", "HOTAIR"], ["hsa2099", "hsa2100"], public_vocabulary())
    assert "covers 0 of the 2" in known.unavailable["tree_numbers"]
    assert "MALAT1" in known.unavailable["sequences"]


def test_jiang2010_says_how_it_differs():
    dataset = Jiang2010().load()
    assert_array_equal(training(dataset).disease_similarity, np.eye(51))
    assert all(word in " ".join(dataset.notes) for word in ("242", "225", "identity"))


def test_temporal_tests_a_pair_once_and_only_under_its_own_disease():
    dataset = loaded("hmdd2")
    (fold,) = Temporal().split(dataset, None)
    tested = pd.Series(np.array(dataset.diseases)[fold.columns]).value_counts()
    # The release's own map takes each of these to another disease, or they are a lesser twin.
    wrong = {"Aging", "Cryptosporidium", "Synapses", "Stomach Diseases", "Adenoma", "Colon Neoplasms"}
    assert wrong.isdisjoint(tested.index)
    # Melanoma has no twin, so the list alone says which of its pairs must be tested.
    column = dataset.diseases.index("Melanoma")
    listed = {mirna_key(mirna) for mirna, disease in Hmdd2().later_release().pairs if disease == "Melanoma"}
    unknown = set(np.array(dataset.mirnas)[~known_with_twins(dataset)[:, column]])
    found = set(np.array(dataset.mirnas)[fold.rows[fold.columns == column]])
    assert found ^ (listed & unknown) <= {"hsa-mir-663", "hsa-mir-663a"}  # one miRNA, renamed
    assert len(found) > 40
    assert {"Colorectal Neoplasms", "Hepatitis C", "Uterine Cervical Neoplasms"} <= set(tested.index)


@cache
def medic():
    """Name -> MeSH id, read apart from the product's vocabulary. OMIM's names, in capitals, are left out."""
    ids = {}
    for line in fetch(sources.MEDIC)[0].read_text().replace("&apos;", "'").splitlines():
        own, names = line.split("||")
        ids |= {
            name.lower(): own for name in names.split("|") if not name.isupper() and re.search(r"D\d", own)
        }
    return ids


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_candidate_is_known_under_a_synonym_or_a_sibling_locus(name):
    dataset = loaded(name)
    mirnas = np.array([re.sub(r"(\d[a-z]*)-\d$", r"\1", own) for own in dataset.mirnas])
    # A heading of today is its own disease, even if it was another's synonym in 2012.
    today = set(pd.read_csv(fetch(sources.MESH_HEADINGS_2024)[0], sep="\t")["Disease Name"])
    today |= {line.partition(";")[0] for line in fetch(sources.MESH_TREE_2022)[0].read_text().splitlines()}
    first = {own: line for line, own in enumerate(dataset.diseases)}
    diseases = np.array([medic().get(own.strip().lower(), own) for own in first])
    for key in set(diseases):
        headings = [own for own in np.array(dataset.diseases)[diseases == key] if own in today]
        for own in headings if len(headings) > 1 else ():
            diseases[first[own]] = f"#{first[own]}"
    known = pd.DataFrame(dataset.associations > 0).groupby(mirnas).transform("any")
    known = known.T.groupby(diseases).transform("any").T.to_numpy()
    assert known.sum() > dataset.pairs or name in ("hmdd1", "hmdd4", "jiang2010")
    assert not (all_pairs(dataset).candidates(known_with_twins(dataset)) & known).any()
    assert not (Ranker.of(dataset)._new_candidates & known).any()


def test_hmdd4_holds_every_pair_of_v32_and_of_synergymd(real_data):
    hmdd4, part = loaded("hmdd4"), loaded("synergymd")
    pairs = [(part.mirnas[row], part.diseases[column]) for row, column in np.argwhere(part.associations)]
    table = pd.read_csv(fetch(sources.HMDD32_REPORTS)[0], encoding="latin-1")
    for workbook in Path(real_data).glob("*/Timely-MDA/*/data/associations/alldata.xlsx"):  # a second copy
        table = pd.concat([table, pd.read_excel(workbook, engine="calamine")])
    match = match_pairs(
        hmdd4, PairList("both", pairs + list(zip(table["mir"], table["disease"], strict=True)))
    )
    assert match.unmatched_pairs == 0
    assert_array_equal(match.cells, hmdd4.associations > 0)
    assert {"hsa-mir-1", "hsa-mir-9", "hsa-mir-124"} <= set(hmdd4.mirnas)


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_honest_matrix_is_suspected_and_no_known_id_is_bare(name):
    dataset = loaded(name)
    assert "suspected" not in {own.origin for own in dataset.all_attributes.values()}
    ids = [own for own in dataset.diseases if re.fullmatch(r"([CD]|MIM)\d+", own)]
    text = fetch(sources.MEDIC)[0].read_text()
    assert not [own for own in ids if own[0] == "D" or f"{own.removeprefix('MIM')}|" in text]


def test_renamed_mirnas_have_sequences():
    dataset = loaded("hmdd1")
    lacking = set(dataset.mirnas) - dataset.side_information.sequences.keys()
    assert lacking == {"hsa-mir-220", "hsa-mir-453"}  # miRBase withdrew their hairpins


def test_a_synonym_ranks_the_full_column_without_its_twins_pairs(tmp_path):
    options = {"dataset": loaded("hmdd2"), "predictor": "popularity", "out": tmp_path, "top": 500}
    table = predict(disease=["gastric cancer", "Colon Neoplasms"], **options)
    assert set(table["disease"]) == {"Stomach Neoplasms", "Colonic Neoplasms"}
    assert "hsa-mir-23a" not in set(table["mirna"][table["disease"] == "Stomach Neoplasms"])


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
