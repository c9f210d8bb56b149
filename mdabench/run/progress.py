"""What a user sees while waiting. It goes to standard error, leaving standard output to the results."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from mdabench.core.plugins import Protocol
from mdabench.run.job import Count, Job

LONG_SECONDS = 20
SILENCE_SECONDS = 30


def tell(message: str) -> None:
    """One plain message: names in it are never read as markup."""
    Console(stderr=True).print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@dataclass(frozen=True)
class _Work:
    """What the bar counts, and how it asks a job for that."""

    unit: str
    count: Callable[[Job], Count]
    seconds_left: Callable[[Job], float]


_TUNING = _Work("fits", lambda job: job.tuning_fits, lambda job: job.choices_left * job.choice_seconds)
_FOLDS = _Work("folds", lambda job: job.fold_count, lambda job: job.seconds_left)


class FoldProgress:
    """A bar over tuning's fits, then over all folds. The time left weighs each run by its measured pace."""

    def __init__(self, jobs: Sequence[Job], workers: int, quiet: bool) -> None:
        self.jobs, self.workers, self.quiet, self.work = jobs, workers, quiet, _FOLDS
        self.done: dict[Job, int] = {}
        self.left: dict[Job, float] = {}
        console = Console(stderr=True)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.completed:,.0f}/{task.total:,.0f} {task.fields[unit]}"),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=console,
            transient=True,
            refresh_per_second=2,
            disable=quiet or not jobs or not (console.is_terminal or console.is_jupyter),
        )
        self.task = self.bar.add_task("", unit="", left="")
        if any(job.choices_left for job in jobs):
            self._count(_TUNING, "Tuning")
        else:
            self.count_folds()
        self.bar.start()
        self.closed = threading.Event()
        if self.bar.disable and jobs and not quiet:
            threading.Thread(target=self._report_in_lines, daemon=True).start()

    def _report_in_lines(self) -> None:
        """A log file or a pipe shows no bar."""
        start, task = time.monotonic(), self.bar.tasks[0]
        while not self.closed.wait(SILENCE_SECONDS):
            count = f"{task.completed:,.0f} of {task.total:,.0f} {task.fields['unit']}"
            done = f"{count} after {duration(time.monotonic() - start)}"
            tell(f"{task.description}: {', '.join(filter(None, [done, task.fields['left']]))}.")

    def close(self) -> None:
        self.closed.set()
        if not self.bar.disable:
            self.bar.stop()

    def count_folds(self) -> None:
        self._count(_FOLDS, "First folds")

    def announce_tuning(self) -> None:
        """Once every tuned run has been timed."""
        if self.work is not _TUNING:
            return
        self._estimate()
        if self._is_worth_telling:
            fits = sum(job.tuning_fits.total - job.tuning_fits.done for job in self.jobs)
            tell(
                f"Tuning takes {fits:,} fits: about {duration(self._seconds)} with {self.workers} worker(s). "
                "The folds follow it. A lower tune.budget or tune.inner_folds is quicker."
            )

    def announce_folds(self) -> None:
        """Once every run's pace is known."""
        self.bar.update(self.task, description="Folds")
        self._estimate()
        if self._is_worth_telling:
            tell(f"This will take about {duration(self._seconds)} more with {self.workers} worker(s).")
            for advice in _quicker_protocols([job for job in self.jobs if not job.is_over]):
                tell(advice)

    def advanced(self, job: Job) -> None:
        self.done[job] = self.work.count(job).done
        self.bar.update(self.task, completed=sum(self.done.values()))
        if self.left:
            self.left[job] = self.work.seconds_left(job)
            self._show_time_left()
            if self.work is _FOLDS:
                self.bar.update(self.task, description=job.spec.label)

    def _count(self, work: _Work, description: str) -> None:
        counts = {job: work.count(job) for job in self.jobs}
        self.work, self.done, self.left = work, {job: count.done for job, count in counts.items()}, {}
        self.bar.update(
            self.task,
            description=description,
            completed=sum(self.done.values()),
            total=sum(count.total for count in counts.values()),
            unit=work.unit,
            left="",
        )

    def _estimate(self) -> None:
        self.left = {job: self.work.seconds_left(job) for job in self.jobs}
        self._show_time_left()

    def _show_time_left(self) -> None:
        self.bar.update(self.task, left=f"about {duration(self._seconds)} left")

    @property
    def _seconds(self) -> float:
        """With all the workers, though they cannot share one choice."""
        longest = max((job.choice_seconds for job, left in self.left.items() if left), default=0.0)
        return max(sum(self.left.values()) / self.workers, longest if self.work is _TUNING else 0.0)

    @property
    def _is_worth_telling(self) -> bool:
        return self._seconds > LONG_SECONDS and not self.quiet


def _quicker_protocols(jobs: Sequence[Job]) -> Iterator[str]:
    """For each protocol, those of its alternatives that save at least half of the folds."""
    most_folds: dict[type[Protocol], int] = {}
    for job in jobs:
        protocol = type(job.spec.protocol)
        most_folds[protocol] = max(most_folds.get(protocol, 0), len(job.split.folds))
    for protocol, folds in most_folds.items():
        offers = [
            f"`{overrides}` has {count:,}"
            for overrides, count in protocol.quicker.items()
            if 2 * count <= folds
        ]
        if offers:
            yield f"For a quicker look: {protocol.name} has {folds:,} folds here; {', and '.join(offers)}."
