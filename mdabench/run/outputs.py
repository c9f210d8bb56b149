"""Writes the files that a user opens. It replaces only what it wrote, and keeps what it replaces."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mdabench.core.arrays import digest
from mdabench.core.errors import InputError
from mdabench.core.files import write_atomically

EARLIER = "earlier"


@dataclass(frozen=True)
class Outputs:
    """The files of one kind of command, in any output folder. The caller holds the store's lock to write."""

    kind: str
    names: tuple[str, ...]
    """Those at the top of the folder. The first holds the results."""
    evidence: str
    """A pattern for a stored record. Where one lies, `names` are mdabench's even if no list says so."""

    def check(self, out: Path, inputs: Iterable[str | Path] = ()) -> None:
        """Refuse, before any work, a folder where the outputs would take the place of other files."""
        for path in map(Path, inputs):
            if path.resolve() in [(out / name).resolve() for name in (*self.names, *self._written(out))]:
                raise InputError(f"The result would overwrite its input, {path}. Choose another --out.")
        self._refuse_others(out, self.names)

    def keep_earlier(self, out: Path) -> None:
        """Copy the present files, with any edits, to a folder under `earlier/`. Repeats are copied once."""
        written = self._written(out)
        files = {name: (out / name).read_bytes() for name in written if (out / name).is_file()}
        found = {name: digest(data) for name, data in files.items()}
        telling = {
            name: own for name, own in found.items() if name == self.names[0] or own not in written[name]
        }
        ending = f"{self.kind}-{digest(telling)[:8]}"
        if files and not any(out.glob(f"{EARLIER}/*-{ending}/{self._list(out).name}")):
            date = datetime.fromtimestamp(min((out / name).stat().st_mtime for name in files))
            folder = out / EARLIER / f"{date:%Y-%m-%d-%H%M%S}-{ending}"
            for name, data in files.items():
                write_atomically(folder / name, data)
            self._note(folder, {name: [own] for name, own in found.items()})  # last: the copy is whole
        if files:
            self._note(out, {name: [own] for name, own in found.items()})

    def replace(self, files: Mapping[str, bytes], out: Path) -> list[Path]:
        """Write the files, and remove the last set's others unless they were edited. Returns the paths."""
        self._refuse_others(out, files)
        written, new = self._written(out), {name: [digest(data)] for name, data in files.items()}
        is_edited = {
            name: digest((out / name).read_bytes()) not in known
            for name, known in written.items()
            if (out / name).is_file()
        }
        if any(is_edited.get(name) for name in files):
            self.keep_earlier(out)
        # Both sets are listed meanwhile, so that a crash leaves no file that seems to be the user's.
        self._note(out, {name: written.get(name, []) + new.get(name, []) for name in written | new})
        for name, data in files.items():
            write_atomically(out / name, data)
        for name in is_edited.keys() - files.keys():
            if not is_edited[name]:
                (out / name).unlink()
        self._note(out, new)
        return [out / name for name in files]

    def _list(self, out: Path) -> Path:
        return out / f".{self.kind}-files.json"

    def _note(self, out: Path, written: Mapping[str, list[str]]) -> None:
        write_atomically(self._list(out), json.dumps(written).encode())

    def _written(self, out: Path) -> dict[str, list[str]]:
        """Name -> the digests that it may have, unless it was edited."""
        try:
            listed = dict(json.loads(self._list(out).read_bytes()))
        except (OSError, ValueError, TypeError):
            is_ours = any(b'"format_version"' in path.read_bytes() for path in out.glob(self.evidence))
            return {name: [] for name in self.names if is_ours}
        inside = {name for name in listed if (out / name).resolve().is_relative_to(out.resolve())}
        return {
            name: own if isinstance(own, list) else [own] for name, own in listed.items() if name in inside
        }

    def _refuse_others(self, out: Path, names: Iterable[str]) -> None:
        written = self._written(out)
        if others := [out / name for name in names if name not in written and (out / name).exists()]:
            raise InputError(
                f"mdabench did not write {others[0]}, and will not replace it. "
                "Move it, or choose another --out."
            )


REPORT = Outputs("report", ("leaderboard.csv", "summary.csv", "report.html"), "commands/*.json")
CANDIDATES = Outputs(
    "candidates",
    (
        "candidates.csv",
        "candidates_hits.csv",
        "candidates_track_record.csv",
        "candidates.json",
        "candidates.html",
    ),
    "candidates.json",
)
