"""The work that a worker does. Each task is a pure function of its arguments, so any can be run twice."""

import threading
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mdabench.core.arrays import Scores, Vector
from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.plugins import Fold, Metric, Predictor, Shortcut
from mdabench.core.training import Training
from mdabench.core.watch import watching
from mdabench.folds import training_of
from mdabench.run.clocks import WorkClock, time_limit
from mdabench.run.dependencies import Observed
from mdabench.run.fit import checked_scores, one_thread
from mdabench.run.ranking import Ranker, Ranks
from mdabench.run.shortcut import CHECKED_FOLDS, check_shortcut, open_shortcut, rests_on_rounding
from mdabench.run.tuning import Setting, choose, inner_fits

TIMING_SECONDS = 0.5

# The time that a shortcut gets to prepare, and again for its check, in which it too may refit each fold.
SHORTCUT_FITS = 3 * CHECKED_FOLDS


@dataclass
class Batch:
    """What one task found. A checkpoint holds one of these."""

    folds: list[int]
    ranks: Ranks | None = None
    choice: int | None = None
    """In place of ranks: the setting that tuning chose for these folds."""
    inner_scores: Sequence[float] = ()
    """With a choice: what each setting scored on the inner folds."""
    candidate_scores: Vector | None = None
    """In place of either: the candidates' scores from the fit on all pairs, ascending."""
    seconds: float = 0.0
    pace: float = 0.0
    """Seconds that one more fold would take, or one more choice."""
    warnings: dict[str, int] = field(default_factory=dict)
    curves: Sequence[Sequence[Any]] = ()
    """(fold, name, step, value) for each point that was logged."""
    attributes: Sequence[str] = ()
    similarities: Sequence[str] = ()
    """With `attributes`, what the fits read. A similarity stands as "NAME SIDE"."""
    kept: dict[str, str] = field(default_factory=dict)
    """Fold -> the checksum of its stored scores."""


@dataclass(frozen=True)
class Outcome:
    """What a task returns: its batch, and what is too large or too raw for a checkpoint."""

    batch: Batch
    observed: Observed
    scores: Mapping[int, Scores]
    """By fold, if they are to be kept."""


class Failure(NamedTuple):
    message: str
    traceback: str = ""


class Parcel(NamedTuple):
    """Something sent to a worker, which keeps it while the next tasks name the same key."""

    key: str
    open: Callable[[], Any]


@dataclass(eq=False)
class Fitter:
    """One predictor on one split, in one worker. Its public methods are the tasks."""

    full: Training
    ranker: Ranker
    predictor: Predictor
    leaves_one_out: bool
    keeps_scores: bool = False
    fold_timeout: float | None = None
    doing: str = "preparing its leave-one-out shortcut"
    clock: WorkClock = field(default_factory=WorkClock)
    kept: dict[int, Scores] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Freeing one large block teaches glibc to keep freed memory. Otherwise every fold would get its
        # matrices fresh from the system, and page faults would take a fifth of the time.
        np.empty(2**25 - 2**16, np.uint8)

    def time_tuning(self, hidden: Fold, settings: Sequence[Setting], inner_folds: int) -> Batch:
        """Begin to `tune`, just long enough to know how long it takes. That is the batch's `pace`."""
        self.doing = "tuning"
        train, times = training_of(self.full, hidden), [self.clock.now()]
        fits = inner_fits(self.predictor, settings, train, self.ranker, inner_folds)
        for _ in settings:
            with time_limit(self.fold_timeout, len(settings) * inner_folds):
                next(fits)
            times.append(self.clock.now())
            if times[-1] - times[0] > TIMING_SECONDS:
                break
        first_fit = times[1] - times[0]  # it also builds the inner fold's similarities
        return Batch([], pace=inner_folds * (first_fit + (len(settings) - 1) * _pace(times)))

    def tune(
        self, numbers: list[int], hidden: Fold, settings: Sequence[Setting], metric: Metric, inner_folds: int
    ) -> Batch:
        self.doing = "tuning"
        train = training_of(self.full, hidden)
        with time_limit(self.fold_timeout, len(settings) * inner_folds):
            choice, scores = choose(self.predictor, settings, train, self.ranker, metric, inner_folds)
        return Batch(numbers, choice=choice, inner_scores=scores)

    def first_folds(self, folds: Mapping[int, Fold], draw: int) -> Batch:
        """Check the shortcut, if there is one, then run folds just long enough to know their pace."""
        if self._shortcut:
            self.doing = "the shortcut check"
            with time_limit(self.fold_timeout, SHORTCUT_FITS):
                check_shortcut(self.predictor, self._shortcut, self.full, np.random.default_rng(draw))
        return self.folds(folds, stop_after=TIMING_SECONDS)

    def folds(self, folds: Mapping[int, Fold], stop_after: float = np.inf) -> Batch:
        shortcut, ranks, times = self._shortcut, [], [self.clock.now()]
        warnings, curves = Counter[str](), []
        for number, fold in folds.items():
            self.doing = f"fold {number + 1}"
            self.full.usage.warnings.clear()
            self.full.usage.logged.clear()
            with time_limit(self.fold_timeout):
                scores = self._scores(fold, shortcut)
            ranks.append(self.ranker.rank(scores, fold, number))
            if self.keeps_scores:
                self.kept[number] = scores.copy()  # a shortcut may use its matrix again
            warnings.update(self.full.warnings)
            curves += [(number, *point) for point in self.full.usage.logged]
            times.append(self.clock.now())
            if times[-1] - times[0] > stop_after:
                break
        return Batch(
            list(folds)[: len(ranks)],
            np.concatenate(ranks),
            pace=_pace(times),
            warnings=dict(warnings),
            curves=curves,
        )

    def all_pairs(self) -> Batch:
        """For the pooled AUC."""
        self.doing = "the fit on all pairs"
        with time_limit(self.fold_timeout):
            scores = checked_scores(self.predictor, self.full.without(np.arange(0), np.arange(0)))
        return Batch([], candidate_scores=np.sort(scores[self.ranker.candidates]).astype(np.float64))

    @cached_property
    def _shortcut(self) -> Shortcut | None:
        with time_limit(self.fold_timeout, SHORTCUT_FITS):
            return open_shortcut(self.predictor, self.full) if self.leaves_one_out else None

    def _scores(self, fold: Fold, shortcut: Shortcut | None) -> Scores:
        if shortcut:
            pair = int(fold.rows[0]), int(fold.columns[0])
            scores = shortcut(*pair)
            if not rests_on_rounding(scores, *pair):
                return scores
        return checked_scores(self.predictor, training_of(self.full, fold))


def _pace(times: Sequence[float]) -> float:
    """Seconds a fit, from the clock before and after each. The first also fills caches."""
    return float(np.diff(times[1:] if len(times) > 2 else times).mean())


_latest = threading.local()


def perform(data_key: str, data: Callable[[], Any], model: Parcel, task: Parcel) -> Outcome | Failure:
    """Run one method of a `Fitter`. A plugin's fault is returned; any other is the harness's, and raised."""
    fitter = None
    try:
        fitter = _fitter(Parcel(data_key, data), model)
        method, arguments = task.open()
        before, fitter.kept = fitter.full._shared.checksums(), {}
        with one_thread(), watching() as reads, fitter.clock.running():
            start = fitter.clock.now()
            batch: Batch = method(fitter, *arguments)
            batch.seconds = fitter.clock.now() - start
        if any(before.get(key, now) != now for key, now in fitter.full._shared.checksums().items()):
            raise PluginError("it wrote to a similarity or an attribute that other folds share")
    except (InputError, PluginError) as error:
        forget()  # whatever it touched must not reach another run
        message = f"failed in {fitter.doing if fitter else 'loading'}: {' '.join(str(error).split())}"
        return Failure(message, traceback.format_exc())
    batch.attributes, batch.similarities = fitter.full.usage.names()
    return Outcome(batch, Observed.after(reads), fitter.kept)


def _fitter(data: Parcel, model: Parcel) -> Fitter:
    if getattr(_latest, "data_key", None) != data.key:
        forget()
        with plugin_code():  # it holds the similarities, whose modules a worker may lack
            _latest.data, _latest.data_key = data.open(), data.key
    if getattr(_latest, "model_key", None) != model.key:
        full, ranker, leaves_one_out = _latest.data
        for cached in full._shared.cache.values():  # so that memory does not grow through a sweep
            cached.derived.clear()
        with plugin_code():
            predictor, seed, *options = model.open()
        _latest.fitter = Fitter(full.afresh(seed), ranker, predictor, leaves_one_out, *options)
        _latest.model_key = model.key
    fitter: Fitter = _latest.fitter
    return fitter


def forget() -> None:
    vars(_latest).clear()
