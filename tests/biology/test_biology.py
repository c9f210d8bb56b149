"""The biological inputs, against facts known from elsewhere, and their similarities by hand."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import training
from mdabench import Attribute, Dataset, InputError, MissingInformation
from mdabench.cli.main import main
from mdabench.core.arrays import digest
from mdabench_datasets import biology as module
from mdabench_datasets.biology import biology
from mdabench_field import Hdmp

MIRNAS = ["hsa-mir-21", "hsa-mir-17", "hsa-mir-18a", "hsa-mir-125b", "hsa-mir-125b-2", "hsa-mir-99999"]
DISEASES = ["Breast Neoplasms", "breast cancer", "D003550", "Made-up Disease"]


def with_attributes(attributes, mirnas=MIRNAS, diseases=DISEASES):
    return training(
        Dataset(np.eye(len(mirnas), len(diseases)), mirnas, diseases, attributes=attributes), "gip"
    )


@pytest.fixture(scope="module")
def real(real_data):
    return with_attributes(biology(MIRNAS, DISEASES))


def test_genes(real):
    targets, genes = real.attribute("target_genes"), real.attribute("disease_genes")
    assert {"PTEN", "PDCD4"} <= set(targets[0]) and targets[3] == targets[4] and targets[5] is None
    assert "BRCA2" in genes[0] and genes[1] == genes[0] and "CFTR" in genes[2] and genes[3] is None


def test_positions_and_the_cluster_of_mir_17(real):
    chromosomes = [loci and sorted(locus[0] for locus in loci) for loci in real.attribute("genomic_position")]
    assert chromosomes == [["chr17"], ["chr13"], ["chr13"], ["chr11", "chr21"], ["chr21"], None]
    assert np.argwhere(np.triu(real.similarity("cluster", "mirna"), 1)).tolist() == [[1, 2], [3, 4]]


def test_expression_conservation_and_scope_notes(real):
    expression, notes = real.attribute("expression"), real.attribute("scope_notes")
    assert expression.shape == (6, 135) and expression.mean(axis=1).argmax() == 0 and not expression[5].any()
    assert real.attribute("conservation").tolist() == [[0, 0, 0, 1]] * 5 + [[0, 0, 0, 0]]
    assert "breast" in notes[0].lower() and "exocrine" in notes[2].lower() and notes[3] is None


def test_the_revision_changes_with_what_the_readers_return(real):
    """The fingerprints hold only the revision, so stored runs would outlive a silent change."""
    values = [real.attribute(name) for name in biology(MIRNAS, DISEASES)]
    found = digest([own.round(6).tolist() if isinstance(own, np.ndarray) else own for own in values])
    assert (module.REVISION, found) == (1, "63ba95bd9d1bb650")


def test_a_failed_download_fails_only_its_reader_and_is_not_taken_for_absence(monkeypatch):
    def fetch(*files):
        raise InputError("Could not download hsa.gff3")

    monkeypatch.setattr(module, "fetch", fetch)
    attributes = biology(MIRNAS, DISEASES)
    doubtful = [name for name, own in attributes.items() if own.origin != "independent"]
    assert doubtful == ["target_genes", "expression"]
    with pytest.raises(InputError, match="Could not download"):
        Hdmp().score(with_attributes(attributes))


def test_shared_genes_by_hand():
    lists = [["A", "B", "B"], ["B", "C", "D"], None, []]
    train = with_attributes({"disease_genes": Attribute(lists, "disease")})
    expected = np.eye(4)
    expected[0, 1] = expected[1, 0] = 1 / 4
    assert_allclose(train.similarity("disease_genes", "disease"), expected)
    with pytest.raises(MissingInformation, match="needs lists of genes"):
        train.similarity("target_genes", "mirna")


def test_clusters_by_hand():
    loci = [
        [("1", "+", 1, 100)],
        [("1", "+", 10_101, 10_200)],  # 10,000 bases lie between
        [("1", "+", 20_000, 20_100)],  # joined through the one before
        [("1", "+", 30_102, 30_200)],  # 10,001 bases
        [("1", "-", 200, 300), ("2", "+", 200, 300)],
        None,
    ]
    train = with_attributes({"genomic_position": Attribute(loci, "mirna")})
    expected = np.eye(6)
    expected[:3, :3] = 1
    assert_array_equal(train.similarity("cluster", "mirna"), expected)


def test_mdabench_data_shows_their_coverage(real_data, capsys):
    assert main(["data", "dataset=hmdd2"]) == 0
    assert re.search(r"target_genes \(unverified, 2015-05\): 3\d\d of 495 miRNAs", capsys.readouterr().out)
