"""Each fault is really caused, and the same command must then give the uninterrupted result."""

import contextlib
import os
import resource
import shlex
import shutil
import signal
import subprocess
import time
import tracemalloc

import numpy as np
import pandas as pd
import psutil
import pytest

from helpers import COMMAND, SMALL, cli, logged, planned, plugin_file, run
from mdabench import Dataset, InputError
from mdabench.run.mirror import tracking_uri
from mdabench.run.runner import Execution, finish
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
    assert not list(out.glob("runs/*/checkpoints"))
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


def test_workers_end_with_a_command_that_is_killed(plugin):
    with started(plugin, "--jobs=2") as process:
        workers = psutil.Process(process.pid).children()  # MLflow's process too
        assert {int(pid) for pid in fits(plugin)} <= {worker.pid for worker in workers}
        process.kill()
        wait_for(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_killed_worker_is_replaced(plugin, uninterrupted):
    with started(plugin, "--jobs=2") as process:
        os.kill(int(fits(plugin)[-1]), signal.SIGKILL)
        plugin.with_name("slowly").unlink()
        assert process.wait(timeout=90) == 0
    # With two jobs, a process of its own did the logging.
    assert [len(own) for own in logged(tracking_uri(Store(plugin.parent / "out")))[1:]] == [1, 2]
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
    _, parents, children = logged(tracking_uri(Store(plugin.parent / "out")))
    assert (len(parents), len(children)) == (2, 2)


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


INTERRUPTING = """
    @dataclass
    class Stops(Predictor):
        shape: tuple = (1, 2)
        search_space = {"shape": [(1, 2), (2, 1)]}

        def score(self, train):
            with Path(__file__).with_name("fits").open("a") as log:
                log.write("x ")
                fits = log.tell() // 2
            if fits == int(os.environ.get("STOP_AT", 0)):
                raise KeyboardInterrupt
            return {self.shape: train.mirna_similarity ** self.shape[0]}[self.shape] @ train.associations
"""


def test_a_forced_and_tuned_run_resumes(plugin, monkeypatch):
    monkeypatch.setattr("mdabench.run.tasks.TIMING_SECONDS", 60)  # so that the count holds on a busy machine
    file, out = plugin_file(plugin.parent, INTERRUPTING), plugin.parent / "out"
    options = [*SMALL, "predictor=stops", "tune=nested", "protocol=kfold"]
    whole = run(out, *options, plugins=file)["stops"]
    # 2 fits time the tuning. Then each of 5 folds has 2 settings x 3 inner folds, and the fold itself.
    assert len(fits(plugin)) == 37
    monkeypatch.setenv("STOP_AT", str(37 + 35))
    with pytest.raises(KeyboardInterrupt):
        run(out, *options, plugins=file, force=True)
    resumed = run(out, *options, plugins=file)["stops"]
    assert len(fits(plugin)) in range(37 + 35 + 3, 37 + 35 + 6)  # no tuning, and at most the five folds
    pd.testing.assert_frame_equal(resumed.ranks, whole.ranks)


def test_only_the_newest_code_is_reported(plugin):
    out = plugin.parent / "out"
    run(out, *OPTIONS, "protocol=kfold", plugins=plugin)
    plugin.write_text(plugin.read_text().replace("+ noise", "- noise"))
    newest = run(out, *OPTIONS, "protocol=kfold", plugins=plugin)
    assert [r.manifest for r in Store(out).all_runs()] == [r.manifest for r in newest.values()]


HANGING = """
    import signal

    @dataclass
    class Hangs(Predictor):
        is_deaf: bool = False

        def score(self, train):
            if self.is_deaf:  # as compiled code is
                signal.signal(signal.SIGALRM, signal.SIG_IGN)
            time.sleep(600)
"""


def test_a_fold_that_passes_the_time_limit_fails_its_run_and_a_wait_is_not_silent(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("mdabench.run.progress.SILENCE_SECONDS", 0.5)
    monkeypatch.setattr("mdabench.run.runner._ATTEMPTS_ALONE", 1)
    options = [*SMALL, "protocol=kfold", "predictor=hangs", "hangs.is_deaf=false,true"]
    jobs = planned(*options, plugins=plugin_file(tmp_path, HANGING))
    yardstick, *hung = finish(jobs, Store(tmp_path), Execution(jobs=1, fold_timeout=1))
    assert yardstick.manifest.status == "ok"
    assert ["time limit of 1 s" in own.manifest.status for own in hung] == [True, True]
    assert "5 of 15 folds after" in capsys.readouterr().err


def test_a_job_that_will_not_fit_in_memory_is_refused_beforehand(tmp_path, monkeypatch):
    monkeypatch.setattr("mdabench.run.memory.available_bytes", lambda: 4 * 10**9)
    known = np.random.default_rng(0).random((20_000, 10)) < 0.1
    dataset = Dataset(known, [f"m{i}" for i in range(20_000)], [f"d{j}" for j in range(10)])
    options = {"dataset": dataset, "protocol": "kfold", "similarity": "gip"}
    with pytest.raises(InputError, match=r"rlsmda on 20,000 x 10, with a similarity .* about 19\.2 GB"):
        run(tmp_path / "out", predictor="rlsmda", **options)
    assert not (tmp_path / "out").exists()

    file = plugin_file(
        tmp_path, "@dataclass\nclass Lean(Predictor):\n  def score(s, t): return t.associations"
    )
    tracemalloc.start()
    found = run(tmp_path / "out", predictor="lean", plugins=file, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [own.manifest.status for own in found.values()] == ["ok", "ok"]
    assert peak < 2e8  # one similarity takes 3.2e9
