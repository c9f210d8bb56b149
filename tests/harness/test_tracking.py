import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request

import pandas as pd
import pytest

import mdabench
from helpers import SMALL, logged
from mdabench.cli.main import main
from mdabench.run.mirror import tracking_uri, without_password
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


def test_a_password_is_not_printed():
    assert without_password("at postgresql://me:secret@host/db") == "at postgresql://me:***@host/db"
