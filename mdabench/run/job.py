"""One run in progress: which tasks remain, and what the finished ones found."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdabench.core.arrays import digest
from mdabench.core.plugins import Fold
from mdabench.core.spec import Nested, RunSpec
from mdabench.core.training import Training
from mdabench.ranks import shares_among
from mdabench.run.dependencies import Dependencies, Inspector
from mdabench.run.inputs import with_inputs
from mdabench.run.ranking import ranks_table
from mdabench.run.record import CURVES, Inputs, Manifest, Run, now
from mdabench.run.split import Split
from mdabench.run.tasks import Batch, Failure, Fitter
from mdabench.run.tuning import Setting, all_hidden, choice_record, outer_groups

TASK_SECONDS = 1.5  # long enough to hide the cost of sending a task, short enough to lose little
FIRST_FOLDS = 24
TASK_SCORES = 2**23  # cells: under --keep-scores a task returns at most 64 MB, or one fold
MOST_WARNINGS = 5  # a plugin that puts numbers in its warnings makes one for each fold


class Task(NamedTuple):
    choice: int | None
    """Which of the job's settings the predictor has, if it is tuned."""
    method: Callable[..., Batch]
    arguments: tuple[Any, ...]


class Count(NamedTuple):
    """A failed run has nothing left to do."""

    done: int
    total: int


@dataclass(eq=False)
class Job:
    """A run goes through stages, each a set of tasks: `timing`, `tuning`, `first_folds` and `other_folds`."""

    spec: RunSpec
    key: str
    """A fingerprint of all that is known beforehand: the data, split, parameters and predictor's code."""
    manifest: Manifest
    split: Split
    full: Training
    settings: Sequence[Setting]
    inspector: Inspector

    keeps_scores: bool = False
    dependencies: Dependencies = field(default_factory=Dependencies)
    failure: Failure | None = None
    is_stored: bool = False
    batches: list[Batch] = field(default_factory=list)
    finished_folds: set[int] = field(default_factory=set)
    paces: dict[int | None, float] = field(default_factory=dict)
    """Seconds a fold, for each choice whose first folds (and shortcut check) have run."""
    choice_seconds: float = 0.0
    """What tuning takes for one choice: at first an estimate, then as measured."""

    def add(self, batch: Batch, dependencies: Dependencies) -> bool:
        """Take a result or a checkpoint, unless another command's checkpoint already covered its folds."""
        if batch.ranks is not None:
            if self.finished_folds.intersection(batch.folds):
                return False
        elif any(batch.folds == other.folds for other in self.batches if other.ranks is None):
            return False
        self.dependencies.add(dependencies)
        self.finished_folds.update(() if batch.ranks is None else batch.folds)
        self.batches.append(batch)
        return True

    def timing(self, workers: int) -> Iterator[Task]:
        """One choice can take many minutes, and no estimate should wait for that."""
        if self.choices_left and not self.choice_seconds:
            hidden = self._hidden_by(self._undecided()[0])
            yield Task(None, Fitter.time_tuning, (hidden, self.settings, self._inner_folds))

    def tuning(self, workers: int) -> Iterator[Task]:
        for group in self._undecided():
            arguments = group, self._hidden_by(group), self.settings, self.spec.metric, self._inner_folds
            yield Task(None, Fitter.tune, arguments)

    def first_folds(self, workers: int) -> Iterator[Task]:
        for choice, numbers in self._unfinished().items():
            if choice not in self.paces:
                draw = int(self.key, 16) + (choice or 0)
                yield Task(
                    choice,
                    Fitter.first_folds,
                    (self._folds(numbers[: min(FIRST_FOLDS, self._most_folds)]), draw),
                )

    def other_folds(self, workers: int) -> Iterator[Task]:
        for choice, numbers in self._unfinished().items():
            size = max(
                1, min(int(TASK_SECONDS / self.paces[choice]), -(-len(numbers) // workers), self._most_folds)
            )
            for start in range(0, len(numbers), size):
                yield Task(choice, Fitter.folds, (self._folds(numbers[start : start + size]),))
        if self._lacks_pooled:  # last, so that no fold of this run comes after a fit that saw its pair
            yield Task(None, Fitter.all_pairs, ())

    @property
    def _most_folds(self) -> int:
        """In one task."""
        return (
            max(1, TASK_SCORES // self.full.associations.size) if self.keeps_scores else len(self.split.folds)
        )

    @property
    def _choices(self) -> list[Batch]:
        return sorted((batch for batch in self.batches if batch.choice is not None), key=lambda b: b.folds)

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The folds that share each choice. Empty if the run is not tuned."""
        if self.settings and isinstance(self.spec.tuning, Nested):
            return outer_groups(self.spec.tuning, self.split, self.spec.seed)
        return []

    @property
    def _inner_folds(self) -> int:
        return self.spec.tuning.inner_folds if isinstance(self.spec.tuning, Nested) else 0

    def _undecided(self) -> list[list[int]]:
        chosen = [batch.folds for batch in self._choices]
        return [group for group in self._groups if group not in chosen]

    def _hidden_by(self, group: Sequence[int]) -> Fold:
        return all_hidden([self.split.folds[number] for number in group])

    @property
    def choices_left(self) -> int:
        return 0 if self.is_over else len(self._undecided())

    @property
    def tuning_fits(self) -> Count:
        each = len(self.settings) * self._inner_folds
        return Count(each * (len(self._groups) - self.choices_left), each * len(self._groups))

    @property
    def fold_count(self) -> Count:
        return Count(len(self.split.folds if self.failure else self.finished_folds), len(self.split.folds))

    def _unfinished(self) -> dict[int | None, list[int]]:
        found: dict[int | None, list[int]] = {}
        for batch in self._choices or [Batch(list(range(len(self.split.folds))))]:
            if numbers := [number for number in batch.folds if number not in self.finished_folds]:
                found.setdefault(batch.choice, []).extend(numbers)
        return found

    def _folds(self, numbers: Sequence[int]) -> dict[int, Fold]:
        return {number: self.split.folds[number] for number in numbers}

    @property
    def _lacks_pooled(self) -> bool:
        is_due = self.split.leaves_one_out and not self.settings  # a tuned run has no one fit on all pairs
        return is_due and all(batch.candidate_scores is None for batch in self.batches)

    @property
    def is_over(self) -> bool:
        is_complete = len(self.finished_folds) == len(self.split.folds) and not self._lacks_pooled
        return is_complete or self.is_stored or self.failure is not None

    @property
    def seconds_left(self) -> float:
        """On one core. Known once the first folds have run."""
        unfinished = {} if self.is_over else self._unfinished()
        return sum(self.paces.get(choice, 0) * len(numbers) for choice, numbers in unfinished.items())

    def as_run(self) -> Run:
        manifest = with_inputs(
            self.manifest,
            self.spec,
            {name for batch in self.batches for name in batch.attributes},
            {name for batch in self.batches for name in batch.similarities},
            self.split.is_later,
            self.dependencies,
        )
        seconds = sum(batch.seconds for batch in self.batches)
        manifest = replace(manifest, finished=now(), seconds=seconds)
        if self.failure:  # what the failed task read is not known, so the run is not known to be clean
            inputs: Inputs = "leaky" if manifest.leaky else "unverified"
            return Run(
                replace(manifest, status=f"{self.spec.label} {self.failure.message}", inputs=inputs), None
            )

        ranks = np.concatenate([batch.ranks for batch in self.batches if batch.ranks is not None])
        ranks = ranks[np.argsort(ranks["fold"], kind="stable")]
        table = ranks_table(ranks, self.full.mirnas, self.full.diseases)
        for scores in (
            batch.candidate_scores for batch in self.batches if batch.candidate_scores is not None
        ):
            table["pooled_share"] = shares_among(scores, ranks["score"])
        warnings = sum((Counter(batch.warnings) for batch in self.batches), Counter[str]())
        warnings.update(dict.fromkeys(self.dependencies.warnings, len(self.split.folds)))
        tuned = [
            {"folds": batch.folds, **choice_record(self.settings, batch.choice or 0, batch.inner_scores)}
            for batch in self._choices
        ]
        points = [point for batch in self.batches for point in batch.curves]
        curves = pd.DataFrame(points, columns=CURVES).sort_values("fold", kind="stable", ignore_index=True)
        # Another result never takes this one's folder, so earlier commands keep their numbers.
        read = self.dependencies.similarities, self.dependencies.files, self.dependencies.libraries
        fingerprint = self.key + digest(read, manifest.read, ranks)[:8]
        return Run(
            replace(
                manifest,
                fingerprint=fingerprint,
                warnings=dict(warnings.most_common(MOST_WARNINGS)),
                tuned=tuned,
            ),
            table,
            curves if points else None,
        )
