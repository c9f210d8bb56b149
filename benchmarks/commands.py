"""Whole commands, from a fresh output folder: time, and peak memory summed over all processes."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import psutil

# Ten times the cells of hmdd2, and ten times its pairs.
LARGE = "demo.mirnas=1565 demo.diseases=1212 demo.pairs=54300"


class Measured(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    board: pd.DataFrame | None


def environment_of(release):
    """`release` is a folder into which another version of mdabench was installed, to run that one."""
    return {**os.environ, "PYTHONPATH": str(release)} if release else None


def measure(arguments, release=None, folder=None):
    command = [sys.executable, "-m", "mdabench", *arguments.split()]
    with tempfile.TemporaryDirectory() as fresh:
        folder, environment = folder or fresh, environment_of(release)
        start, peak, cpu_seconds = time.perf_counter(), 0, {}
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu_seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.25)  # which returns as soon as it ends
        seconds = time.perf_counter() - start
        if process.returncode:
            raise SystemExit(f"mdabench {arguments} failed")
        board = Path(folder, "results/leaderboard.csv")
        return Measured(
            seconds, sum(cpu_seconds.values()), peak / 1e9, pd.read_csv(board) if board.exists() else None
        )


def scaling():
    for arguments in (
        "--help",
        "compare --jobs=2",
        "compare dataset=hmdd1 --jobs=2",
        "compare dataset=hmdd2 --jobs=2",
        "compare dataset=hmdd2 --jobs=1",
        "compare dataset=hmdd2 loocv.sample=500 --jobs=2",
        "compare dataset=synergymd protocol=kfold --jobs=2",
        f"compare {LARGE} loocv.sample=30 --jobs=2",
        f"compare {LARGE} loocv.sample=120 --jobs=2",
    ):
        seconds, _, gigabytes, _ = measure(arguments)
        yield {
            "mdabench ...": f"`{arguments}`",
            "Time": f"{seconds:.1f} s",
            "Peak memory": f"{gigabytes:.2f} GB" if seconds > 1 else "too brief to sample",
        }


def sweeps():
    for arguments in ("compare experiment=dlrmc_learning_curve", "compare experiment=dlrmc_grid"):
        seconds, _, _, board = measure(f"{arguments} --jobs=2")
        yield {
            "mdabench ...": f"`{arguments}`",
            "Runs": str(len(board)),
            "Time": f"{seconds:.0f} s",
            "Outside the folds, a run": f"{(seconds - board.seconds.sum() / 2) / len(board):.2f} s",
        }
