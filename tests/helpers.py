import gc
import subprocess
import sys
import textwrap
import types
from dataclasses import replace

import numpy as np
import pandas as pd

from mdabench import Training
from mdabench.analysis.frame import frame
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.measure import measure
from mdabench.checks.sample import default_preset
from mdabench.config.request import request
from mdabench.config.specs import Configuration
from mdabench.core.arrays import digest
from mdabench.run.plan import plan
from mdabench.run.runner import Execution, finish
from mdabench.run.store import Store
from mdabench_metrics import mdabench_metrics

SMALL = ["demo.mirnas=30", "demo.diseases=20", "demo.pairs=100"]
WITHOUT_FIGURES = """
import gc

gc.set_threshold(50_000)  # as in conftest.py

from mdabench.cli.main import main
from mdabench.report.gallery import Gallery, Pictures

Gallery.draw = lambda gallery: [Pictures()] * len(gallery.board.sections)
raise SystemExit(main())
"""
COMMAND = [sys.executable, "-c", WITHOUT_FIGURES]


def training(dataset, mirna="functional", disease="semantic", *, leaky=False, seed=0):
    """All of a dataset's pairs as a predictor would see them."""
    return Training.of(dataset, replace(default_preset(mirna, disease), leaky=["mirna"] * leaky), seed)


def configured(*overrides, command="compare", **keywords):
    return Configuration(request(*overrides, **keywords), command)


def planned(*overrides, **keywords):
    config = configured(*overrides, **keywords)
    return plan(config.run_specs(), config.registry)


def runs(out, *overrides, jobs=1, force=False, scheduler=None, **keywords):
    """A comparison's runs, without the time that the report and MLflow take."""
    jobs = None if scheduler else jobs
    return finish(
        planned(*overrides, **keywords), Store(out), Execution(jobs=jobs, force=force, scheduler=scheduler)
    )


def run(out, *overrides, **keywords):
    """The same by predictor."""
    return {run.manifest.predictor: run for run in runs(out, *overrides, **keywords)}


def board_of(runs, rank_by=None, metrics=(), reference=None):
    measures = {cls.name: measure(cls(), runs) for cls in [*mdabench_metrics(), *metrics]}
    return Leaderboard(runs, measures, rank_by, reference)


def table_of(runs, rank_by=None, metrics=()):
    return frame(board_of(runs, rank_by, metrics))


def reachable(root):
    """A fingerprint of all the data that references lead to, private attributes and array bases included."""
    found, seen, waiting = [], {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | types.ModuleType | types.FunctionType):
            continue
        seen[id(item)] = item
        if isinstance(item, pd.DataFrame):  # its numbers live outside Python's references
            found.append(digest(item.to_csv()))
            continue
        if isinstance(item, np.ndarray):
            found.append(digest(item))
            waiting.append(item.base)
        elif isinstance(item, bytes | str | int | float):
            found.append(digest(item))
        waiting += gc.get_referents(item)
    return set(found)


def logged(uri):
    from mlflow import MlflowClient

    client = MlflowClient(uri)
    runs = client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])
    children = [run for run in runs if "mlflow.parentRunId" in run.data.tags]
    return client, [run for run in runs if run not in children], children


def cli(*arguments, figures=False, **options):
    command = [sys.executable, "-m", "mdabench"] if figures else COMMAND
    return subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, **options)


def plugin_file(folder, body, name="plugin.py"):
    header = (
        "import os, time\nfrom dataclasses import dataclass\nfrom pathlib import Path\nimport numpy as np\n"
        "from mdabench import *\n"
    )
    (folder / name).write_text(header + textwrap.dedent(body))
    return folder / name
