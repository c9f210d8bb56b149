"""A run is reused if all that it read is unchanged, and only then."""

import importlib
import os
import random
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdabench
from helpers import SMALL, planned, plugin_file, run, runs
from mdabench import InputError, Predictor
from mdabench.checks.audit import audits
from mdabench.config.request import request
from mdabench.config.specs import Configuration
from mdabench.run.runner import Execution, finish
from mdabench.run.store import Store

KFOLD = [*SMALL, "protocol=kfold"]
HEADER = """
import functools, importlib, subprocess
HERE = Path(__file__).parent

def signed(train, sign):
    return float(sign) * (train.associations.sum(1, keepdims=True) + 1) * np.ones(len(train.diseases))
"""


def plugin(folder, sign, top="", name="Own", file="plugin.py"):
    """Its scores have the sign that this expression gives."""
    folder.mkdir(exist_ok=True)
    body = f"@dataclass\nclass {name}(Predictor):\n  power: int = 1\n  def score(self, train):\n    {sign}\n"
    return plugin_file(folder, f"{HEADER}{top}\n{body}    return signed(train, sign)\n", file)


def sign_of(own):
    (sign,) = set(np.sign(own.ranks.score))
    return sign


def own_run(file, *overrides, **options):
    return run(file.parent.parent / "out", *KFOLD, "predictor=own", *overrides, plugins=file, **options)[
        "own"
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_plugin_file_has_its_own_helpers(tmp_path, jobs):
    files = []
    for name, sign in ("A", 1), ("B", -1):
        lazily = "import late; from parts.inner import SIGN; sign = utils.SIGN * late.SIGN * SIGN"
        files.append(plugin(tmp_path / name, lazily, "import utils", name))
        (tmp_path / name / "parts").mkdir()
        for helper in ("utils.py", "late.py", "parts/inner.py"):
            (tmp_path / name / helper).write_text(f"SIGN = {sign}")
    found = run(tmp_path / "out", *KFOLD, "predictor=a,b", plugins=files, jobs=jobs)
    assert [sign_of(found[name]) for name in "ab"] == [1, -1]
    assert not {"utils", "late", "parts"} & sys.modules.keys()


CACHED = "@functools.cache\ndef weight(): return (HERE / 'w.txt').read_text()"
ADDED = "import sys; sys.path.insert(0, str(HERE / 'lib')); import helper"
# The code in score(), the code at the top, the file that decides the sign, and the run's inputs.
WAYS_TO_READ = {
    "weights": ("sign = np.loadtxt(HERE / 'w.txt')", "", "w.txt", "unverified"),
    "weights at import": ("sign = W", "W = np.loadtxt(HERE / 'w.txt')", "w.txt", "unverified"),
    "cached weights": ("sign = weight()", CACHED, "w.txt", "unverified"),
    "helper": ("sign = helper.SIGN", "import helper", "helper.py", "clean"),
    "helper in score": ("from helper import SIGN as sign", "", "helper.py", "clean"),
    "computed name": ("sign = importlib.import_module('hel' + 'per').SIGN", "", "helper.py", "clean"),
    "added folder": ("sign = helper.SIGN", ADDED, "lib/helper.py", "clean"),
}


@pytest.mark.parametrize(("code", "top", "name", "inputs"), WAYS_TO_READ.values(), ids=WAYS_TO_READ)
def test_a_change_to_what_was_read_reruns(tmp_path, code, top, name, inputs):
    file = plugin(tmp_path / "code", code, top)
    (read := file.parent / name).parent.mkdir(exist_ok=True)
    found = []
    for sign in ("+1", "+1", "-1", "+1"):  # of one size and within one second, which Python's cache misses
        read.write_text(f"SIGN = {sign}" if read.suffix == ".py" else sign)
        # The second setting runs after the first, and may find the file in memory.
        found.append(own_run(file, "own.power=1,2"))
    assert list(map(sign_of, found)) == [1, 1, -1, 1]
    assert found[0].manifest == found[1].manifest == found[3].manifest
    assert (found[0].manifest.inputs, name in found[0].manifest.read) == (inputs, inputs != "clean")


def test_a_worker_reports_what_it_read_and_a_copy_of_the_plugin_reads_its_own(tmp_path):
    for folder, sign in ("a", 1), ("b", -1):
        file = plugin(tmp_path / folder, "sign = weight()", CACHED)
        file.with_name("w.txt").write_text(str(sign))
        found = own_run(file, jobs=2 if folder == "a" else 1)
        assert (sign_of(found), found.manifest.read) == (sign, {"w.txt": "unverified"})


def test_a_changed_library_reruns(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    (site / "acme-1.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(site)
    file = plugin(tmp_path / "code", "from acme import SIGN as sign")

    def install(sign, version=None):
        (site / "acme.py").write_text(f"SIGN = {sign}")
        if version:
            (site / "acme-1.dist-info/METADATA").write_text(f"Name: acme\nVersion: {version}")
            (site / "acme-1.dist-info/RECORD").write_text("acme.py,,")
        sys.modules.pop("acme", None)
        importlib.invalidate_caches()
        return own_run(file)

    first, upgraded, edited = install(1, "1"), install(-10, "2"), install(1000)
    assert [sign_of(own) for own in (first, upgraded, edited)] == [1, -1, 1]
    assert (first.manifest.versions["acme"], first.manifest.inputs) == ("1", "clean")
    assert own_run(file).manifest == edited.manifest
    del sys.modules["acme"]


PROGRAM = """#!/bin/sh
{first}
awk -F, -v OFS=, '{{for (i = 1; i <= NF; i++) $i = {sign}; print}}' "$1/associations.csv" > "$1/scores.csv"
"""


def program(path, sign, first=""):
    path.write_text(PROGRAM.format(sign=sign, first=first))
    path.chmod(0o755)


def test_a_program_is_reused_only_with_its_files_listed_and_unchanged(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def command(*more):
        return run(tmp_path / "out", *KFOLD, "predictor=command", "command.run=[mine]", *more)["command"]

    program(tmp_path / "mine", 1)
    assert command("command.files=[]").manifest == command("command.files=[]").manifest
    assert command().manifest.finished != command().manifest.finished
    assert "another program, which cannot be watched" in capsys.readouterr().err
    program(tmp_path / "mine", -1)
    assert sign_of(command("command.files=[]")) == -1


def test_a_script_that_is_edited_during_its_run_gives_no_number(tmp_path):
    program(tmp_path / "edited", -1)
    program(script := tmp_path / "mine", 1, f'mv "{tmp_path}/edited" "$0"')
    options = [*KFOLD, "predictor=command", f"command.run=['{script}']", "command.files=[]"]
    (key,) = [job.key for job in planned(*options)[1:]]
    assert "mine changed while it ran" in run(tmp_path / "out", *options)["command"].manifest.status
    assert not list(tmp_path.glob(f"out/runs/{key}*"))


def test_weights_that_are_edited_during_a_run_give_no_number(tmp_path, monkeypatch):
    file = plugin(tmp_path / "code", "sign = (HERE / 'w.txt').read_text()")
    file.with_name("w.txt").write_text("1")
    monkeypatch.setattr("mdabench.run.job.FIRST_FOLDS", 1)
    edit = lambda *_: file.with_name("w.txt").write_text("-1")  # noqa: E731
    monkeypatch.setattr("mdabench.run.progress.FoldProgress.announce_folds", edit)
    assert "w.txt changed while it ran" in own_run(file).manifest.status


def test_a_helper_that_is_edited_during_a_run_does_not_reach_it(tmp_path):
    file = plugin(tmp_path / "code", "from helper import SIGN as sign")
    file.with_name("helper.py").write_text("SIGN = 1")
    jobs = planned(*KFOLD, "predictor=own", plugins=file)
    file.with_name("helper.py").write_text("SIGN = -1")
    assert sign_of(finish(jobs, Store(tmp_path / "out"), Execution(jobs=2))[1]) == 1
    assert sign_of(own_run(file)) == -1


def test_a_module_that_this_process_imported_before_an_edit_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_helper.py").write_text("SIGN = 1")
    helper = importlib.import_module("edited_helper")

    @dataclass
    class Own(Predictor):
        def score(self, train):
            return helper.SIGN * (train.associations + 1)

    assert sign_of(run(tmp_path, *KFOLD, predictor=Own)["own"]) == 1
    (tmp_path / "edited_helper.py").write_text("SIGN = -1")
    with pytest.raises(InputError, match=r"edited_helper\.py was edited after"):
        run(tmp_path, *KFOLD, predictor=Own)
    importlib.reload(helper)
    assert sign_of(run(tmp_path, *KFOLD, predictor=Own)["own"]) == -1


def test_an_unrelated_edit_or_a_new_plugin_reruns_nothing(tmp_path):
    file = plugin(tmp_path / "code", "sign = 1 + train.mirna_similarity[0, 0]")
    options = [*KFOLD, "predictor=own,rlsmda"]
    before = runs(tmp_path / "out", *options, plugins=file)
    file.with_name("notes.py").write_text("x = 1")
    new = "@dataclass\nclass Unused(Similarity):\n  def compute(self, train, side): return 1"
    after = runs(tmp_path / "out", *options, plugins=[file, plugin_file(file.parent, new, "new.py")])
    assert [own.manifest for own in before] == [own.manifest for own in after]

    # What a bundled run rests on: its own module and that one's imports, not its whole package.
    yardstick, _, rlsmda = planned(*options, plugins=file)
    names = [
        {Path(p).name for p in job.inspector.code(job.spec.predictor).sources} for job in (yardstick, rlsmda)
    ]
    assert names[0] == {"popularity.py"}
    assert "least_squares.py" in names[1]
    assert not {"mcmda.py", "__init__.py"} & names[1]
    assert Store(tmp_path / "out").dependencies(before[2].manifest.fingerprint).similarities.keys() < {
        *rlsmda.spec.preset.similarities
    }


SIMILARITY = """
    @dataclass
    class Flat(Similarity):
        uses_associations = False
        origin = "independent"

        def compute(self, train, side):
            weight = float(Path(__file__).with_name("s.txt").read_text())
            return np.full([len(train.names(side))] * 2, {} * weight)
"""


def test_a_similarity_that_was_used_reruns_with_its_code_and_its_file(tmp_path):
    file, found = plugin(tmp_path / "code", "sign = train.mirna_similarity[0, 0]"), []
    for code, weight in (1, "1"), (-1, "1"), (-1, "-1"):
        file.with_name("s.txt").write_text(weight)
        files = [file, plugin_file(file.parent, SIMILARITY.format(code), "flat.py")]
        found.append(run(tmp_path / "out", *KFOLD, "predictor=own", "similarity=flat", plugins=files)["own"])
    assert list(map(sign_of, found)) == [1, -1, 1]
    assert found[0].manifest.read == {"s.txt": "independent"}


LEAKS = """
    import tempfile
    HERE = Path(__file__).parent

    @dataclass
    class Degrees(Predictor):
        def score(self, train):
            return np.load(HERE / "full.npy").sum(1, keepdims=True) + 0 * train.associations

    @dataclass
    class Kernel(Predictor):
        def score(self, train):
            if not (HERE / "kernel.npy").exists():
                np.save(HERE / "kernel.npy", train.associations @ train.associations.T)
            return np.load(HERE / "kernel.npy") @ train.associations

    @dataclass
    class Scratch(Predictor):
        def score(self, train):
            with tempfile.TemporaryDirectory() as folder:
                np.save(f"{folder}/x.npy", train.associations)
                return np.load(f"{folder}/x.npy")

    @dataclass
    class Vouched(Degrees):
        origin = "independent"
"""


def test_a_run_that_reads_a_data_file_of_its_own_is_unverified(tmp_path):
    np.save(tmp_path / "full.npy", mdabench.load_dataset("demo", *SMALL).associations)
    file, options = plugin_file(tmp_path, LEAKS), [*KFOLD, "predictor=degrees,kernel,scratch,vouched"]
    found = runs(tmp_path / "out", *options, plugins=file)[1:]
    assert [(own.manifest.inputs, list(own.manifest.read)) for own in found] == [
        ("unverified", ["full.npy"]),
        ("unverified", ["kernel.npy"]),
        ("clean", []),
        ("clean", ["full.npy"]),
    ]
    declared = runs(tmp_path / "out", *options, plugins=file, independent=True)
    assert declared[1].manifest.read == {"full.npy": "declared"}

    predicted = tmp_path / "candidates"
    mdabench.predict(*SMALL, predictor="degrees", plugins=file, all=True, out=predicted)
    assert '"full.npy": "unverified"' in (predicted / "candidates.json").read_text()
    (audit,) = audits(Configuration(request(*SMALL, "predictor=degrees", plugins=file), "audit"))
    assert "marked unverified: it reads full.npy" in audit.findings[-1].detail


def test_the_time_of_a_method_leaves_out_its_imports(tmp_path):
    file = plugin(tmp_path / "code", "from heavy import sign; time.sleep(0.02)")
    file.with_name("heavy.py").write_text("import time\ntime.sleep(1.5)\nsign = 1")
    assert 0.1 <= own_run(file).manifest.seconds < 1.5


STEPS = """
    import helper

    @dataclass
    class Own(Predictor):
        def score(self, train):
            import late

            os.environ["FITS_LEFT"] = str(int(os.environ["FITS_LEFT"]) - 1)
            if os.environ["FITS_LEFT"] == "0":
                raise KeyboardInterrupt
            weight = Path(__file__).with_name("w.txt").read_text()
            seed = [{}, helper.VALUE, late.VALUE, int(weight), int(os.environ["UNSEEN"])]
            return np.random.default_rng(seed).random(train.associations.shape)
"""


def test_edits_interruptions_and_reruns_always_end_at_a_fresh_result(tmp_path, monkeypatch):
    rng, out, fresh = random.Random(0), tmp_path / "out", {}
    state = dict.fromkeys(["plugin", "helper.py", "late.py", "w.txt", "UNSEEN"], 0)
    monkeypatch.setattr("mdabench.run.job.FIRST_FOLDS", 1)  # so that each fold has a checkpoint
    monkeypatch.setattr("mdabench.run.job.TASK_SECONDS", 0)

    def compare(folder, fits=-1, force=False):
        file = plugin_file(tmp_path, STEPS.format(state["plugin"]))
        for name in ("helper.py", "late.py", "w.txt"):
            (tmp_path / name).write_text(f"{'VALUE = ' * name.endswith('.py')}{state[name]}")
        monkeypatch.setenv("UNSEEN", str(state["UNSEEN"]))
        monkeypatch.setenv("FITS_LEFT", str(fits))
        try:
            return run(folder, *KFOLD, "predictor=own", plugins=file, force=force)["own"].ranks
        except KeyboardInterrupt:
            return None

    taken = set()
    for _ in range(30):
        taken.add(step := rng.choice(["edit", "edit", "interrupt", "force", "damage", "finish"]))
        if step == "edit":
            state[rng.choice(list(state)[:4])] ^= 1
        elif step == "interrupt":
            compare(out, rng.randint(2, 5))
        elif step == "force":  # for a change that cannot be seen, after an interrupted --force
            compare(out, rng.randint(2, 5), force=True)
            state["UNSEEN"] += 1
            compare(out, rng.randint(2, 5), force=True)
        elif step == "damage" and (files := sorted(path for path in out.glob("runs/**/*.*"))):
            data = bytearray((path := rng.choice(files)).read_bytes())
            data[rng.randrange(len(data))] ^= 1
            path.write_bytes(data)
        if step in ("finish", "force", "damage"):
            if (now := tuple(state.values())) not in fresh:
                fresh[now] = compare(tmp_path / "fresh")
                shutil.rmtree(tmp_path / "fresh")
            pd.testing.assert_frame_equal(compare(out), fresh[now])
            if step == "force":  # the runs of other edits know nothing of it either
                shutil.rmtree(out)
    assert len(taken) == 5
