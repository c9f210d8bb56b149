"""From `mdabench new` to a leaderboard, outside the checkout and with no network."""

import os
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest

from helpers import cli
from mdabench import InputError, load_dataset
from mdabench.cli.main import main
from mdabench.cli.scaffold import new_package

NAMES = {
    "predictor": "my-method",
    "similarity": "Overlap",
    "dataset": "lab2",
    "protocol": "one_each",
    "metric": "mrr",
}


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(target, *packages):
    """Into a folder, never into the running environment. Returns the variables that make it visible."""
    pytest.importorskip("pip", reason="needs pip")
    flags = "--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir", "--disable-pip-version-check"
    python("pip", "install", *flags, "--target", target, *packages)
    folders = filter(None, [str(target), os.environ.get("PYTHONPATH")])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    for kind, name in NAMES.items():
        assert main(["new", name, "--kind", kind, "--out", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("name", NAMES.values())
def test_its_tests_pass_as_generated(name, made):
    summary = python(
        "pytest", "-q", cwd=made / name, env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    )
    assert " passed" in summary
    project = tomllib.loads((made / name / "pyproject.toml").read_text())
    assert project["project"]["dependencies"] == ["numpy"]  # pip must not look for mdabench


def test_a_new_network_passes_its_tests_and_reads_a_feature_table(tmp_path):
    pytest.importorskip("torch")
    assert main(["new", "my_gnn", "--kind", "network", "--out", str(tmp_path)]) == 0
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert " passed" in python("pytest", "-q", cwd=tmp_path / "my_gnn", env=env)

    names = list(load_dataset("demo").mirnas)
    table = pd.DataFrame(np.random.default_rng(0).random((len(names), 3)), names, ["a", "b", "c"])
    table.to_csv(tmp_path / "table.csv", index_label="mirna")
    arguments = "predictor=my_gnn", "protocol=kfold", "--mirna-features", "table.csv", "--jobs", 1
    done = cli("compare", *arguments, cwd=tmp_path, env=install(tmp_path / "site", tmp_path / "my_gnn"))
    assert done.returncode == 0, done.stderr
    own = pd.read_csv(tmp_path / "results" / "leaderboard.csv").set_index("predictor").loc["my_gnn"]
    assert own["inputs"] == "unverified"  # it read the table
    assert own["warm_auc"] > 0.6


def test_new_install_audit_compare(made, tmp_path):
    env = install(tmp_path / "site", *(made / name for name in NAMES.values()))
    audit = cli("audit", "predictor=my_method", "similarity=overlap", "dataset=lab2", cwd=tmp_path, env=env)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert "PASSED: my_method on lab2" in audit.stdout
    assert "PASSED: similarity overlap" in audit.stdout
    assert cli("new", "my_method", cwd=tmp_path, env=env).returncode == 2


def test_one_package_adds_all_five_kinds_through_its_entry_point_alone(made, tmp_path):
    package = shutil.copytree(made / "my-method", tmp_path / "package")
    source = package / "src" / "mdabench_my_method"
    hooks = []
    for kind, name in NAMES.items():
        (own,) = (made / name).glob("src/mdabench_*")
        shutil.copy(own / f"{kind}.py", source)
        hooks.append((own / "__init__.py").read_text())
    (source / "__init__.py").write_text("\n".join(hooks))
    env = install(tmp_path / "site", package)
    shutil.rmtree(package)

    overrides = (
        "dataset=lab2",
        "similarity=overlap",
        "predictor=my_method",
        "protocol=one_each",
        "rank_by=mrr",
    )
    done = cli(
        "compare", *overrides, "predictor.weight=0.2,0.8", "--jobs", 2, figures=True, cwd=tmp_path, env=env
    )
    assert done.returncode == 0, done.stderr
    board = pd.read_csv(tmp_path / "results" / "leaderboard.csv")
    own = board[board["predictor"] == "my_method"]
    assert own[["dataset", "similarity", "status"]].values.tolist() == [["lab2", "overlap", "ok"]] * 2
    assert own["warm_auc"].nunique() == 2
    assert own[["protocol", "headline"]].values.tolist() == [["one_each", "mrr"]] * 2
    assert ((own["mrr_low"] < own["mrr"]) & (own["mrr"] < own["mrr_high"])).all()
    assert own["warm_auc"].min() > 0.6


@pytest.mark.parametrize(
    "name",
    [
        "",
        "../up",
        "a/b",
        "2fast",
        "a b",
        "a__b",
        "é",
        "x\n",
        "x" * 41,
        "DLRMC",
        "gip",
        "kfold",
        "field",
        "null",
    ],
)
def test_a_bad_or_taken_name_is_refused(name, tmp_path):
    with pytest.raises(InputError):
        new_package(name, parent=tmp_path)
    assert not list(tmp_path.iterdir())


def test_it_never_overwrites(tmp_path):
    (tmp_path / "mine").mkdir()
    with pytest.raises(InputError, match="already exists"):
        new_package("mine", parent=tmp_path)
    assert not list((tmp_path / "mine").iterdir())
