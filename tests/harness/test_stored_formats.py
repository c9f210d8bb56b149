"""Each `format_N/` was written by release 0.N.0, from simulated data. All must open."""

import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

from helpers import cli, run
from mdabench.analysis.frame import frame
from mdabench.comparison import rebuild_report

STORED = Path(__file__).with_name("format_1")


def test_format_1_opens_whole(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    comparison = rebuild_report(out)
    written = pd.read_csv(STORED / "leaderboard.csv").set_index("run")
    board = frame(comparison.board).set_index("run").loc[written.index]
    assert list(board.status) == list(written.status)
    unchanged = [
        name
        for name in written.select_dtypes("number").dropna(axis=1, how="all")
        if not name.startswith(("warm_", "vs_", "rank"))
    ]
    assert len(unchanged) > 30
    for metric in unchanged:
        assert board[metric].astype(float).tolist() == pytest.approx(written[metric].tolist(), nan_ok=True), (
            metric
        )
    assert board.warm_auc.isna().all()
    assert set(board.headline) == {"global_auc"}
    assert set(board.inputs[board.predictor == "rlsmda"]) == {"unverified"}
    assert "stored in format 1" in (out / "report.html").read_text()

    finished = [run for run in comparison.board.runs if run.ranks is not None]
    assert (len(finished), len(comparison.board.runs)) == (4, 6)
    for own in finished:
        folder = STORED / "runs" / own.manifest.fingerprint
        stored, table = (
            json.loads((folder / "manifest.json").read_text()),
            pd.read_parquet(folder / "ranks.parquet"),
        )
        migrated = {key for key in stored if asdict(own.manifest).get(key) != stored[key]}
        assert migrated == {"headline", "notes", "leaky", "pools_folds"}
        pd.testing.assert_frame_equal(own.ranks[table.columns], table)
        assert (out / folder.relative_to(STORED) / "manifest.json").read_text() == (
            folder / "manifest.json"
        ).read_text()


def test_format_1_runs_are_ranked_apart_from_new_runs_of_the_same_test(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    run(out, "demo.mirnas=12", "demo.diseases=8", "demo.pairs=30", "predictor=rlsmda")
    board = frame(rebuild_report(out, every_run=True).board)
    assert sorted(board.groupby("group").headline.agg(set).map(min)) == [
        "global_auc",
        "global_auc",
        "warm_auc",
    ]
    assert (board.groupby("group").size() == 2).all()


@pytest.mark.parametrize("name", ["format_2", "format_3"])
def test_later_formats_open_whole(tmp_path, name):
    stored = STORED.with_name(name)
    board = frame(rebuild_report(shutil.copytree(stored, tmp_path / "out")).board).set_index("run")
    written = pd.read_csv(stored / "leaderboard.csv").set_index("run")
    numbers = written.select_dtypes("number").dropna(axis=1, how="all")
    assert {"warm_auc", "warm_ap", "top_one", "vs_popularity_p"} <= set(numbers)
    assert board.known_disease_auc.notna().any() == (name != "format_2")
    pd.testing.assert_frame_equal(board[numbers.columns].astype(float), numbers.astype(float))
    assert board[["status", "inputs"]].values.tolist() == written[["status", "inputs"]].values.tolist()


def test_a_stored_comparison_prints_on_an_ascii_terminal(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    done = cli("report", "--out", out, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "popularity" in done.stdout
