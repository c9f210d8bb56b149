"""The public files that researchers arrive with, against the counts in their manifest."""

import json
from pathlib import Path

import pytest

from mdabench import InputError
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


def test_hmdd2_has_five_twins(manifest, read):
    names = manifest["hmdd2/disease_names"]["path"]
    diseases = read(manifest["hmdd2/associations"]["path"], disease_names=names, keep_names=True).diseases
    first = [diseases[group[0]].split()[0] for group in twin_groups(diseases)]
    assert first == ["Colon", "Glioblastoma", "Osteosarcoma", "Prostate", "Stomach"]


def test_only_the_leaky_matrix_of_mda_skf_is_refused(manifest, read):
    path = manifest["hmdd2/skf_bundle"]["path"]
    options = {"variable": "miRNA_disease_Y", "disease_similarity": f"{path}#disease_Sem_S"}
    with pytest.raises(InputError, match="equals the functional similarity of all the pairs"):
        read(path, mirna_similarity=f"{path}#miRNA_Function_S", **options)
    for honest in (f"{path}#miRNA_Sequences_Needle_S", manifest["hmdd2/FS"]["path"]):
        assert read(path, mirna_similarity=honest, **options).notes == ()
