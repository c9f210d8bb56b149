"""One run in progress: which folds remain, and what the finished ones found."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mdabench.core.arrays import Vector
from mdabench.core.interfaces import Predictor
from mdabench.evaluation.protocols import Fold, Protocol, Split
from mdabench.evaluation.ranking import Ranks, shares_among
from mdabench.evaluation.tuning import Nested
from mdabench.evaluation.worker import Bench, Done, Session

TASK_SECONDS = 1.5  # long enough to hide the cost of sending a task, short enough to lose little
FIRST_FOLDS = 24


class Task(NamedTuple):
    job: "Job"
    predictor: Predictor
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    receive: Callable[[Any], None]


@dataclass
class Tuned:
    """The parameters chosen for a group of folds."""

    folds: list[int]
    choice: int
    """A position in the job's `settings`."""
    seconds: float


@dataclass(eq=False)
class Job:
    """A run goes through three stages, each a batch of tasks: `tuning`, `first_folds`, `other_folds`."""

    name: str
    fingerprint: str
    bench: Bench
    protocol: Protocol
    split: Split
    predictor: Predictor
    seed: int
    nested: Nested | None = None
    settings: Sequence[dict[str, Any]] = ()
    save: Callable[[Done | Tuned], None] = lambda piece: None

    failure: str | None = None
    tuned: list[Tuned] = field(default_factory=list)
    done: list[Done] = field(default_factory=list)
    finished_folds: set[int] = field(default_factory=set)
    paces: dict[int, float] = field(default_factory=dict)
    """Seconds a fold, for each part whose first folds (and shortcut check) have run."""
    candidate_scores: Vector | None = None

    def add(self, piece: Done | Tuned) -> bool:
        """Take a result or a checkpoint, unless another command's checkpoint already covered its folds."""
        if isinstance(piece, Tuned):
            if any(piece.folds == other.folds for other in self.tuned):
                return False
            self.tuned.append(piece)
        else:
            numbers = set(piece.ranks["fold"].tolist())
            if numbers & self.finished_folds:
                return False
            self.done.append(piece)
            self.finished_folds |= numbers
        return True

    def _keep(self, piece: Done | Tuned) -> None:
        if self.add(piece):
            self.save(piece)

    def tuning(self) -> Iterator[Task]:
        if not self.nested:
            return
        for group in self.nested.outer_groups(self.protocol, len(self.split.folds), self.seed):
            if all(group != tuned.folds for tuned in self.tuned):
                folds = [self.split.folds[number] for number in group]
                rows = np.concatenate([fold.rows for fold in folds])
                hidden = Fold(rows, np.concatenate([fold.columns for fold in folds]))

                def receive(result: tuple[int, float], group: list[int] = group) -> None:
                    self._keep(Tuned(group, *result))

                arguments = (self.nested, self.settings, hidden, self.protocol)
                yield Task(self, self.predictor, Session.tune, arguments, receive)

    def first_folds(self) -> Iterator[Task]:
        for part, (predictor, numbers) in enumerate(self._parts()):
            if numbers and part not in self.paces:

                def receive(done: Done, part: int = part) -> None:
                    self.paces[part] = done.pace
                    self._keep(done)

                draw = int(self.fingerprint, 16) + part
                arguments = (self._folds(numbers[:FIRST_FOLDS]), self.protocol.hides_one_pair, draw)
                yield Task(self, predictor, Session.first_folds, arguments, receive)

    def other_folds(self, workers: int) -> Iterator[Task]:
        for part, (predictor, numbers) in enumerate(self._parts()):
            if not numbers:
                continue
            size = max(1, min(int(TASK_SECONDS / self.paces[part]), -(-len(numbers) // workers)))
            for start in range(0, len(numbers), size):
                arguments = (self._folds(numbers[start : start + size]), self.protocol.hides_one_pair)
                yield Task(self, predictor, Session.folds, arguments, self._keep)
        # Last, so that no fold of this run comes after a fit that saw its pair.
        if self._lacks_pooled:
            yield Task(self, self.predictor, Session.candidate_scores, (), self._set_candidate_scores)

    def _set_candidate_scores(self, scores: Vector) -> None:
        self.candidate_scores = scores

    def _parts(self) -> list[tuple[Predictor, list[int]]]:
        """Each set of parameters, with its unfinished folds."""
        groups = [(replace(self.predictor, **self.settings[own.choice]), own.folds) for own in self.tuned]
        return [
            (predictor, [number for number in numbers if number not in self.finished_folds])
            for predictor, numbers in groups or [(self.predictor, list(range(len(self.split.folds))))]
        ]

    def _folds(self, numbers: Sequence[int]) -> dict[int, Fold]:
        return {number: self.split.folds[number] for number in numbers}

    @property
    def _lacks_pooled(self) -> bool:
        # A tuned run has no single fit on all pairs.
        return self.protocol.hides_one_pair and not self.nested and self.candidate_scores is None

    @property
    def is_over(self) -> bool:
        complete = len(self.finished_folds) == len(self.split.folds) and not self._lacks_pooled
        return complete or self.failure is not None

    @property
    def seconds_left(self) -> float:
        """On one core. Known once the first folds have run."""
        if self.is_over:
            return 0.0
        return sum(self.paces.get(part, 0) * len(numbers) for part, (_, numbers) in enumerate(self._parts()))

    @property
    def seconds(self) -> float:
        return sum(piece.seconds for piece in self.done) + sum(piece.seconds for piece in self.tuned)

    @property
    def warnings(self) -> Counter[str]:
        return sum((done.warnings for done in self.done), Counter())

    def ranks(self) -> tuple[Ranks, Vector]:
        """All folds in order, and each pair's pooled rank share."""
        ranks = np.concatenate([done.ranks for done in self.done])
        ranks = ranks[np.argsort(ranks["fold"], kind="stable")]
        if self.candidate_scores is None:
            return ranks, np.full(len(ranks), np.nan)
        return ranks, shares_among(self.candidate_scores, ranks["score"])

    def release(self) -> None:
        """Drop the results once they are stored, so that a long sweep's memory stays flat."""
        self.done, self.candidate_scores = [], None if self.candidate_scores is None else np.empty(0)
