import subprocess
import sys
import textwrap

from mdabench import Training
from mdabench.config.selection import select
from mdabench.core.registry import load_registry
from mdabench.core.training import Context, Preset

SMALL = ["demo.mirnas=30", "demo.diseases=20", "demo.pairs=100"]
COMMAND = [sys.executable, "-m", "mdabench"]


def training(dataset, mirna="functional", disease="semantic", *, leaky=False, seed=0):
    """All of a dataset's pairs as a predictor would see them."""
    context = Context.of(dataset, load_registry().default_similarities(), Preset(mirna, disease, leaky))
    return Training(dataset.associations, context, seed)


def planned(*overrides, **keywords):
    from mdabench.workflows.load import Builder
    from mdabench.workflows.plan import plan

    return plan(Builder.of(select(*overrides, **keywords)))


def run(out, *overrides, jobs=1, force=False, scheduler=None, **keywords):
    """A comparison's runs by predictor, without the time that the report and MLflow take."""
    from mdabench.results.store import Store
    from mdabench.workflows.execute import execute

    runs = execute(planned(*overrides, **keywords), Store(out), jobs=jobs, force=force, scheduler=scheduler)
    return {run.manifest.predictor: run for run in runs}


def cli(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)


def plugin_file(folder, body, name="plugin.py"):
    header = (
        "import os, time\nfrom dataclasses import dataclass\nfrom pathlib import Path\nimport numpy as np\n"
        "from mdabench import *\n"
    )
    (folder / name).write_text(header + textwrap.dedent(body))
    return folder / name
