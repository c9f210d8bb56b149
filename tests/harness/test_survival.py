"""Each fault is really caused, and the same command must then give the uninterrupted result."""

import contextlib
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from helpers import COMMAND, SMALL, cli, planned, plugin_file, run
from mdabench import InputError
from mdabench.comparison import rebuild_report
from mdabench.run.store import Store

SLOW = """
    @dataclass
    class Slow(Predictor):
        power: float = 1.0

        def score(self, train):
            with Path(__file__).with_name("fits").open("a") as log:
                log.write(f"{os.getpid()}\\n")
            if Path(__file__).with_name("slowly").exists():
                time.sleep(0.1)
            noise = train.rng.random(train.associations.shape)
            return train.mirna_similarity**self.power @ train.associations + noise
"""
OPTIONS = [*SMALL, "predictor=slow"]
ALL_FITS = 101  # the folds, and the fit on all pairs


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "fits").touch()
    return plugin_file(tmp_path, SLOW)


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return run(folder, *OPTIONS, plugins=plugin_file(folder, SLOW))["slow"].ranks


def fits(plugin):
    return plugin.with_name("fits").read_text().split()


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


@contextlib.contextmanager
def started(plugin, *flags):
    """A comparison that is part of the way through the slow predictor's folds."""
    plugin.with_name("slowly").touch()
    command = [*COMMAND, "compare", *OPTIONS, "--plugin", plugin, "--out", plugin.parent / "out", *flags]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell that runs the tests in the background would otherwise pass on an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_for(lambda: len(fits(plugin)) > 15)
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def stored(out):
    return next(r.ranks for r in Store(out).all_runs() if r.manifest.predictor == "slow")


def assert_resumes(plugin, uninterrupted):
    out = plugin.parent / "out"
    assert not (out / "leaderboard.csv").exists()
    assert "slow" not in [r.manifest.predictor for r in Store(out).all_runs()]
    plugin.with_name("slowly").unlink(missing_ok=True)
    before = len(fits(plugin))
    resumed = run(out, *OPTIONS, plugins=plugin)["slow"]
    pd.testing.assert_frame_equal(resumed.ranks, uninterrupted)
    assert not (Store(out).run_folder(resumed.manifest.fingerprint) / "checkpoints").exists()
    return len(fits(plugin)) - before


@pytest.mark.parametrize("fault", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_command_resumes(plugin, uninterrupted, fault):
    with started(plugin, "--jobs=2") as process:
        os.killpg(process.pid, fault)
        _, error = process.communicate(timeout=60)
    if fault == signal.SIGINT:
        assert process.returncode == 130
        assert "Interrupted" in error
        assert "Traceback" not in error
    assert assert_resumes(plugin, uninterrupted) < ALL_FITS


def test_a_killed_worker_is_replaced(plugin, uninterrupted):
    with started(plugin, "--jobs=2") as process:
        os.kill(int(fits(plugin)[-1]), signal.SIGKILL)
        plugin.with_name("slowly").unlink()
        assert process.wait(timeout=90) == 0
    pd.testing.assert_frame_equal(stored(plugin.parent / "out"), uninterrupted)


def test_a_full_disk_loses_nothing(plugin, uninterrupted):
    private_mounts = ["unshare", "--mount", "--map-root-user", "sh", "-c"]
    (plugin.parent / "disk").mkdir()
    mount = "mount -t tmpfs -o size=44k tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*private_mounts, mount], cwd=plugin.parent).returncode:
        pytest.skip("cannot mount a small private file system here")
    compare = shlex.join([*COMMAND, "compare", *OPTIONS, "--plugin", str(plugin), "--out=disk", "--jobs=1"])
    script = f"{mount} && {compare}; status=$?; cp -r disk out; exit $status"
    done = subprocess.run([*private_mounts, script], cwd=plugin.parent, capture_output=True, text=True)
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert assert_resumes(plugin, uninterrupted) < ALL_FITS


def test_a_write_that_fails_halfway_leaves_no_run(plugin, uninterrupted):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    arguments = ["compare", *OPTIONS, "--plugin", plugin, "--out=out", "--jobs=1"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = cli(*arguments, cwd=plugin.parent, preexec_fn=limit, env=environment)
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert not list(plugin.parent.rglob("*.partial"))
    assert_resumes(plugin, uninterrupted)


def test_two_commands_share_a_folder(plugin, uninterrupted):
    with started(plugin, "--jobs=1") as first:
        second = subprocess.Popen(first.args, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        wait_for(lambda: len(set(fits(plugin))) == 2)
        plugin.with_name("slowly").unlink()
        errors = [process.communicate(timeout=120)[1] for process in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0)
    assert "MLflow was not updated" not in "".join(errors)
    pd.testing.assert_frame_equal(stored(plugin.parent / "out"), uninterrupted)
    assert len(pd.read_csv(plugin.parent / "out/leaderboard.csv")) == 2


@contextlib.contextmanager
def dask_cluster(settings, workers):
    distributed = pytest.importorskip("distributed")
    import dask

    loopback = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with (
        dask.config.set(settings),
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_dask_gives_the_local_result_though_a_worker_is_killed(plugin, uninterrupted):
    with (
        dask_cluster({}, workers=2) as client,
        started(plugin, "--scheduler", client.scheduler.address) as process,
    ):
        victim = int(fits(plugin)[-1])
        assert victim in client.run(os.getpid).values()
        os.kill(victim, signal.SIGKILL)
        plugin.with_name("slowly").unlink()
        error = process.communicate(timeout=120)[1]
        assert process.returncode == 0, error
    pd.testing.assert_frame_equal(stored(plugin.parent / "out"), uninterrupted)


def test_a_dead_scheduler_is_not_blamed_on_the_plugin(plugin, uninterrupted):
    with (
        dask_cluster({}, workers=1) as client,
        started(plugin, "--scheduler", client.scheduler.address) as process,
    ):
        client.shutdown()
        error = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert "connection to the Dask scheduler" in error
    assert "slow failed" not in error
    assert assert_resumes(plugin, uninterrupted) < ALL_FITS


def test_a_plugin_that_kills_dask_workers_fails_only_its_own_run(tmp_path):
    file = plugin_file(tmp_path, "@dataclass\nclass Crash(Predictor):\n  def score(self, train): os._exit(1)")
    with dask_cluster({"distributed.scheduler.allowed-failures": 0}, workers=1) as client:
        options = {"plugins": file, "scheduler": client.scheduler.address}
        runs = run(tmp_path, *SMALL, "protocol=kfold", "predictor=crash", **options)
    assert "worker died" in runs["crash"].manifest.status
    assert runs["popularity"].manifest.status == "ok"


def test_a_finished_run_is_repeated_only_after_a_change(plugin):
    def fitted(*overrides, **options):
        before = len(fits(plugin))
        run(plugin.parent / "out", *OPTIONS, "protocol=kfold", *overrides, plugins=plugin, **options)
        return len(fits(plugin)) - before

    assert [fitted(), fitted(), fitted(force=True)] == [5, 0, 5]
    assert [fitted(change) for change in ("slow.power=2", "demo.seed=9", "seed=1", "similarity=gip")] == [
        5
    ] * 4
    plugin.write_text(plugin.read_text().replace("+ noise", "- noise"))
    assert [fitted(), fitted()] == [5, 0]


def test_a_change_to_a_module_that_the_plugin_imports_reruns(tmp_path):
    body = (
        "@dataclass\nclass Own(Predictor):\n  def score(self, t): import my_formula; return my_formula.f(t)"
    )
    file, found = plugin_file(tmp_path, body), set()
    for formula in ("t.associations", "t.associations", "-t.associations"):
        (tmp_path / "my_formula.py").write_text(f"def f(t): return {formula}")
        found.add(planned(*SMALL, "predictor=own", plugins=file)[1].manifest.fingerprint)
    assert len(found) == 2
    # This process still holds the first formula, so a new one must not find its result.
    fingerprint = f"planned(*SMALL, 'predictor=own', plugins={str(file)!r})[1].manifest.fingerprint"
    code = f"from helpers import *; print({fingerprint})"
    fresh = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1], text=True)
    assert fresh.strip() not in found


INTERRUPTING = """
    @dataclass
    class Stops(Predictor):
        shape: tuple = (1, 2)
        search_space = {"shape": [(1, 2), (2, 1)]}

        def score(self, train):
            log = Path(__file__).with_name("fits")
            log.write_text(log.read_text() + "x ")
            if len(log.read_text().split()) == int(os.environ.get("STOP_AT", 0)):
                raise KeyboardInterrupt
            return {self.shape: train.mirna_similarity ** self.shape[0]}[self.shape] @ train.associations
"""


def test_a_forced_and_tuned_run_resumes(plugin, monkeypatch):
    file, out = plugin_file(plugin.parent, INTERRUPTING), plugin.parent / "out"
    options = [*SMALL, "predictor=stops", "tune=nested", "protocol=kfold"]
    whole = run(out, *options, plugins=file)["stops"]
    assert len(fits(plugin)) == 35  # in each of 5 folds, 2 settings x 3 inner folds, and the fold itself
    monkeypatch.setenv("STOP_AT", str(35 + 33))
    with pytest.raises(KeyboardInterrupt):
        run(out, *options, plugins=file, force=True)
    resumed = run(out, *options, plugins=file, force=True)["stops"]
    assert len(fits(plugin)) in range(35 + 33 + 3, 35 + 33 + 6)  # no tuning, and at most the five folds
    pd.testing.assert_frame_equal(resumed.ranks, whole.ranks)


def test_only_the_newest_code_is_reported(plugin):
    out = plugin.parent / "out"
    run(out, *OPTIONS, "protocol=kfold", plugins=plugin)
    plugin.write_text(plugin.read_text().replace("+ noise", "- noise"))
    newest = run(out, *OPTIONS, "protocol=kfold", plugins=plugin)
    assert [r.manifest for r in Store(out).all_runs()] == [r.manifest for r in newest.values()]


def test_a_damaged_or_newer_record_is_named(tmp_path):
    fingerprint = run(tmp_path, *SMALL, "predictor=popularity")["popularity"].manifest.fingerprint
    manifest = Store(tmp_path).run_folder(fingerprint) / "manifest.json"
    for text, message in (('{"format_version": 99}', "Upgrade"), ("{", "--force")):
        manifest.write_text(text)
        with pytest.raises(InputError, match=message):
            rebuild_report(tmp_path, every_run=True)
