"""`command`: the user's own program, run once a fold on a folder of training files."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from mdabench import InputError, PluginError, Predictor, Scores, Training, exchange, parameter

STDERR_BYTES = 1500
GLOB_ADVICE = "To run all the other methods, write 'predictor=glob(*,exclude=[command,external])'."


@dataclass
class Command(Predictor):
    """Your program in any language, run once a fold."""

    run: list[str] = field(default_factory=list, metadata={"help": "the program and its arguments"})
    files: list[str] | None = field(
        default=None, metadata={"help": "all other files that it reads; with this, a run is reused"}
    )
    timeout: float = parameter(600.0, "seconds that one fold may take", above=0)
    similarities: bool = parameter(True, "whether to write the two similarity files")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.run or not isinstance(self.run, list | tuple):
            raise InputError(
                "predictor=command needs its program and arguments as a list, as in "
                f"'command.run=[Rscript,method.R]'. {'' if self.run else GLOB_ADVICE}".strip()
            )
        if not isinstance(self.files, list | tuple | None):
            raise InputError("command.files must be a list, as in 'command.files=[helpers.R,lib]'.")
        self.run = list(map(str, self.run))
        self.files = None if self.files is None else list(map(str, self.files))
        # Relative paths mean this folder also in a worker, which may have been started in another.
        self._folder = Path.cwd()
        if not (program := shutil.which(self.run[0])):
            raise InputError(f"command.run: no program '{self.run[0]}' was found, or it is not executable.")
        self._program = self._folder / program
        if absent := [name for name in self.files or () if not Path(name).exists()]:
            raise InputError(f"command.files: there is nothing at {absent[0]}.")

    def input_files(self) -> Sequence[Path]:
        # Unlike Path.is_file, this accepts an argument that is too long to be a file's name.
        scripts = filter(os.path.isfile, (self._folder / argument for argument in self.run[1:]))
        return [self._program, *scripts, *(self._folder / name for name in self.files or ())]

    @property
    def declares_all_inputs(self) -> bool:
        return self.files is not None

    def score(self, train: Training) -> Scores:
        with tempfile.TemporaryDirectory(prefix="mdabench-") as name:
            folder = Path(name).resolve()
            exchange.write_names(train, folder)
            exchange.write_fold(train, folder, ("mirna", "disease") if self.similarities else ())
            problem, stderr = self._execute(folder)
            if not problem and not (folder / exchange.SCORES).is_file():
                problem = f"wrote no {exchange.SCORES} in the folder that is its last argument"
            if problem:
                raise PluginError(f"{self.run[0]} {problem}. Its stderr: {stderr or '(empty)'}")
            return exchange.read_scores(folder / exchange.SCORES, train)

    def _execute(self, folder: Path) -> tuple[str, str]:
        """What went wrong, if anything, and the end of the program's stderr."""
        # A file, not a pipe: a child that outlived the program would hold a pipe open.
        with tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                [self._program, *self.run[1:], str(folder)],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                start_new_session=True,
            )
            try:
                status = process.wait(self.timeout)
                problem = f"exited with status {status}" if status else ""
            except subprocess.TimeoutExpired:
                problem = f"was stopped at the time limit, command.timeout={self.timeout:g} seconds"
            finally:
                _end_with_children(process)
            stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - STDERR_BYTES))
            return problem, stderr.read().decode(errors="replace").strip()


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
