import pytest

from mdabench import load_dataset
from mdabench.cli.main import main

PAIRS = "miRNA,disease\nhsa-miR-21-5p,Asthma\nhsa-mir-21,asthma\nhsa-mir-9,Asthma\nhsa-mir-9,Rare Thing\n,x\n"
PAIRS += "hsa-mir-9,Glioma\n"
MIRNA = ",hsa-mir-21,hsa-mir-9\nhsa-mir-21,1,0.3\nhsa-mir-9,0.3,1\n"
DISEASE = ",Asthma,Rare Thing\nAsthma,1,0.2\nRare Thing,0.2,1\n"


pytestmark = pytest.mark.usefixtures("mesh")


@pytest.mark.parametrize(
    ("has_mesh", "sides", "preset"),
    [
        (True, [], None),
        (True, ["mirna"], "supplied"),
        (False, [], "gip"),
        (False, ["mirna"], "supplied_gip"),
        (False, ["disease"], None),
        (False, ["mirna", "disease"], "supplied"),
    ],
)
def test_default_similarity(has_mesh, sides, preset, mesh, write):
    if not has_mesh:
        mesh.clear()
    texts = {"mirna": MIRNA, "disease": DISEASE}
    files = {f"{side}_similarity": write(texts[side], f"{side}.csv") for side in sides}
    dataset = load_dataset(data={"path": write(PAIRS, "mine.csv"), **files})
    assert (dataset.name, dataset.default_similarity) == ("mine", preset)
    assert any(f"similarity={preset}" in note for note in dataset.notes) == ("gip" in str(preset))
    assert ("semantic_disease_matrix" in dataset.attributes) == ("disease" in sides)


def test_synonyms_and_ids_are_merged_under_a_name(write, pairs_of):
    rows = ["1,colon neoplasm", "2,Colonic Neoplasms", "3,Colonic Neoplasms", "1,D000001"]
    path = write("".join(f"hsa-mir-{row}\n" for row in rows))
    assert load_dataset(path).diseases == ("Asthma", "Colonic Neoplasms")
    assert load_dataset(data={"path": path, "keep_names": True}).shape == (3, 3)
    assert load_dataset(data={"path": path, "offline": True}).shape == (3, 3)


def test_the_data_command(write, capsys):
    assert main(["data", "--data", write(PAIRS)]) == 0
    shown = capsys.readouterr().out
    for expected in [
        "4 pairs",
        "tree_numbers (independent): 2 of 3 diseases",
        "hsa-mir-21 <- 'hsa-miR-21-5p', 'hsa-mir-21'",
        "line 6: '', 'x'",
        "Diseases not found in MeSH\n  Rare Thing (1 pair)",
    ]:
        assert expected in shown


def test_names_reach_the_terminal_as_text(write, capsys):
    path = write("miRNA,disease\nhsa-mir-9,\x1b[2J[bold]Asthma\n")
    assert main(["data", "--data", path, "--keep-names", "--names", "disease"]) == 0
    assert capsys.readouterr().out == "\\x1b[2J[bold]Asthma\n"


def test_a_dataset_yaml(write, tmp_path, capsys):
    (tmp_path / "dataset").mkdir()
    pairs = write("2 2\n3 2\n")
    write(f"defaults: [file]\npath: {pairs}\nindex_base: 0\nmirna_column: 2\n", "dataset/lab.yaml")
    assert main(["data", "dataset=lab", "--config-dir", str(tmp_path), "--names", "disease"]) == 0
    assert capsys.readouterr().out.splitlines() == [f"disease {number}" for number in range(4)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sheet", "a"], "--sheet describes your own file"),
        (["dataset=file"], "--data FILE"),
        (["--data", "absent.csv"], "Cannot read absent.csv"),
    ],
)
def test_bad_input_exits_with_2(arguments, message, capsys):
    assert main(["data", *arguments]) == 2
    assert message in capsys.readouterr().err
