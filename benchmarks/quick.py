"""Single fits in CPU seconds, and short commands in seconds on the clock, against version 0.1.0."""

import subprocess
import sys
import tempfile

from commands import environment_of, measure
from loocv import target_row

# Both versions can run this. The first fit pays for the imports and the fixed similarities.
FIT = """
import sys, time
from threadpoolctl import threadpool_limits
from mdabench import load_dataset
from mdabench.testing import training
from mdabench_field import Egbmmda, Lrsslmda
from mdabench_stack import Stack
predictor, full = globals()[sys.argv[1].capitalize()](), training(load_dataset("hmdd2"))
rows, columns = full.associations.nonzero()
for fold in range(2):
    with threadpool_limits(1):
        start = time.process_time()
        predictor.score(full.without(rows[fold::5], columns[fold::5]))
print(time.process_time() - start)
"""
COMMANDS = {
    "`compare`, every run stored": ("compare protocol=kfold", "3x"),
    "`compare`, one new quick run": ("compare protocol=kfold rlsmda.eta=2", "2x"),
    "`predict dataset=hmdd2`": ("predict dataset=hmdd2 --disease Lymphoma", "2x"),
    "the same for a second disease": ("predict dataset=hmdd2 --disease Melanoma", ""),
}


def rows(release):
    for name in "stack", "egbmmda", "lrsslmda":
        yield target_row(f"a fit of `{name}` on `hmdd2`", release and _fit(name, release), _fit(name), "2x")
    before, now = _commands(release) if release else {}, _commands()
    for work, (_, target) in COMMANDS.items():
        yield target_row(work, before.get(work), now[work], target)


def _fit(name, release=None):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", FIT, name]
        return float(subprocess.check_output(command, cwd=folder, env=environment_of(release)))


def _commands(release=None):
    """In one folder, so that each finds what the earlier ones stored."""
    with tempfile.TemporaryDirectory() as folder:
        measure("compare protocol=kfold", release, folder)
        return {
            work: measure(arguments, release, folder).seconds for work, (arguments, _) in COMMANDS.items()
        }
