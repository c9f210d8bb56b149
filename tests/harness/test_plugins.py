import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdabench
from helpers import SMALL, cli, plugin_file, run
from mdabench import InputError, Predictor
from mdabench.cli.main import main
from mdabench.core.registry import load_registry

BAD = {
    "return train.associations * np.nan": "returned NaN for",
    "return train.associations + np.inf": "returned infinity",
    "return train.associations.T": "returned shape (20, 30), not (30, 20)",
    "return train.associations * 1j": "complex",
    "import pandas as pd; return pd.DataFrame(train.associations, train.mirnas)[::-1]": "not in the order",
    "train.side_information.families.clear()": "mappingproxy",
    "return None": "NoneType",
    "train.associations[0, 0] = 1": "wrote to its input",
    "train.disease_similarity[:] = 0": "wrote to its input",
    "import ctypes; ctypes.memset(train.disease_similarity.ctypes.data, 1, 8); return train.associations": (
        "wrote to a similarity"
    ),
    "raise KeyError('oops')": "KeyError: 'oops' [in score(), line 9]",
    "raise SystemExit(3)": "SystemExit",
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return run(tmp_path_factory.mktemp("clean"), *SMALL, "protocol=kfold", "predictor=rlsmda")


@pytest.mark.parametrize(("body", "message"), BAD.items())
def test_a_bad_plugin_fails_only_its_own_run(tmp_path, clean, body, message):
    file = plugin_file(tmp_path, f"@dataclass\nclass Bad(Predictor):\n  def score(self, train):\n    {body}")
    runs = run(tmp_path, *SMALL, "protocol=kfold", "predictor=bad,rlsmda", plugins=file)
    assert runs["bad"].ranks is None
    assert runs["bad"].manifest.status.startswith("bad failed in fold")
    assert message in runs["bad"].manifest.status
    assert "Traceback" in Path(runs["bad"].manifest.status.rpartition(" is in ")[2]).read_text()
    pd.testing.assert_frame_equal(runs["rlsmda"].ranks, clean["rlsmda"].ranks)


def test_failures_set_the_exit_status_and_the_rest_is_kept(tmp_path):
    crash = plugin_file(
        tmp_path, "@dataclass\nclass Crash(Predictor):\n  def score(self, train): os._exit(1)"
    )
    broken = plugin_file(tmp_path, "import not_installed", "broken.py")
    plugins = ["--plugin", crash, "--plugin", broken]
    done = cli(
        "compare", *SMALL, "protocol=kfold", "predictor=crash,rlsmda", *plugins, "--jobs=2", cwd=tmp_path
    )
    assert done.returncode == 1
    assert "not_installed" in done.stderr
    assert "Traceback" not in done.stderr
    board = pd.read_csv(tmp_path / "results/leaderboard.csv").set_index("predictor")
    assert "worker died" in board.status["crash"]
    assert np.isnan(board.warm_auc["crash"])
    assert board.warm_auc[["popularity", "rlsmda"]].notna().all()
    assert {path.name for path in tmp_path.iterdir()} == {"plugin.py", "broken.py", "results"}


def test_an_error_in_the_harness_is_not_blamed_on_the_plugin(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("mdabench.run.ranking.Ranker.rank", lambda *_: 1 / 0)
    assert main(["compare", *SMALL, "predictor=rlsmda", "--jobs=1", "--out", str(tmp_path)]) == 1
    shown = capsys.readouterr()
    assert "a fault in mdabench itself" in shown.err
    assert "failed in" not in shown.out + shown.err


def test_a_broken_entry_point_stops_nothing_else(tmp_path, monkeypatch):
    info = tmp_path / "acme-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1")
    (info / "entry_points.txt").write_text("[mdabench]\ngone = acme_gone\ntypo = acme_typo")
    plugin_file(tmp_path, "@hookimpl\ndef mdabench_predictor(): return []", "acme_typo.py")
    monkeypatch.syspath_prepend(tmp_path)
    registry = load_registry()
    assert "acme_gone" in registry.problems[0]
    assert "mdabench_predictor" in registry.problems[1]
    assert "dlrmc" in registry.predictors


ALL_KINDS = """
    @dataclass
    class Blocks:
        size: int = 12

        def load(self):
            known = np.add.outer(range(self.size), range(9)) % 3 == 0
            return Dataset(known, [f"m{i}" for i in range(self.size)], [f"d{j}" for j in range(9)])

    @dataclass
    class Overlap:
        uses_associations = True

        def compute(self, train, side):
            return train.profiles(side) @ train.profiles(side).T

    @dataclass
    class NoisyNeighbours(Predictor):
        def score(self, train):
            return train.mirna_similarity @ train.associations + train.rng.random(train.associations.shape)
"""


def test_one_file_adds_all_three_kinds_and_jobs_agree(tmp_path):
    options = ["dataset=blocks", "blocks.size=15", "similarity=overlap", "predictor=noisy_neighbours"]
    file = plugin_file(tmp_path, ALL_KINDS)
    one, two = (run(tmp_path / str(n), *options, plugins=file, jobs=n)["noisy_neighbours"] for n in (1, 2))
    pd.testing.assert_frame_equal(one.ranks, two.ranks)
    assert len(one.ranks) == 45
    assert (one.ranks.below == one.ranks.candidates).all()


def test_a_plugin_file_may_use_cached_functions_and_its_neighbours(tmp_path):
    (tmp_path / "my_steps.py").write_text(
        "def degrees(train): return train.associations.sum(1, keepdims=True)"
    )
    body = """
        import functools, my_steps

        @functools.cache
        def ones(count):
            return np.ones(count)

        @dataclass
        class Rows(Predictor):
            def score(self, train):
                return my_steps.degrees(train) * ones(len(train.diseases))
    """
    runs = run(
        tmp_path, *SMALL, "protocol=kfold", "predictor=rows", plugins=plugin_file(tmp_path, body), jobs=2
    )
    assert runs["rows"].manifest.status == "ok"


def test_one_job_and_two_agree_for_the_default_five(tmp_path):
    one, two = (run(tmp_path / str(jobs), *SMALL, "loocv.sample=30", jobs=jobs) for jobs in (1, 2))
    assert len(one) == 5
    for name in one:
        pd.testing.assert_frame_equal(one[name].ranks, two[name].ranks, check_exact=True)


def test_what_cannot_reach_a_worker_stops_nothing_else(tmp_path, capsys):
    body = """
        import threading
        LOCK = threading.Lock()

        @dataclass
        class Locked(Predictor):
            def score(self, train): return LOCK

        @dataclass
        class Unused(Similarity):
            def compute(self, train, side): return LOCK
    """
    runs = run(
        tmp_path, *SMALL, "protocol=kfold", "predictor=locked", plugins=plugin_file(tmp_path, body), jobs=2
    )
    assert "'unused' must" in capsys.readouterr().err
    assert "cannot be pickled" in runs["locked"].manifest.status
    assert runs["popularity"].manifest.status == "ok"


def test_ranges_hold_for_a_plain_dataclass(tmp_path):
    file = plugin_file(
        tmp_path, "@dataclass\nclass M:\n  a: float = parameter(1.0, above=0)\n  def score(s, t): ..."
    )
    with pytest.raises(InputError, match="above 0"):
        run(tmp_path, "predictor=m", "m.a=-1", plugins=file)


def test_the_yardstick_cannot_be_replaced(tmp_path):
    file = plugin_file(tmp_path, "@dataclass\nclass Popularity(Predictor):\n  def score(self, train): ...")
    with pytest.raises(InputError, match="already taken"):
        load_registry([file])


def test_a_scripts_class_follows_its_variables_from_call_to_call(tmp_path):
    script = f"""
        from helpers import run

        @dataclass
        class Signed(Predictor):
            power: float = 1.0

            def score(self, train):
                return SIGN * train.mirna_similarity**self.power @ train.associations

        for jobs in (1, 2):
            for SIGN in (1, -1):
                runs = run({str(tmp_path)!r}, "protocol=kfold", predictor=Signed(2), jobs=jobs, force=True)
                print(np.sign(runs["signed"].ranks.score.sum()))
    """
    tests = {"PYTHONPATH": str(Path(__file__).parents[1])}
    printed = subprocess.check_output([sys.executable, plugin_file(tmp_path, script)], env=os.environ | tests)
    assert list(map(float, printed.split())) == [1, -1, 1, -1]


def test_python_objects_and_warnings(tmp_path):
    @dataclass
    class Constant(Predictor):
        value: float = 1.0

        def score(self, train):
            train.warn("did not converge")
            return np.full(train.associations.shape, self.value)

    dataset = mdabench.load_dataset("demo", *SMALL)
    board = mdabench.compare(dataset=dataset, predictor=[Constant(2.0), Constant(3.0)], out=tmp_path, jobs=1)
    constant = board[board.predictor == "constant"]
    assert len(constant) == 2
    assert (constant[["warm_auc", "global_auc", "local_auc", "pooled_auc"]] == 0.5).all(axis=None)
    assert "did not converge" in (tmp_path / "leaderboard.csv").read_text()
