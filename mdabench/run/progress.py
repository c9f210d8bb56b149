"""What a user sees while waiting. It goes to standard error, leaving standard output to the results."""

import threading
import time
from collections.abc import Sequence

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from mdabench.run.job import Job

_LONG_SECONDS = 20
SILENCE_SECONDS = 30


def tell(message: str) -> None:
    """One plain message: names in it are never read as markup."""
    Console(stderr=True).print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class FoldProgress:
    """A bar over all folds. The time remaining weighs each run's folds by their own measured pace."""

    def __init__(self, jobs: Sequence[Job], workers: int, quiet: bool) -> None:
        self.workers, self.quiet = workers, quiet
        self.folds = {job: len(job.finished_folds) for job in jobs}
        self.left: dict[Job, float] = {}
        console = Console(stderr=True)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.completed:,.0f}/{task.total:,.0f} folds"),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=console,
            transient=True,
            refresh_per_second=2,
            disable=quiet or not jobs or not (console.is_terminal or console.is_jupyter),
        )
        total = sum(len(job.split.folds) for job in jobs)
        self.task = self.bar.add_task("", total=total, completed=sum(self.folds.values()), left="")
        self.bar.start()
        self.closed = threading.Event()
        if self.bar.disable and jobs and not quiet:
            threading.Thread(target=self._report_in_lines, daemon=True).start()

    def _report_in_lines(self) -> None:
        """A log file or a pipe shows no bar."""
        start, task = time.monotonic(), self.bar.tasks[0]
        while not self.closed.wait(SILENCE_SECONDS):
            done = (
                f"{task.completed:,.0f} of {task.total:,.0f} folds after {duration(time.monotonic() - start)}"
            )
            tell(f"{task.description}: {', '.join(filter(None, [done, task.fields['left']]))}.")

    def close(self) -> None:
        self.closed.set()
        if not self.bar.disable:
            self.bar.stop()

    def stage(self, name: str, is_last: bool) -> None:
        self.bar.update(self.task, description=name)
        if is_last:  # by now every run's pace is known
            self.left = {job: job.seconds_left for job in self.folds}
            seconds = sum(self.left.values()) / self.workers
            if seconds > _LONG_SECONDS and not self.quiet:
                tell(f"This will take about {duration(seconds)} more with {self.workers} worker(s).")

    def advanced(self, job: Job) -> None:
        self.folds[job] = len(job.split.folds) if job.failure else len(job.finished_folds)
        self.bar.update(self.task, completed=sum(self.folds.values()))
        if self.left:
            self.left[job] = job.seconds_left
            left = duration(sum(self.left.values()) / self.workers)
            self.bar.update(self.task, description=job.spec.label, left=f"about {left} left")
