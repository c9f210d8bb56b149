import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request

import pandas as pd
import pytest

import mdabench
from helpers import SMALL, logged, plugin_file
from mdabench.cli.main import main
from mdabench.comparison import run_comparison
from mdabench.config.request import request
from mdabench.run.mirror import tracking_uri, without_password
from mdabench.run.mlflow_process import SeparateProcess
from mdabench.run.runner import Execution
from mdabench.run.store import Store

OPTIONS = [*SMALL, "protocol=kfold", "predictor=rlsmda"]


def test_a_parent_for_the_command_and_a_child_for_each_result(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    out = tmp_path / "it's 50% é?"
    assert main(["compare", *OPTIONS, "rlsmda.eta=1,2", "--out", str(out), "--jobs=1"]) == 0
    assert "mlflow ui --backend-store-uri" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == [out]
    assert (out / "mlflow.db").exists()

    client, (parent,), children = logged(tracking_uri(Store(out)))
    board = pd.read_csv(out / "leaderboard.csv").set_index("run")
    assert len(children) == len(board) == 3
    for child in children:
        row = board.loc[child.data.tags["fingerprint"]]
        assert child.data.tags["mlflow.parentRunId"] == parent.info.run_id
        assert child.data.metrics.keys() >= {"warm_auc", "global_auc", "local_auc", "ap"}
        assert child.data.metrics == pytest.approx({name: row[name] for name in child.data.metrics})
        assert child.data.tags.keys() >= {"dataset_fingerprint", "version.numpy"}
        assert "ranks.parquet" in [file.path for file in client.list_artifacts(child.info.run_id)]
    assert {child.data.params.get("predictor.eta") for child in children} == {None, "1.0", "2.0"}
    assert "report.html" in [file.path for file in client.list_artifacts(parent.info.run_id)]

    before = (out / "leaderboard.csv").read_bytes()
    (out / "leaderboard.csv").unlink()
    assert main(["report", "--out", str(out)]) == 0
    assert (out / "leaderboard.csv").read_bytes() == before


@pytest.fixture
def server(tmp_path):
    """The address of an MLflow server that is down, and a function that starts it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, processes = f"http://127.0.0.1:{port}", []

    def start():
        command = [
            sys.executable,
            "-m",
            "mlflow",
            "server",
            "--host=127.0.0.1",
            f"--port={port}",
            "--workers=1",
        ]
        quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
        command += [f"--backend-store-uri=sqlite:///{tmp_path}/server.db"]
        processes.append(
            subprocess.Popen(command, cwd=tmp_path, env=os.environ | quiet, start_new_session=True)
        )
        for _ in range(600):
            try:
                return urllib.request.urlopen(f"{address}/health").close()
            except OSError:
                time.sleep(0.2)
        raise TimeoutError("the MLflow server did not start")

    yield address, start
    for process in processes:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_what_a_dead_server_missed_is_logged_later_and_once(tmp_path, monkeypatch, capsys, server):
    address, start = server
    monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
    options = {"out": tmp_path / "out", "jobs": 1}
    assert (mdabench.compare(*OPTIONS, **options).status == "ok").all()
    assert "MLflow was not updated" in capsys.readouterr().err

    start()
    for _ in range(2):
        mdabench.compare(*SMALL, "protocol=kfold", "predictor=lsgsp", **options)
    _, parents, children = logged(address)
    assert len(parents) == 3
    assert sorted(child.data.params["predictor"] for child in children) == ["lsgsp", "popularity", "rlsmda"]
    assert not (tmp_path / "out/mlflow.db").exists()


def snapshot(out):
    """What the folder's store holds now. MLflow would keep its connection to an earlier file."""
    copy = shutil.copy(out / "mlflow.db", out.parent / f"{time.time_ns()}.db")
    return logged(f"sqlite:///{copy}")


def test_names_times_datasets_tags_and_curves(tmp_path):
    body = """
        @dataclass
        class Learns(Predictor):
            def score(self, train):
                time.sleep(0.05)
                for step in range(3):
                    train.log("loss", 1 / (step + 1), step)
                return train.associations
    """
    out, tag = tmp_path / "out", "x' OR `a` = 'b"
    flags = [
        "--plugin",
        str(plugin_file(tmp_path, body)),
        "--tag",
        f"note={tag}",
        "--out",
        str(out),
        "--jobs=1",
    ]
    assert main(["compare", *SMALL, "protocol=kfold", "predictor=learns", "seed=0,1", *flags]) == 0
    client, parents, children = snapshot(out)
    assert len({child.info.run_name for child in children}) == 4
    assert {own.data.tags["note"] for own in parents + children} == {tag}
    child = client.get_run(
        next(own for own in children if own.info.run_name.startswith("learns")).info.run_id
    )
    assert child.info.end_time - child.info.start_time == round(1000 * child.data.metrics["seconds"]) >= 250
    assert parents[0].info.end_time - parents[0].info.start_time >= 500
    assert [own.dataset.name for own in child.inputs.dataset_inputs] == ["demo"]
    for fold in range(1, 6):
        history = client.get_metric_history(child.info.run_id, f"loss/fold {fold}")
        assert sorted((point.step, point.value) for point in history) == [(0, 1), (1, 1 / 2), (2, 1 / 3)]
    assert not list(out.glob("mlartifacts/**/*.py"))


def test_a_broken_or_moved_store_is_rebuilt_without_what_was_deleted(tmp_path, capsys):
    out = tmp_path / "out"
    out.mkdir()
    with sqlite3.connect(out / "mlflow.db") as database:  # as an interrupted creation leaves it
        database.execute("CREATE TABLE experiments (experiment_id INTEGER)")
    database.close()
    mdabench.compare(*OPTIONS, out=out, jobs=1)
    (out / "mlflow.db").write_bytes(b"damaged" * 1000)
    mdabench.compare(*OPTIONS, "rlsmda.eta=2", out=out, jobs=1)
    assert [len(own) for own in snapshot(out)[1:]] == [2, 3]

    client, _, children = logged(tracking_uri(Store(out)))
    client.delete_run(
        next(own for own in children if own.data.params.get("predictor.eta") == "2.0").info.run_id
    )
    mdabench.compare(*OPTIONS, "rlsmda.eta=2", out=out, jobs=1)
    moved = out.rename(tmp_path / "moved")
    assert main(["report", "--out", str(moved)]) == 0
    client, parents, children = snapshot(moved)
    assert (len(parents), len(children), len(list(moved.glob("mlflow-*.db")))) == (3, 2, 3)
    assert all(
        "ranks.parquet" in [file.path for file in client.list_artifacts(own.info.run_id)] for own in children
    )
    assert "MLflow was not updated" not in capsys.readouterr().err

    client = logged(tracking_uri(Store(moved)))[0]
    client.delete_experiment(children[0].info.experiment_id)
    mdabench.compare(*OPTIONS, "rlsmda.eta=3", out=moved, jobs=1)
    assert [own.data.params["predictor.eta"] for own in snapshot(moved)[2]] == ["3.0"]


def test_a_projects_own_store_is_left_where_it_is(tmp_path, capsys):
    with sqlite3.connect(tmp_path / "mlflow.db") as database:  # one that this MLflow cannot open
        database.executescript("CREATE TABLE experiments (a); CREATE TABLE runs AS SELECT 1 AS mine")
    database.close()
    mdabench.compare(*OPTIONS, out=tmp_path, jobs=1)
    assert "MLflow was not updated" in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("mlflow*.db")] == ["mlflow.db"]


def test_a_dead_database_costs_seconds(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}")  # a folder cannot be opened
    start = time.monotonic()
    mdabench.compare(*OPTIONS, out=tmp_path / "out", jobs=1)
    assert time.monotonic() - start < 40  # MLflow alone retries for 100
    assert "unable to open database file" in capsys.readouterr().err


def test_an_error_or_a_death_of_mlflows_process_loses_no_result(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("mdabench.run.mlflow_process._load", os.getpid)  # neither case needs MLflow
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///:memory:")
    failing, dead = SeparateProcess(), SeparateProcess()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}")  # a later change must reach it
    assert dead.executor.submit(os._exit, 1).exception()
    for process, reason in (failing, "unable to open database file"), (dead, "terminated"):
        done = run_comparison(request(OPTIONS), tmp_path / "out", Execution(jobs=1), mlflow_process=process)
        assert (done.mlflow, done.failures, done.report.exists()) == (None, [], True)
        assert reason in capsys.readouterr().err.partition("MLflow was not updated")[2]
    assert not list(tmp_path.glob("out/commands/*.logged"))


def test_a_password_is_not_printed():
    assert without_password("at postgresql://me:secret@host/db") == "at postgresql://me:***@host/db"
