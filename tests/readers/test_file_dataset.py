import pytest

from mdabench import SideInformation, load_dataset
from mdabench.cli.main import main

PAIRS = "miRNA,disease\nhsa-miR-21-5p,Asthma\nhsa-mir-21,asthma\nhsa-mir-9,Asthma\nhsa-mir-9,Rare Thing\n,x\n"
MIRNA = ",hsa-mir-21,hsa-mir-9\nhsa-mir-21,1,0.3\nhsa-mir-9,0.3,1\n"
DISEASE = ",Asthma,Rare Thing\nAsthma,1,0.2\nRare Thing,0.2,1\n"


@pytest.fixture(autouse=True)
def known(monkeypatch):
    """Stands in for the downloads."""
    fields = {"tree_numbers": {"Asthma": ["C08.127"]}}
    monkeypatch.setattr("mdabench_datasets.file.annotate", lambda *_: SideInformation(**fields))
    return fields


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
def test_default_similarity(has_mesh, sides, preset, known, write):
    if not has_mesh:
        known.clear()
    texts = {"mirna": MIRNA, "disease": DISEASE}
    files = {f"{side}_similarity": write(texts[side], f"{side}.csv") for side in sides}
    dataset = load_dataset(data={"path": write(PAIRS, "mine.csv"), **files})
    assert (dataset.name, dataset.default_similarity) == ("mine", preset)
    assert any(f"similarity={preset}" in note for note in dataset.notes) == ("gip" in str(preset))
    assert ("semantic_disease_matrix" in dataset.attributes) == ("disease" in sides)


def test_a_failed_download_is_stated(known, write):
    known.update(tree_numbers={}, unavailable={"tree_numbers": "Cannot download the tree."})
    notes = load_dataset(write(PAIRS)).notes
    assert "Cannot download the tree. The default is therefore similarity=gip." in notes


def test_the_data_command(write, capsys):
    assert main(["data", "--data", write(PAIRS)]) == 0
    shown = capsys.readouterr().out
    for expected in [
        "3 pairs",
        "tree_numbers (independent): 1 of 2 diseases",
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
