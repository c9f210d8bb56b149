import ast
import os
import pickle
import select
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from helpers import SMALL, planned, run
from mdabench import InputError, PluginError
from mdabench.cli.main import main
from mdabench.testing import checks, sample_dataset, training
from mdabench_external import Command

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
COPY = """
import shutil, sys
shutil.copy(sys.argv[-1] + "/associations.csv", sys.argv[-1] + "/scores.csv")
"""


@pytest.fixture(scope="module")
def train():
    return training(sample_dataset())


def python(code, *arguments, **parameters):
    return Command([sys.executable, "-S", "-c", code, *arguments], **parameters)


@pytest.mark.parametrize(("program", "script"), [("octave-cli", "neighbours.m"), ("Rscript", "neighbours.R")])
def test_an_example_gives_the_ranks_of_its_python_twin(program, script, tmp_path, monkeypatch):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    monkeypatch.chdir(EXAMPLES)
    split = [*SMALL, "protocol=kfold", "protocol.folds=2"]
    exported = tmp_path / "exported"
    assert main(["export", *split, "--out", str(exported)]) == 0
    for fold in exported.glob("folds/*"):
        subprocess.run([program, script, fold], check=True, capture_output=True)
    runs = run(
        tmp_path / "out",
        *split,
        "predictor=command,external,neighbours",
        f"command.run=[{program},{script}]",
        plugins="neighbours.py",
        flags={"scores": exported},
    )
    twin = runs["neighbours"].ranks
    for name in ("command", "external"):
        ranks = runs[name].ranks
        np.testing.assert_allclose(ranks["score"], twin["score"], rtol=1e-13)
        auc, expected = (((r["below"] + r["tied"] / 2) / r["candidates"]).mean() for r in (ranks, twin))
        assert auc == pytest.approx(expected, abs=1e-4)  # another BLAS may break a tie
        assert runs[name].manifest.external == (name == "external")


def test_it_keeps_the_contract():
    for check in checks(python(COPY))[:-2]:  # it has no shortcut and no search space
        check()


def test_every_bit_travels_both_ways(train):
    code = """
import sys
rows = open(sys.argv[1] + "/mirna_similarity.csv").read().split()
open(sys.argv[1] + "/scores.csv", "w").write("\\n".join(",".join(row.split(",")[:36]) for row in rows))
"""
    assert (python(code).score(train) == train.mirna_similarity[:, :36]).all()


def test_the_program_gets_its_arguments_unchanged_and_only_training_files(train, tmp_path):
    argument = f"$(touch {tmp_path}/ran); * " + "x" * 300
    code = "import os, sys; sys.exit(repr([sys.argv[1], sys.argv[2], sorted(os.listdir(sys.argv[2]))]))"
    command = python(code, argument, similarities=False)
    assert command.input_files() == [Path(sys.executable)]
    with pytest.raises(PluginError, match="exited with status 1") as failure:
        command.score(train)
    given, folder, files = ast.literal_eval(str(failure.value).partition("stderr: ")[2])
    assert (given, files) == (argument, ["associations.csv", "diseases.txt", "mirnas.txt", "seed.txt"])
    assert not Path(folder).exists()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import sys; print('x' * 10**6, 'the end', file=sys.stderr)", r"wrote no scores\.csv.*xxx the end$"),
        ("import sys; open(sys.argv[1] + '/scores.csv', 'w').write('1,2')", "1 rows of 2, not 48 of 36"),
        ("import sys; open(sys.argv[1] + '/scores.csv', 'w')", "cannot use"),
    ],
)
def test_a_bad_answer_is_explained(code, message, train):
    with pytest.raises(PluginError, match=message) as failure:
        python(code).score(train)
    assert len(str(failure.value)) < 2000


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh and a named pipe")
def test_the_time_limit_also_ends_the_programs_children(train, tmp_path):
    # The pipe reads as ended only once no process holds its other end.
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    script = 'exec 3> "$0"; echo started >&3; echo slow >&2; sleep 120 & wait'
    with pytest.raises(PluginError, match=r"time limit.*stderr: slow"):
        Command(["sh", "-c", script, str(pipe)], timeout=2).score(train)
    assert os.read(reader, 100) == b"started\n"
    assert select.select([reader], [], [], 30)[0]
    assert os.read(reader, 100) == b""
    os.close(reader)


def test_a_relative_script_is_found_from_elsewhere_and_an_edit_reruns(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("method.py", "library.py"):
        Path(name).write_text(COPY)
    command = Command([sys.executable, "method.py"], files=["library.py"])
    fingerprints = {planned(*SMALL, predictor=command)[-1].manifest.fingerprint}
    for name in ("method.py", "library.py"):
        Path(name).write_text(COPY + "# edited")
        fingerprints.add(planned(*SMALL, predictor=command)[-1].manifest.fingerprint)
    assert len(fingerprints) == 3
    monkeypatch.chdir(tmp_path.parent)
    assert (pickle.loads(pickle.dumps(command)).score(train) == train.associations).all()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["predictor=glob(comm*)"], r"glob\(\*,exclude="),
        (["predictor=command", "command.run='Rscript method.R'"], "as a list"),
        (["predictor=command", "command.run=[no-such-program]"], "no program 'no-such-program'"),
        (["predictor=command", "command.run=[sh]", "command.files=[gone.R]"], "nothing at gone.R"),
    ],
)
def test_bad_settings_are_refused_before_any_work(overrides, message):
    with pytest.raises(InputError, match=message):
        planned(*overrides)
