"""The output folder: finished runs, checkpoints of unfinished ones, and the commands that asked for them."""

import dataclasses
import io
import json
import re
import shutil
import traceback
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from filelock import FileLock

from mdabench.core.arrays import Scores, digest
from mdabench.core.errors import InputError, PluginError
from mdabench.core.files import checksum, checksum_of, write_atomically
from mdabench.run.dependencies import Dependencies
from mdabench.run.formats import manifest_from, ranks_from
from mdabench.run.record import FORMAT_VERSION, Command, Manifest, Run, request_key
from mdabench.run.tasks import Batch

_CHECKSUMS = "checksums.json"


class Damaged(InputError):
    """A stored file is not as it was written."""

    def __init__(self, path: Path, reason: object) -> None:
        self.finding = f"{path} is damaged ({reason})."
        super().__init__(f"{self.finding} Delete it, and run `mdabench compare` again.")


class Store:
    """A finished run lies under its fingerprint, and an unfinished one under its key, which starts that."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).resolve()
        self.lock = FileLock(self.folder / ".lock")

    def create(self) -> None:
        try:
            (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"Cannot use {self.folder} as the output folder: {error.strerror}.") from error

    def check_empty(self) -> None:
        """For a command that makes a new folder."""
        if self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir())):
            raise InputError(f"{self.folder} exists and is not an empty folder. Choose another --out.")

    def run_folder(self, fingerprint: str) -> Path:
        if not fingerprint.isalnum():
            raise Damaged(self.folder / "commands", f"{fingerprint!r} is not the name of a run")
        return self.folder / "runs" / fingerprint

    def fingerprints(self) -> list[str]:
        """Of the finished runs."""
        names = (path.parent.name for path in self.folder.glob("runs/*/manifest.json"))
        return sorted(name for name in names if re.fullmatch("[0-9a-f]{16,24}", name))

    def load(self, fingerprint: str) -> Run:
        folder = self.run_folder(fingerprint)
        checksums = self._checksums(fingerprint)
        data = self._verified(fingerprint, "manifest.json", checksums)
        record = _record_in(data, folder / "manifest.json")
        if not checksums and record["format_version"] > 1:
            raise Damaged(folder, f"{_CHECKSUMS} is missing")
        names = [name for name in checksums or ["ranks.parquet"] if name.endswith(".parquet")]
        # Read as bytes: pyarrow would take some folder names for URLs or partitions.
        files = {name: io.BytesIO(self._verified(fingerprint, name, checksums)) for name in names}
        try:
            tables = {name: pd.read_parquet(file) for name, file in files.items()}
            ranks = ranks_from(tables["ranks.parquet"], record)
            return Run(manifest_from(record), ranks, tables.get("curves.parquet"))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Damaged(folder, error) from error

    def dependencies(self, fingerprint: str) -> Dependencies:
        data = self._verified(fingerprint, "dependencies.json", self._checksums(fingerprint))
        return Dependencies(**json.loads(data))

    def intact_path(self, fingerprint: str, name: str) -> Path:
        """Of one file of a finished run, if it is as it was written."""
        path = self.run_folder(fingerprint) / name
        if checksum(path) != self._checksums(fingerprint).get(name):
            raise Damaged(path, "its checksum is wrong" if path.exists() else "it is missing")
        return path

    def has_scores(self, fingerprint: str) -> bool:
        """Whether the run was stored with its score matrices, and they are all intact."""
        kept = {name: own for name, own in self._checksums(fingerprint).items() if name.startswith("scores/")}
        folder = self.run_folder(fingerprint)
        return bool(kept) and all(checksum(folder / name) == own for name, own in kept.items())

    def scores(self, fingerprint: str, fold: int) -> Scores:
        name, checksums = f"scores/{fold}.npy", self._checksums(fingerprint)
        if name not in checksums:
            raise InputError(f"Run {fingerprint} has no scores of fold {fold}. --keep-scores stores them.")
        scores: Scores = np.load(io.BytesIO(self._verified(fingerprint, name, checksums)))
        return scores

    def _checksums(self, fingerprint: str) -> dict[str, str]:
        """Empty in format 1."""
        path = self.run_folder(fingerprint) / _CHECKSUMS
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (OSError, ValueError, TypeError) as error:
            raise Damaged(path, error) from error

    def _verified(self, fingerprint: str, name: str, checksums: Mapping[str, str]) -> bytes:
        path = self.run_folder(fingerprint) / name
        try:
            data = path.read_bytes()
        except OSError as error:
            raise Damaged(path, error.strerror) from error
        if checksums and checksums.get(name) != checksum_of(data):
            raise Damaged(path, "its checksum is wrong")
        return data

    def save(self, key: str, run: Run, dependencies: Dependencies, scores: Mapping[str, str]) -> None:
        """`scores` has each fold's number with the checksum that `keep_scores` gave for it."""
        assert run.ranks is not None
        folder = self.run_folder(run.manifest.fingerprint)
        files = {
            "ranks.parquet": run.ranks.to_parquet(index=False),
            **({} if run.curves is None else {"curves.parquet": run.curves.to_parquet(index=False)}),
        }
        with self.lock:
            # Scores from an earlier time stay: the fingerprint says that the result is the same.
            earlier = {f"scores/{path.name}": path for path in folder.glob("scores/*.npy")}
            is_intact = bool(earlier) and not scores and self.has_scores(run.manifest.fingerprint)
            checksums = {name: checksum(path) for name, path in earlier.items() if is_intact}
            (folder / "manifest.json").unlink(missing_ok=True)
            for fold, content in scores.items():
                target, checksums[f"scores/{fold}.npy"] = folder / f"scores/{fold}.npy", content
                if checksum(target) != content:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    self._kept_scores(key, fold, content).replace(target)
            self.save_files(run.manifest, dependencies, files, checksums)
            shutil.rmtree(self.run_folder(key), ignore_errors=True)

    def save_files(
        self,
        manifest: Manifest,
        dependencies: Dependencies,
        results: Mapping[str, bytes],
        in_place: Mapping[str, str] | None = None,
    ) -> None:
        """Finish a run's folder. `in_place` has the checksums of the files that already lie there."""
        files = {
            **results,
            "dependencies.json": to_json(vars(dependencies)),
            "manifest.json": to_json(dataclasses.asdict(manifest)),
        }
        checksums = {**(in_place or {}), **{name: checksum_of(data) for name, data in files.items()}}
        with self.lock:
            # The manifest goes last: a run counts as finished only once it is there.
            for name, data in {_CHECKSUMS: to_json(checksums), **files}.items():
                write_atomically(self.run_folder(manifest.fingerprint) / name, data)

    def set_aside(self, fingerprint: str) -> None:
        """Move a damaged run out of the finished ones."""
        target = self.folder / "damaged" / f"{fingerprint}-{uuid.uuid4().hex[:8]}"
        with self.lock:
            if self.run_folder(fingerprint).exists():
                target.parent.mkdir(exist_ok=True)
                self.run_folder(fingerprint).rename(target)

    def all_runs(self) -> list[Run]:
        """Every finished run, but only the newest of those that differ in nothing but what they read."""
        commands = [self.command(name) for name in self.command_ids()]
        labels = {key: label for command in commands for key, label in command.labels.items()}
        runs = [_labelled(self.load(fingerprint), labels) for fingerprint in self.fingerprints()]
        # Code that was changed back has its earlier run again, so the last command to ask decides.
        asked = {key: command.id for command in commands for key in command.runs}

        def age(run: Run) -> str:
            finished = run.manifest.finished.replace("-", "").replace(":", "")
            return max(finished, asked.get(run.manifest.fingerprint, ""))

        return list(
            {
                (run.manifest.format_version, request_key(run.manifest)): run for run in sorted(runs, key=age)
            }.values()
        )

    def keep_scores(self, key: str, fold: int, scores: Scores) -> str:
        """Put a fit's scores by until its run is saved. Returns their checksum."""
        buffer = io.BytesIO()
        np.save(buffer, scores)
        content = checksum_of(buffer.getvalue())
        with self.lock:
            write_atomically(self._kept_scores(key, str(fold), content), buffer.getvalue())
        return content

    def _kept_scores(self, key: str, fold: str, content: str) -> Path:
        return self.run_folder(key) / "scores" / f"{fold}-{content}.npy"

    def checkpoint(self, key: str, batch: Batch, dependencies: Dependencies) -> None:
        arrays: dict[str, Any] = {} if batch.ranks is None else {"ranks": batch.ranks}
        facts = {"batch": vars(batch) | {"ranks": None}, "dependencies": vars(dependencies)}
        buffer = io.BytesIO()
        np.savez(buffer, facts=to_json(facts), **arrays)  # a zip file has checksums of its own
        with self.lock:
            write_atomically(self.run_folder(key) / f"checkpoints/{uuid.uuid4().hex}.npz", buffer.getvalue())

    def checkpoints(self, key: str) -> Iterator[tuple[Batch, Dependencies]]:
        """Those that are intact. The folds of any other are simply run again."""
        with self.lock:
            for path in sorted(self.run_folder(key).glob("checkpoints/*.npz")):
                try:
                    with np.load(path) as saved:
                        facts = json.loads(saved["facts"].item())
                        batch = Batch(**facts["batch"])
                        batch.ranks = saved["ranks"] if batch.choice is None else None
                except (OSError, ValueError, KeyError, EOFError, BadZipFile, RuntimeError):
                    continue
                if all(checksum(self._kept_scores(key, *kept)) == kept[1] for kept in batch.kept.items()):
                    yield batch, Dependencies(**facts["dependencies"])

    def start_afresh(self, key: str) -> None:
        """For `--force`: drop the checkpoints, and let no stored run stand in until this one is finished."""
        with self.lock:
            write_atomically(self.run_folder(key) / "forced", b"")
            for name in ("checkpoints", "scores"):
                shutil.rmtree(self.run_folder(key) / name, ignore_errors=True)

    def is_forced(self, key: str) -> bool:
        return (self.run_folder(key) / "forced").exists()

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

    def record(self, command: Command) -> None:
        record = json.loads(to_json({"format_version": FORMAT_VERSION, **dataclasses.asdict(command)}))
        path = self.folder / "commands" / f"{command.id}.json"
        write_atomically(path, to_json(record | {"checksum": digest(record)}))

    def command_ids(self) -> list[str]:
        """Oldest first."""
        return [path.stem for path in sorted(self.folder.glob("commands/????????T??????.*.json"))]

    def command(self, name: str) -> Command:
        path = self.folder / "commands" / f"{name}.json"
        record = _record_in(path.read_bytes(), path)
        if record["format_version"] > 1 and record.pop("checksum", None) != digest(record):
            raise Damaged(path, "its checksum is wrong")
        del record["format_version"]
        try:
            record["failed"] = list(map(manifest_from, record["failed"]))
            return Command(**record)
        except (KeyError, TypeError) as error:
            raise Damaged(path, error) from error

    def runs_of(self, command: Command) -> list[Run]:
        failed = {manifest.fingerprint: Run(manifest, None) for manifest in command.failed}
        return [_labelled(failed.get(key) or self.load(key), command.labels) for key in command.runs]


def _labelled(run: Run, labels: Mapping[str, str]) -> Run:
    label = labels.get(run.manifest.fingerprint)
    return replace(run, manifest=replace(run.manifest, predictor=label)) if label else run


def to_json(value: object) -> bytes:
    def plain(other: object) -> object:
        return other.tolist() if isinstance(other, np.generic | np.ndarray) else str(other)

    return json.dumps(value, indent=1, default=plain).encode()


def _record_in(data: bytes, path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(data)
        version = int(record["format_version"])
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(path, error) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}; this mdabench reads up to {FORMAT_VERSION}. Upgrade it."
        )
    return record
