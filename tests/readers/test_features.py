"""`--mirna-features` and `--disease-features`, and the names of the two sides."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers import plugin_file
from mdabench import Dataset, InputError, load_dataset
from mdabench.cli.main import main
from mdabench.data import Vocabulary

MIRNAS = ["hsa-mir-1", "hsa-mir-21", "hsa-let-7a-1", "hsa-let-7a-2"]
DATASET = Dataset(np.eye(4), MIRNAS, ["Asthma", "Pain", "Gout", "Lung Neoplasms"], vocabulary=Vocabulary())


def features(path, side="mirna"):
    dataset = load_dataset(dataset=DATASET, **{f"{side}_features": path})
    return dataset.attributes[f"{side}_features"].values, dataset.notes


def test_a_table_is_joined_by_name(write):
    text = "name;a;b\nhsa-miR-21-5p;1;-2,5\nhsa-let-7a-2;7;2\n"
    text += "hsa-miR-21-3p;3;0,5\nhsa-let-7a-1;7;1\nhsa-mir-9;0;0\n"
    values, notes = features(write(text, "f.csv"))
    assert values.tolist() == [[0, 0], [2, -1], [7, 1], [7, 2]]
    assert "f.csv: It lacks 1 of 4 miRNAs; their features are 0." in notes
    assert features(write("disease,n\nPAIN,2\nGout,3\nAsthma,3\n"), "disease")[0].tolist() == [
        [3],
        [2],
        [3],
        [0],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "miRNA,gene\nhsa-miR-21-5p,PTEN\nhsa-miR-21-3p,pten\nhsa-mir-1,PTEN\nhsa-mir-1,TP53\n",
        "PTEN\thsa-mir-21\nTP53\thsa-mir-1\nPTEN\thsa-mir-1\n",
        "Targets\n\nmiRNA,entrez\nhsa-mir-21,5728\nhsa-mir-1,5728\nhsa-mir-1,7157\n",
    ],
)
def test_a_list_gives_a_sparse_matrix_of_names_by_items(write, text):
    assert features(write(text))[0].toarray().tolist() == [[1, 1], [1, 0], [0, 0], [0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1,0.2,0.3\n0.4,0.5,0.6\n", "features need names"),
        ("name,a,b\nother,1,2\nmore,3,4\n", "none of its names"),
        ("name,a,b\nhsa-mir-1,1,high\nhsa-mir-21,3,4\nhsa-mir-9,3,4\n", "not a number"),
    ],
)
def test_a_file_that_cannot_be_joined_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        features(write(text))


def test_features_are_unverified_until_the_user_declares_them(tmp_path, capsys):
    table = pd.DataFrame(np.random.default_rng(0).random((100, 3)), load_dataset("demo").mirnas, list("abc"))
    table.to_csv(tmp_path / "a, b.csv")
    body = "@dataclass\nclass Own(Predictor):\n"
    body += "  def score(s, t): return t.attribute('mirna_features')[:, :1] + t.associations"
    command = ["compare", "predictor=own", "protocol=kfold", "--jobs=1", f"--out={tmp_path}"]
    command += [f"--plugin={plugin_file(tmp_path, body)}", f"--mirna-features={tmp_path / 'a, b.csv'}"]
    for flags, inputs in ([], "unverified"), (["--independent"], "clean"):
        assert main(command + flags) == 0
        board = pd.read_csv(tmp_path / "leaderboard.csv").set_index("predictor")
        assert board.inputs.to_dict() == {"popularity": "clean", "own": inputs}
        assert ("With unverified inputs to own" in capsys.readouterr().out) == (not flags)
        assert ("the user declared independent" in (tmp_path / "report.html").read_text()) == bool(flags)


def test_a_report_on_drugs_does_not_say_mirna(tmp_path, capsys):
    cells = np.argwhere(load_dataset("demo").associations)
    (tmp_path / "pairs.csv").write_text("drug,target\n" + "".join(f"DB{i},P{j}\n" for i, j in cells))
    options = ["predictor=rlsmda", f"--data={tmp_path}/pairs.csv", "--sides=drug,target", f"--out={tmp_path}"]
    assert main(["compare", *options, "protocol=kfold,new_mirna", "--jobs=1"]) == 0
    assert main(["predict", *options, "--disease=P1"]) == 0
    report = re.sub(r"base64,[^\"]*", "", (tmp_path / "report.html").read_text())
    for text in report, capsys.readouterr().out:
        assert "100 drugs" in text
        assert "miRNA" not in text
