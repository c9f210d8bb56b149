"""`format_1/` was written by release 0.1.0, from simulated data. It must open in every later one."""

import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

from helpers import cli
from mdabench.workflows.compare import rebuild_report

STORED = Path(__file__).with_name("format_1")


def test_format_1_opens_whole(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    comparison = rebuild_report(out)
    written = pd.read_csv(STORED / "leaderboard.csv").set_index("run")
    board = comparison.board.set_index("run").loc[written.index]
    assert list(board.status) == list(written.status)
    for metric in ("warm_auc", "global_auc", "local_auc", "pooled_auc", "ap", "test_pairs"):
        assert board[metric].astype(float).tolist() == pytest.approx(written[metric].tolist(), nan_ok=True)

    finished = [run for run in comparison.runs if run.ranks is not None]
    assert (len(finished), len(comparison.runs)) == (4, 6)
    for run in finished:
        folder = STORED / "runs" / run.manifest.fingerprint
        assert asdict(run.manifest).items() >= json.loads((folder / "manifest.json").read_text()).items()
        pd.testing.assert_frame_equal(run.ranks, pd.read_parquet(folder / "ranks.parquet"))


def test_a_stored_comparison_prints_on_an_ascii_terminal(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    done = cli("report", "--out", out, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "popularity" in done.stdout
