import pytest

from mdabench import InputError
from mdabench.data import Vocabulary, term_keys
from mdabench_datasets.mesh import read_mtrees, with_own_headings
from mdabench_datasets.mirbase import read_families, read_renames

MTREES = """Growths;C90
Colonic Neoplasms;C90.100
Gut Troubles;C91
Colonic Neoplasms;C91.200
Carcinoma, Imagined;C90.300
"""


def test_places_names_by_spelling_id_and_synonym(tmp_path):
    (tmp_path / "mtrees.bin").write_text(MTREES)
    tree = read_mtrees(tmp_path / "mtrees.bin")
    known = {"D900000": "Growths", term_keys(["colon cancer"])[0]: "Colonic Neoplasms"}
    names = ["colon cancer", "imagined carcinoma", "MESH:D900000", "Flu"]
    numbers, terms = Vocabulary(with_own_headings(known, tree)).place(names, tree)
    assert numbers == dict(zip(names, [["C90.100", "C91.200"], ["C90.300"], ["C90"]], strict=False))
    assert terms["C91"] == "Gut Troubles"
    assert terms["C90.100"] == terms["C91.200"]


def test_renames_leave_current_and_split_names_alone(tmp_path):
    rows = ["MI1\thsa-mir-900;hsa-mir-900a;", "MI2\thsa-mir-901;hsa-mir-902;", "MI3\thsa-mir-901;"]
    rows += [
        "MI4\thsa-mir-903-1;hsa-mir-903a;",
        "MI5\thsa-mir-903-2;hsa-mir-903b;",
        "MI6\tmmu-mir-1;mmu-mir-2;",
    ]
    (tmp_path / "aliases").write_text("\n".join(rows))
    (tmp_path / "hairpins").write_text("Accession\tID\nMI3\thsa-mir-901\n")
    renames = read_renames(tmp_path / "aliases", tmp_path / "hairpins")
    assert {old: new for old, new in renames.items() if "-" in old} == {"hsa-mir-900": "hsa-mir-900a"}
    assert renames["mi2"] == "hsa-mir-902"


def test_a_file_of_another_kind_is_refused_with_its_line(tmp_path):
    (tmp_path / "mtrees.bin").write_text(MTREES + "<DescriptorRecord>\n")
    with pytest.raises(InputError, match=r"mtrees\.bin, line 6"):
        read_mtrees(tmp_path / "mtrees.bin")
    with pytest.raises(InputError, match="Cannot read"):
        read_mtrees(tmp_path / "absent.bin")


def test_a_locus_gets_its_own_entry_and_a_precursor_its_first(tmp_path):
    path = tmp_path / "miFam.dat"
    path.write_text("ID   two\nMI   MI2  hsa-mir-9999-2\n//\nID   one\nMI   MI1  hsa-mir-9999-1\n//\n")
    names = ["hsa-miR-9999-5p", "hsa-mir-9999-2", "mmu-mir-9999"]
    assert read_families(path, names, Vocabulary()) == {"hsa-miR-9999-5p": "one", "hsa-mir-9999-2": "two"}
