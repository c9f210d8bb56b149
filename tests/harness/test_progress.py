"""What a user is told before and during a long job."""

from contextlib import closing
from dataclasses import dataclass

import pytest

from helpers import SMALL, planned, run
from mdabench import InputError, Predictor
from mdabench.core.registry import load_registry
from mdabench.run.progress import FoldProgress
from mdabench_protocols import Kfold


@pytest.fixture(autouse=True)
def every_job_is_long(monkeypatch):
    monkeypatch.setattr("mdabench.run.progress.LONG_SECONDS", 0)


def test_a_long_job_names_the_alternatives_that_save_folds(tmp_path, capsys):
    run(tmp_path, *SMALL, "predictor=popularity")
    told = capsys.readouterr().err
    assert "This will take about" in told
    assert "loocv has 100 folds here; `protocol=kfold` has 5." in told
    assert "loocv.sample" not in told


def test_each_bundled_alternative_has_the_folds_that_it_declares():
    for name, protocol in load_registry().protocols.items():
        for overrides, folds in protocol.quicker.items():
            chosen = [] if "protocol=" in overrides else [f"protocol={name}"]
            (job,) = planned("demo.pairs=600", "predictor=popularity", *chosen, *overrides.split())
            assert len(job.split.folds) == folds


def test_alternatives_without_their_folds_are_refused():
    class Listed(Kfold):
        quicker = ["protocol=holdout"]

    with pytest.raises(InputError, match="quicker must give folds"):
        planned(protocol=Listed)


def test_tuning_is_estimated_before_its_first_choice(tmp_path, monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr("mdabench.run.clocks.WorkClock.now", lambda _: clock[0])

    @dataclass
    class Tuned(Predictor):
        weight: int = 1
        search_space = {"weight": [1, 2, 3, 4]}

        def score(self, train):
            clock[0] += 60
            return self.weight * train.associations

    fits_so_far, announce = [], FoldProgress.announce_tuning
    monkeypatch.setattr(
        FoldProgress, "announce_tuning", lambda self: (fits_so_far.append(clock[0] / 60), announce(self))
    )
    run(tmp_path, *SMALL, "protocol=kfold", "tune=nested", predictor=Tuned)
    assert fits_so_far == [1]
    assert "Tuning takes 60 fits: about 60 min with 1 worker(s)." in capsys.readouterr().err


def test_the_bar_counts_fits_while_tuning_and_then_folds():
    jobs = planned(*SMALL, "protocol=kfold", "predictor=rlsmda", "tune=nested", "tune.budget=2")
    with closing(FoldProgress(jobs, workers=20, quiet=True)) as progress:
        (task,) = progress.bar.tasks
        jobs[1].choice_seconds = 600
        progress.announce_tuning()
        assert (task.total, task.fields) == (30, {"unit": "fits", "left": "about 10 min left"})
        progress.count_folds()
        assert (task.total, task.fields) == (10, {"unit": "folds", "left": ""})
