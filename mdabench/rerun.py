"""Repeats a stored command from the copies in its output folder, and finds what came out differently."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mdabench.comparison import Comparison, run_comparison
from mdabench.config.request import Request
from mdabench.core.errors import InputError, unknown_name
from mdabench.core.files import checksum
from mdabench.results import Results, load_results
from mdabench.run.libraries import installed_version
from mdabench.run.originals import copy_of
from mdabench.run.record import Command
from mdabench.run.runner import Execution
from mdabench.run.store import Damaged, Store

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Rerun:
    """A stored command, read but not yet run."""

    store: Store
    command: Command

    @classmethod
    def of(cls, folder: Path, command_id: str | None = None) -> "Rerun":
        """The folder's last command, or that one."""
        store = Store(folder)
        if not (ids := store.command_ids()):
            raise InputError(f"{store.folder} holds no finished comparison.")
        if command_id and command_id not in ids:
            raise unknown_name("command", command_id, ids)
        command = store.command(command_id or ids[-1])
        if command.request is None:
            raise InputError(
                "That command cannot be repeated from its folder. Only a `compare` can, stored in format 2 "
                "or later, and with its plugins given by name or as files, not as Python objects."
            )
        return cls(store, command)

    def announcement(self) -> list[str]:
        """What will run, for the user to read first."""
        lines = ["This repeats:", f"  {self.command.line}"]
        copies = {path: copy_of(self.store, path, own) for path, own in self.command.files.items()}
        if held := [f"  {self._relative(path)}: {copy}" for path, copy in copies.items() if copy.is_file()]:
            lines += ["It uses these files from the folder. Any code in them runs with your rights:", *held]
        if others := [f"  {path}" for path, copy in copies.items() if not copy.is_file()]:
            lines += [
                "The folder has only the checksums of these; pinned datasets are fetched as usual:",
                *others,
            ]
        return lines + [
            f"{name} was {version}, and is {here} here."
            for name, version in self.command.versions.items()
            if (here := installed_version(name)) != version
        ]

    def run(self, out: Path, how: Execution) -> tuple[Comparison, list[str]]:
        """Run it into a new or empty folder. Returns the comparison, and a line for each difference."""
        target = Store(out)
        target.check_empty()
        stored = Results.of(self.store, self.command)
        start = self._restore(target.folder / "restored")
        assert self.command.request is not None
        with contextlib.chdir(start):
            asked = Request.from_record(self._moved(self.command.request))
            comparison = run_comparison(asked, target.folder, how, tags=self.command.tags)
        return comparison, list(_differences(stored, load_results(target.folder)))

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self.command.folder)

    def _restore(self, base: Path) -> Path:
        """Lay the files out as they lay. Returns the folder that stands for the one that it was run in."""
        copies = {}
        for path, content in self.command.files.items():
            copy = copy_of(self.store, path, content)
            if copy.exists() and checksum(copy) != content:
                raise Damaged(copy, "its checksum is wrong")
            # A file that was too large to copy may lie where it lay, or at the same place from here.
            places = [copy, Path(self._relative(path)).absolute(), Path(path)]
            if found := next((place for place in places if checksum(place) == content), None):
                copies[path] = found, found is copy
        root = os.path.commonpath([self.command.folder, *self.command.files])
        places_in = {
            path: (base / os.path.relpath(path, root)).resolve() for path in (self.command.folder, *copies)
        }
        if not all(place.is_relative_to(base) for place in places_in.values()):
            raise InputError(f"The command {self.command.id} names a path that cannot be restored.")
        for path, (found, is_copy) in copies.items():
            place = places_in[path]
            place.parent.mkdir(parents=True, exist_ok=True)
            if not is_copy:
                place.symlink_to(found)
            elif place.suffix == ".yaml":
                place.write_text(self._moved(found.read_text("utf-8")), "utf-8")
            else:
                shutil.copyfile(found, place)
                place.chmod(0o755)  # it may be the program of predictor=command
        places_in[self.command.folder].mkdir(parents=True, exist_ok=True)
        return places_in[self.command.folder]

    def _moved(self, value: Any) -> Any:
        """With each absolute path to a restored file or folder made relative."""
        if isinstance(value, dict):
            return {key: self._moved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._moved(item) for item in value]
        held = [path for path, own in self.command.files.items() if copy_of(self.store, path, own).is_file()]
        paths = {*held, *(str(folder) for path in held for folder in Path(path).parents[:-1])}
        if not isinstance(value, str) or not paths:
            return value
        known = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
        whole = rf"(?<![\w./-])({known})/?(?![\w./-])"
        return re.sub(whole, lambda found: f"./{self._relative(found[1])}", value)


def _differences(stored: Results, again: Results) -> Iterator[str]:
    if len(stored.runs) != len(again.runs):
        yield f"There were {len(stored.runs)} runs, and now there are {len(again.runs)}."
        return
    before, after = (own.leaderboard.set_index("run") for own in (stored, again))
    for old, new in zip(stored.runs, again.runs, strict=True):
        a, b = old.manifest, new.manifest
        first, second = before.loc[a.fingerprint], after.loc[b.fingerprint]
        found = [
            f"its {name.removesuffix('_fingerprint')} is not the same"
            for name in ("dataset_fingerprint", "split_fingerprint", "predictor", "inputs")
            if getattr(a, name) != getattr(b, name)
        ]
        if (old.ranks is None) != (new.ranks is None):
            found.append("it failed then, and not now" if old.ranks is None else b.status)
        elif old.ranks is not None and new.ranks is not None:
            for name in stored.board.measures:
                then, now = np.array([first[name], second.get(name, np.nan)], float)
                if not np.isclose(then, now, rtol=0, atol=_ROUNDING, equal_nan=True):
                    found.append(f"{name} was {then:.6g} and is {now:.6g} ({now - then:+.1e})")
        if found:
            yield f"{first['label']} on {a.dataset}, {a.protocol}, seed {a.seed}: {'; '.join(found)}."
