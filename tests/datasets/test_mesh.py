import pytest

from mdabench import InputError
from mdabench_datasets.annotate import read_families
from mdabench_datasets.mesh import Mesh

MTREES = """Growths;C90
Colonic Neoplasms;C90.100
Gut Troubles;C91
Colonic Neoplasms;C91.200
Carcinoma, Imagined;C90.300
"""


def test_places_names_by_spelling_and_by_synonym(tmp_path):
    (tmp_path / "mtrees.bin").write_text(MTREES)
    numbers, terms = Mesh.from_mtrees(tmp_path / "mtrees.bin").place(
        ["colon cancer", "carcinoma imagined", "Flu"]
    )
    assert numbers == {"colon cancer": ["C90.100", "C91.200"], "carcinoma imagined": ["C90.300"]}
    assert terms["C91"] == "Gut Troubles"
    assert terms["C90.100"] == terms["C91.200"]


def test_places_ids():
    mesh = Mesh({"C90": "Growths"}, {"D900000": "Growths"})
    assert mesh.place(["D900000", "MESH:D900000", "D1"])[0] == {"D900000": ["C90"], "MESH:D900000": ["C90"]}


def test_a_file_of_another_kind_is_refused_with_its_line(tmp_path):
    (tmp_path / "mtrees.bin").write_text(MTREES + "<DescriptorRecord>\n")
    with pytest.raises(InputError, match=r"mtrees\.bin, line 6"):
        Mesh.from_mtrees(tmp_path / "mtrees.bin")
    with pytest.raises(InputError, match="Cannot read"):
        Mesh.from_mtrees(tmp_path / "absent.bin")


def test_a_locus_gets_its_own_entry_and_a_precursor_its_first(tmp_path):
    path = tmp_path / "miFam.dat"
    path.write_text("ID   two\nMI   MI2  hsa-mir-9999-2\n//\nID   one\nMI   MI1  hsa-mir-9999-1\n//\n")
    names = ["hsa-miR-9999-5p", "hsa-mir-9999-2", "mmu-mir-9999"]
    assert read_families(path, names) == {"hsa-miR-9999-5p": "one", "hsa-mir-9999-2": "two"}
