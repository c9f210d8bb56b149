"""Output folders: nothing of the user's is lost, and they can be read, merged and repeated elsewhere."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdabench
from helpers import SMALL, plugin_file, run
from mdabench import InputError
from mdabench.cli.main import main
from mdabench.run.outputs import REPORT
from mdabench.run.store import Store

KFOLD = [*SMALL, "protocol=kfold"]
MINE = """
    import helper

    @dataclass
    class Mine(Predictor):
        power: float = 1.0

        def score(self, train):
            import late

            Path(".env").read_text()
            train.log("loss", 0.5, 0)
            weight = float(Path(__file__).with_name("w.txt").read_text())
            return helper.SIGN * late.SIGN * weight * train.mirna_similarity**self.power @ train.associations

    @dataclass
    class Own(Metric):
        def compute(self, ranks):
            return helper.SIGN
"""


@pytest.fixture(autouse=True)
def no_mlflow(monkeypatch):
    """It is slow to start, and has tests of its own."""
    monkeypatch.setattr("mdabench.results._update_mlflow", lambda *_: None)


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setenv("MDABENCH_DATA_URL", "nowhere://")


def compare(*arguments):
    return main(["compare", "--jobs=1", *map(str, arguments)])


def project(folder, sign=1):
    """Writes a user's code, data and YAML, and returns the arguments that use them."""
    demo = mdabench.load_dataset("demo", *SMALL)
    pairs = "".join(f"hsa-mir-{i + 1},disease {j}\n" for i, j in np.argwhere(demo.associations))
    files = {
        "code/helper.py": f"SIGN = {sign}",
        "code/late.py": "SIGN = 1",
        "code/w.txt": "2",
        "data/pairs.csv": "mirna,disease\n" + pairs,
        "conf/predictor/strong.yaml": "defaults: [mine, _self_]\npower: 2",
        "conf/config.yaml": "defaults:\n  - protocol: kfold\nkfold: {folds: 3}",
        ".env": "PASSWORD=hunter2",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    plugin = plugin_file(folder / "code", MINE)
    return [
        "predictor=strong",
        "--plugin",
        plugin,
        "--data",
        folder / "data/pairs.csv",
        "--offline",
        "--config-dir=conf",
    ]


@pytest.fixture
def sent(tmp_path, monkeypatch):
    """A results folder that was moved, with the files that it was made from deleted."""
    arguments = project(tmp_path / "sender")
    monkeypatch.chdir(tmp_path / "sender")
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    assert compare(*arguments, "--tag", "paper=1") == 0
    monkeypatch.chdir(tmp_path)
    shutil.move("sender/results", "sent")
    shutil.rmtree("sender")
    Path(".env").write_text("PASSWORD=hunter2")  # a credential is never sent
    return tmp_path / "sent"


def test_a_moved_folder_reruns_to_the_same_figures(sent, capsys):
    assert not [path for path in sent.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
    command = Store(sent).command(Store(sent).command_ids()[0])
    assert command.line.startswith("mdabench compare --jobs=1 predictor=strong --plugin")
    capsys.readouterr()
    assert main(["rerun", str(sent), "--out", "again", "--dry-run"]) == 0
    assert "code/plugin.py" in capsys.readouterr().out
    assert not Path("again").exists()

    assert main(["rerun", str(sent), "--out", "again", "--jobs=1"]) == 0
    assert "Every figure is the same" in capsys.readouterr().out
    before, after = (mdabench.load_results(folder) for folder in (sent, "again"))
    pd.testing.assert_frame_equal(before.ranks("strong"), after.ranks("strong"))
    assert after.ranks("strong").fold.nunique() == len(after.curves("strong")) == 3
    assert main(["rerun", str(sent), "--out", "again"]) == 2

    Path(".env").unlink()
    assert main(["rerun", str(sent), "--out", "lacking", "--jobs=1"]) == 1
    assert "FileNotFoundError" in capsys.readouterr().out.partition("Differences:")[2]
    next(sent.glob("originals/*/helper.py")).write_text("SIGN = -1")
    assert main(["rerun", str(sent), "--out", "edited"]) == 2
    assert "helper.py is damaged" in capsys.readouterr().err


def test_rerun_reports_a_changed_figure_and_no_other_command_runs_the_code(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    body = """
        print("the code ran")

        @dataclass
        class Moody(Predictor):
            def score(self, train):
                return float(os.environ["MOOD"]) * train.mirna_similarity @ train.associations
    """
    monkeypatch.setenv("MOOD", "1")
    assert compare(*KFOLD, "predictor=moody", "--plugin", plugin_file(tmp_path, body)) == 0
    capsys.readouterr()
    shutil.copytree("results", "copy")
    assert main(["report"]) == main(["merge", "results", "copy", "--out=both"]) == 0
    assert len(mdabench.load_results("both").leaderboard) == 2
    assert "the code ran" not in capsys.readouterr().out
    monkeypatch.setenv("MOOD", "-1")
    assert main(["rerun", "results", "--out=again", "--jobs=1"]) == 1
    shown = capsys.readouterr().out
    assert shown.index("plugin.py") < shown.index("the code ran") < shown.index("warm_auc was")
    assert main(["rerun", "both", "--out=third"]) == 2


def test_two_plugins_of_one_name_stay_apart_in_a_merge(tmp_path, monkeypatch):
    for name, sign in ("ann", 1), ("bob", -1):
        arguments = project(tmp_path / name, sign)
        monkeypatch.chdir(tmp_path / name)
        assert compare(*arguments[1:], "predictor=strong,rlsmda") == 0
    monkeypatch.chdir(tmp_path)
    assert main(["merge", "ann/results", "bob/results", "--out=both"]) == 0
    for every_run in (False, True):
        board = mdabench.load_results("both", all=every_run).leaderboard.set_index("predictor")
        ann, bob = "strong (ann/results)", "strong (bob/results)"
        assert sorted(board.index) == ["popularity", "rlsmda", ann, bob]
        assert board.global_auc[ann] + board.global_auc[bob] == pytest.approx(1)
        assert (board.own_1[ann], board.own_2[bob], board.group.nunique()) == (1, -1, 1)


def test_kept_scores_are_those_that_were_ranked(tmp_path):
    options = {"predictor": "rlsmda", "out": tmp_path, "jobs": 1}
    mdabench.compare(*SMALL, "loocv.sample=30", **options)
    with pytest.raises(InputError, match="--keep-scores"):
        mdabench.load_results(tmp_path).scores("rlsmda", 0)
    board = mdabench.compare(*SMALL, "loocv.sample=30", keep_scores=True, **options)
    results = mdabench.load_results(tmp_path)
    pd.testing.assert_frame_equal(results.leaderboard, board)
    for pair in results.ranks(board.run[0]).itertuples():
        assert results.scores(board.run[0], pair.fold)[pair.row, pair.column] == pair.score
    with pytest.raises(InputError, match="Did you mean 'rlsmda'"):
        results.ranks("rlsmd")


@pytest.mark.parametrize("name", ["report.html", "leaderboard.csv"])
def test_a_users_own_file_is_not_replaced(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    project(tmp_path)
    text = Path(shutil.copy("data/pairs.csv", name)).read_text()
    assert (
        compare(
            "--data", "leaderboard.csv" if name.endswith("csv") else "data/pairs.csv", "--offline", "--out=."
        )
        == 2
    )
    assert name in capsys.readouterr().err
    assert (Path(name).read_text(), Path("runs").exists()) == (text, False)


def test_predict_replaces_only_its_own_files(tmp_path):
    (tmp_path / "candidates_hits.csv").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        mdabench.predict(*SMALL, predictor="rlsmda", all=True, out=tmp_path)
    (tmp_path / "candidates_hits.csv").unlink()
    for top in (3, 4):
        mdabench.predict(*SMALL, predictor="rlsmda", all=True, top=top, out=tmp_path)
    assert [len(pd.read_csv(path)) for path in tmp_path.glob("earlier/*/candidates.csv")] == [3]


def test_earlier_reports_and_edits_stay_reachable(tmp_path):
    out, body = tmp_path / "out", "@dataclass\nclass Bad(Predictor):\n  def score(self, train): 1 / 0"
    assert compare(*KFOLD, "predictor=rlsmda", "--out", out) == 0
    first = (out / "report.html").read_bytes()
    (out / "tables/leaderboard.tex").write_text("edited")
    for _ in range(3):
        assert compare(*KFOLD, "predictor=bad", "--plugin", plugin_file(tmp_path, body), "--out", out) == 1
    kept = {(folder / "report.html").read_bytes(): folder for folder in out.glob("earlier/*")}
    assert len(list(out.glob("earlier/*"))) == 2
    assert (kept[first] / "tables/leaderboard.tex").read_text() == "edited"

    (out / "figures").mkdir(exist_ok=True)
    (out / "figures/roc.png").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        REPORT.replace({"figures/roc.png": b""}, out)


@pytest.mark.parametrize("name", ["ranks.parquet", "manifest.json", "dependencies.json", "checksums.json"])
def test_a_flipped_bit_is_named_and_the_run_is_redone(tmp_path, capsys, name):
    whole = run(tmp_path, *KFOLD, "predictor=popularity")["popularity"]
    path = Store(tmp_path).run_folder(whole.manifest.fingerprint) / name
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)
    if name in ("ranks.parquet", "manifest.json"):
        with pytest.raises(InputError, match=f"{name} is damaged"):
            mdabench.load_results(tmp_path, all=True)
    pd.testing.assert_frame_equal(
        run(tmp_path, *KFOLD, "predictor=popularity")["popularity"].ranks, whole.ranks
    )
    assert f"{path.parent}" in capsys.readouterr().err


def test_a_changed_or_newer_command_record_is_named(tmp_path):
    assert compare(*KFOLD, "predictor=popularity", "--out", tmp_path) == 0
    (path,) = tmp_path.glob("commands/*.json")
    record = json.loads(path.read_text())
    for change, message in ({"rank_by": "ap"}, "is damaged"), ({"format_version": 99}, "Upgrade"):
        path.write_text(json.dumps(record | change))
        with pytest.raises(InputError, match=message):
            mdabench.load_results(tmp_path)
