"""The output folder: finished runs, checkpoints of unfinished ones, and the commands that asked for them."""

import dataclasses
import io
import json
import os
import shutil
import traceback
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from filelock import FileLock

from mdabench.core.arrays import digest
from mdabench.core.errors import InputError, PluginError
from mdabench.run.formats import manifest_from, ranks_from
from mdabench.run.record import FORMAT_VERSION, Manifest, Run
from mdabench.run.tasks import Batch


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the whole new one, even after a crash or a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Command:
    """One finished `compare`."""

    id: str
    arguments: Sequence[str]
    runs: Sequence[str]
    """Fingerprints, in the order planned."""
    failed: Sequence[Manifest]
    """A failed run has no folder: it must not replace an earlier success, nor stop a retry."""
    rank_by: str | None = None
    metrics: Sequence[dict[str, Any]] = ()
    """The values of the user's own metrics, so that the report can be rebuilt without their code."""


class Store:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).resolve()
        self.lock = FileLock(self.folder / ".lock")

    def create(self) -> None:
        try:
            (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"Cannot use {self.folder} as the output folder: {error.strerror}.") from error

    def run_folder(self, fingerprint: str) -> Path:
        return self.folder / "runs" / fingerprint

    def has(self, fingerprint: str) -> bool:
        return all(
            (self.run_folder(fingerprint) / name).is_file() for name in ("manifest.json", "ranks.parquet")
        )

    def load(self, fingerprint: str) -> Run:
        folder = self.run_folder(fingerprint)
        record = _read_json(folder / "manifest.json")
        try:
            # Read as bytes: pyarrow would take some folder names for URLs or partitions.
            tables = {
                path.stem: pd.read_parquet(io.BytesIO(path.read_bytes())) for path in folder.glob("*.parquet")
            }
            return Run(manifest_from(record), ranks_from(tables["ranks"], record), tables.get("curves"))
        except (OSError, ValueError, KeyError) as error:
            raise _damaged(folder, error) from error

    def save(self, run: Run) -> None:
        """The manifest goes last: a run counts as finished only once it is there."""
        assert run.ranks is not None
        folder = self.run_folder(run.manifest.fingerprint)
        with self.lock:
            write_atomically(folder / "ranks.parquet", run.ranks.to_parquet(index=False))
            (folder / "curves.parquet").unlink(missing_ok=True)
            if run.curves is not None:
                write_atomically(folder / "curves.parquet", run.curves.to_parquet(index=False))
            write_atomically(folder / "manifest.json", to_json(dataclasses.asdict(run.manifest)))
            shutil.rmtree(folder / "checkpoints", ignore_errors=True)

    def all_runs(self) -> list[Run]:
        """Every finished run, but only the newest of those that differ in nothing but their code."""
        runs = [
            self.load(folder.name) for folder in sorted(self.folder.glob("runs/*")) if self.has(folder.name)
        ]
        newest = {}
        for run in sorted(runs, key=lambda run: run.manifest.finished):
            m = run.manifest
            data = m.dataset, m.dataset_fingerprint, m.protocol, m.split_fingerprint, m.seed
            similarity = m.similarity, m.mirna_similarity, m.disease_similarity, m.similarity_params, m.inputs
            newest[digest(data, similarity, m.predictor, m.params, m.tune, m.tune_params)] = run
        return list(newest.values())

    def checkpoint(self, fingerprint: str, batch: Batch) -> None:
        arrays: dict[str, Any] = {} if batch.ranks is None else {"ranks": batch.ranks}
        buffer = io.BytesIO()
        np.savez(buffer, facts=to_json(vars(batch) | {"ranks": None}), **arrays)
        with self.lock:
            path = self.run_folder(fingerprint) / "checkpoints" / f"{uuid.uuid4().hex}.npz"
            write_atomically(path, buffer.getvalue())

    def checkpoints(self, fingerprint: str) -> Iterator[Batch]:
        with self.lock:
            for path in sorted(self.run_folder(fingerprint).glob("checkpoints/*.npz")):
                try:
                    with np.load(path) as saved:
                        facts, ranks = json.loads(saved["facts"].item()), saved.get("ranks")
                except (OSError, ValueError, EOFError, BadZipFile):
                    continue  # its folds are simply run again
                yield Batch(**facts | {"ranks": ranks})

    def start_afresh(self, fingerprint: str) -> None:
        """For `--force`: drop the checkpoints, unless they are those of an interrupted `--force`."""
        marker = self.run_folder(fingerprint) / "checkpoints" / "forced"
        with self.lock:
            if not marker.exists():
                shutil.rmtree(marker.parent, ignore_errors=True)
                write_atomically(marker, b"")

    def with_traceback(self, message: str, text: str) -> str:
        """Stores a plugin's traceback, and returns the message with the place."""
        path = self.folder / "failures" / f"{digest(message, text)}.txt"
        write_atomically(path, text.encode(errors="replace"))
        return f"{message.rstrip('.')}. The traceback is in {path}"

    @contextmanager
    def keeping_tracebacks(self) -> Iterator[None]:
        try:
            yield
        except PluginError as error:
            if error.__cause__ is None:
                raise
            raise PluginError(self.with_traceback(str(error), traceback.format_exc())) from error.__cause__

    def record(
        self,
        arguments: Sequence[str],
        runs: Sequence[Run],
        rank_by: str | None,
        metrics: Sequence[dict[str, Any]],
    ) -> Command:
        name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{uuid.uuid4().hex[:8]}"
        failed = [run.manifest for run in runs if run.ranks is None]
        command = Command(
            name, arguments, [run.manifest.fingerprint for run in runs], failed, rank_by, metrics
        )
        record = {"format_version": FORMAT_VERSION, **dataclasses.asdict(command)}
        write_atomically(self.folder / "commands" / f"{name}.json", to_json(record))
        return command

    def command_ids(self) -> list[str]:
        """Oldest first."""
        return [path.stem for path in sorted(self.folder.glob("commands/*.json"))]

    def command(self, name: str) -> Command:
        record = _read_json(self.folder / "commands" / f"{name}.json")
        del record["format_version"]
        record["failed"] = list(map(manifest_from, record["failed"]))
        return Command(**record)

    def runs_of(self, command: Command) -> list[Run]:
        failed = {manifest.fingerprint: Run(manifest, None) for manifest in command.failed}
        return [failed.get(fingerprint) or self.load(fingerprint) for fingerprint in command.runs]


def to_json(value: object) -> bytes:
    def plain(other: object) -> object:
        return other.tolist() if isinstance(other, np.generic | np.ndarray) else str(other)

    return json.dumps(value, indent=1, default=plain).encode()


def _read_json(path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        version = int(record["format_version"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(path, error) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}; this mdabench reads up to {FORMAT_VERSION}. Upgrade it."
        )
    return record


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"Cannot read {path} ({error}). Run `mdabench compare` with --force to make it again.")
