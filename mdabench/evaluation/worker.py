"""The work sent to a worker. Each task is a pure function of its arguments, so any can be run twice."""

import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cloudpickle
import numpy as np

from mdabench.core.arrays import Mask, Scores, Side, Vector
from mdabench.core.errors import PluginError
from mdabench.core.interfaces import Predictor, Shortcut
from mdabench.core.training import Context, Training
from mdabench.evaluation.fit import checked, checked_scores, describe_failure, one_thread
from mdabench.evaluation.protocols import Fold, Protocol
from mdabench.evaluation.ranking import Ranker, Ranks
from mdabench.evaluation.shortcut import check_shortcut, open_shortcut
from mdabench.evaluation.tuning import Nested


@dataclass(eq=False)
class Bench:
    """What many runs share. It travels as one block of bytes, which a worker unpacks once."""

    known: Mask
    candidates: Mask
    context: Context
    local_side: Side


@dataclass
class Done:
    """Some finished folds of one run: what a checkpoint holds."""

    ranks: Ranks
    seconds: float
    warnings: Counter[str]
    pace: float = 0.0
    """Seconds that one more fold would take."""


@dataclass(frozen=True)
class Failure:
    message: str


@dataclass(eq=False)
class Session:
    """One predictor on one bench, in one worker."""

    bench: Bench
    predictor: Predictor
    seed: int
    doing: str = ""
    said: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        # Freeing one large block teaches glibc to keep freed memory. Otherwise every fold would get its
        # matrices fresh from the system, and page faults would take a fifth of the time.
        np.empty(2**25 - 2**16, np.uint8)

    @cached_property
    def full(self) -> Training:
        return Training(self.bench.known.astype(float), self.bench.context, self.seed, self.said)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.full.associations, self.bench.candidates, self.bench.local_side)

    @cached_property
    def shortcut(self) -> Shortcut | None:
        self.doing = "preparing its leave-one-out shortcut"
        return open_shortcut(self.predictor, self.full)

    def first_folds(self, folds: Mapping[int, Fold], one_pair: bool, draw: int) -> Done:
        """Check the shortcut, if there is one, then run folds just long enough to know their pace."""
        start = time.perf_counter()
        if one_pair and self.shortcut:
            self.doing = "the shortcut check"
            check_shortcut(self.predictor, self.shortcut, self.full, np.random.default_rng(draw))
        checking = time.perf_counter() - start
        done = self.folds(folds, one_pair, stop_after=0.5)
        done.seconds += checking
        return done

    def folds(self, folds: Mapping[int, Fold], one_pair: bool, stop_after: float = np.inf) -> Done:
        ranks, times = [], [time.perf_counter()]
        warnings: Counter[str] = Counter()
        shortcut = self.shortcut if one_pair else None
        for number, fold in folds.items():
            self.doing = f"fold {number + 1}"
            self.said.clear()
            ranks.append(self.ranker.rank(self._scores(fold, shortcut), fold, number))
            warnings.update(set(self.said))
            times.append(time.perf_counter())
            if times[-1] - times[0] > stop_after:
                break
        # The first fold also fills caches.
        pace = np.diff(times[1:] if len(times) > 2 else times).mean()
        return Done(np.concatenate(ranks), times[-1] - times[0], warnings, float(pace))

    def _scores(self, fold: Fold, shortcut: Shortcut | None) -> Scores:
        if shortcut:
            return checked(shortcut(int(fold.rows[0]), int(fold.columns[0])), self.full)
        return checked_scores(self.predictor, self.full.without(fold.rows, fold.columns))

    def candidate_scores(self) -> Vector:
        """The candidates' scores from the fit on all pairs, ascending, for the pooled AUC."""
        self.doing = "the fit on all pairs"
        nothing = np.array([], np.intp)
        scores = checked_scores(self.predictor, self.full.without(nothing, nothing))
        return np.sort(scores[self.bench.candidates]).astype(np.float64)

    def tune(
        self, nested: Nested, settings: Sequence[dict[str, Any]], hidden: Fold, protocol: Protocol
    ) -> tuple[int, float]:
        self.doing = "tuning"
        start = time.perf_counter()
        train = self.full.without(hidden.rows, hidden.columns)
        return nested.choose(self.predictor, settings, train, protocol), time.perf_counter() - start


_latest = threading.local()


def perform(key: str, bench: bytes, model: bytes, call: bytes) -> Any:
    """Unpickle and run one method of a `Session`. Return its result or a `Failure`."""
    session = None
    try:
        session = _session(key, bench, model)
        task, args = cloudpickle.loads(call)
        before = session.bench.context.checksums()
        with one_thread():
            result = task(session, *args)
        if before.items() - session.bench.context.checksums().items():
            raise PluginError("it wrote to a similarity that other folds share")
    except (Exception, SystemExit) as error:
        forget()  # whatever it touched must not reach another run
        return Failure(f"failed in {session.doing if session else 'loading'}: {describe_failure(error)}")
    return result


def _session(key: str, bench: bytes, model: bytes) -> Session:
    """The worker's latest bench and session are kept, since the next task usually needs them again."""
    if getattr(_latest, "key", None) != key:
        forget()
        _latest.bench, _latest.key = cloudpickle.loads(bench), key
    if getattr(_latest, "owner", None) != model:
        _latest.bench.context.forget_derived()
        _latest.session = Session(_latest.bench, *cloudpickle.loads(model))
        _latest.owner = model
    session: Session = _latest.session
    return session


def forget() -> None:
    vars(_latest).clear()
