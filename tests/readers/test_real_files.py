"""The public files that researchers arrive with, against the counts in their manifest."""

import json
from pathlib import Path

import pandas as pd
import pytest

from mdabench import InputError, load_dataset
from mdabench.data import twin_groups

# Role -> the flag that its message must name, the option that answers it, and the counts that follow.
AMBIGUOUS = {
    "hmdd2/skf_bundle": ("--variable", {"variable": "miRNA_disease_Y"}, (495, 383, 5430)),
    "example/transposed_mat": ("--orientation", {"orientation": "disease-mirna"}, (495, 383, 5430)),
    "example/signed_matrix": ("--positive", {"positive": "nonzero"}, (348, 210, 4264)),
}


@pytest.fixture(scope="module")
def manifest(real_data):
    path = Path(real_data, "manifest.json")
    if not path.exists():
        pytest.skip("the download cache has no manifest.json")
    entries = json.loads(path.read_text("utf-8"))
    return {e["role"].split()[0]: {**e["format"], "path": str(path.parent / e["file"])} for e in entries}


def counts(dataset):
    return (*dataset.shape, dataset.pairs)


def test_every_association_file(manifest, read):
    files = {role: file for role, file in manifest.items() if file.get("kind") in ("edges", "matrix", "mat")}
    assert AMBIGUOUS.keys() < files.keys()
    for role, file in files.items():
        if role in AMBIGUOUS:
            flag, options, expected = AMBIGUOUS[role]
            with pytest.raises(InputError, match=flag):
                read(file["path"])
        else:
            options, expected = {}, (*file.get("distinct", file["shape"]), file["associations"])
        assert counts(read(file["path"], keep_names=True, **options)) == expected, role


def test_raw_hmdd2_folds_to_the_benchmark(manifest, read, pairs_of):
    names = {f"{side}_names": manifest[f"hmdd2/{side}_names"]["path"] for side in ("mirna", "disease")}
    raw, benchmark = (
        read(manifest["raw/hmdd2_alldata"]["path"]),
        read(manifest["hmdd2/associations"]["path"], **names),
    )
    assert counts(raw) == counts(benchmark) == (495, 380, 5425)
    assert sorted(m for m, _ in pairs_of(raw)) == sorted(m for m, _ in pairs_of(benchmark))


def test_a_database_download_loads_with_synonyms_merged(manifest):
    path = manifest["hmdd3_full/reports"]["path"]
    assert (
        counts(load_dataset(data={"path": path, "disease_column": "disease", "keep_names": True}))[2] == 18732
    )
    merged = load_dataset(data={"path": path, "disease_column": "disease"})
    assert not twin_groups(merged, "disease") + twin_groups(merged, "mirna")
    assert keyed_reports(merged) == keyed_reports(load_dataset("hmdd3_full"))


def keyed_reports(dataset):
    key, reports = dataset.vocabulary.key, dataset.attributes["reports"].values
    mirnas, diseases = ([key(name, side) for name in dataset.names(side)] for side in ("mirna", "disease"))
    return {(mirnas[row], diseases[column], *rest) for row, column, *rest in reports.itertuples(index=False)}


def origins(dataset):
    return {name: own.origin for name, own in dataset.attributes.items() if name.startswith("supplied")}


@pytest.mark.parametrize(
    ("pairs", "side", "honest", "leaky"),
    [
        ("hmdd1/associations", "mirna", [], ["hmdd1/FS"]),
        ("hmdd1/associations", "disease", ["hmdd1/SS"], []),
        ("hmdd2/associations", "mirna", ["#miRNA_Sequences_Needle_S"], ["hmdd2/FS", "#miRNA_Function_S"]),
        ("hmdd2/associations", "disease", ["hmdd2/SS1", "hmdd2/SS2", "#disease_Function_S"], []),
        ("hmdd3.2_853x591/associations", "disease", ["hmdd3.2_853x591/SS"], []),
        ("example/drug_target_named_tsv", "mirna", ["example/drug_target_sim_dg"], []),
        ("example/drug_target_named_tsv", "disease", ["example/drug_target_sim_dc"], []),
    ],
)
def test_only_the_leaky_matrices_are_marked(pairs, side, honest, leaky, manifest):
    for role in honest + leaky:
        file = manifest["hmdd2/skf_bundle"]["path"] + role if role[0] == "#" else manifest[role]["path"]
        dataset = load_dataset(
            data={"path": manifest[pairs]["path"], f"{side}_similarity": file}, independent=True
        )
        assert [*origins(dataset).values()] == ["suspected" if role in leaky else "declared"], role


def test_a_part_of_misim_is_known_by_its_names(manifest, tmp_path):
    hmdd2 = load_dataset("hmdd2")
    misim = pd.DataFrame(hmdd2.side_information.mirna_matrices["misim2010"], hmdd2.mirnas, hmdd2.mirnas)
    (0.9 * misim.iloc[::3, ::3]).round(2).to_csv(tmp_path / "part.csv")
    files = {"path": manifest["raw/hmdd3.2_alldata"]["path"], "mirna_similarity": str(tmp_path / "part.csv")}
    assert origins(load_dataset(data=files, independent=True)) == {"supplied_mirna_matrix": "suspected"}
