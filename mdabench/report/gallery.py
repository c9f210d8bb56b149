"""Drawing takes seconds, so the last report's figures serve again if they would come out the same."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.measure import Measure
from mdabench.core.arrays import digest
from mdabench.core.errors import HARNESS
from mdabench.core.files import checksum, checksum_of, write_atomically
from mdabench.report.pictures import Picture, Pictures
from mdabench.run.libraries import installed_version, versions
from mdabench.run.record import Run

# Taken as this module is imported: a later edit does not reach the code that this process runs.
_SOURCE = digest([checksum(path) for path in sorted(HARNESS.rglob("*.py"))])


class Gallery:
    """The figures of one leaderboard in one output folder. Its index names their files by checksum."""

    def __init__(self, board: Leaderboard, out: Path) -> None:
        self.board, self.out, self.index = board, out, out / ".figures.json"
        self.key = digest(
            [_run_fingerprint(run) for run in board.runs],
            [_measure_fingerprint(measure) for measure in board.measures.values()],
            [board.rank_by, board.reference],
            [_SOURCE, versions(), installed_version("matplotlib")],
        )

    def stored(self) -> list[Pictures] | None:
        """Those of each section. None if they show something else, or if one was edited or is gone."""
        try:
            index = json.loads(self.index.read_bytes())
            if index["checksum"] != digest(self.key, index["sections"]):
                return None
            paths = {checksum(path): path for path in self.out.glob("figures/*")}
            return [
                Pictures(**{place: [_read(entry, paths) for entry in own] for place, own in section.items()})
                for section in index["sections"]
            ]
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def draw(self) -> list[Pictures]:
        """Those of each section. They count as stored once the report has written their files."""
        from mdabench.report.figures import pictures  # matplotlib is slow to load

        drawn = [pictures(section) for section in self.board.sections]
        sections = [{place: _entries(own) for place, own in vars(section).items()} for section in drawn]
        index = {"sections": sections, "checksum": digest(self.key, sections)}
        write_atomically(self.index, json.dumps(index).encode())
        return drawn


def _entries(pictures: Sequence[Picture]) -> list[dict[str, str]]:
    return [vars(own) | {"png": checksum_of(own.png), "pdf": checksum_of(own.pdf)} for own in pictures]


def _read(entry: dict[str, str], paths: dict[str, Path]) -> Picture:
    png, pdf = (paths[entry[form]].read_bytes() for form in ("png", "pdf"))
    return Picture(entry["name"], entry["title"], entry["caption"], png, pdf)


def _run_fingerprint(run: Run) -> str:
    """The manifest's own fingerprint leaves out the seconds and the training curves, which are drawn too."""
    tables = [table for table in (run.ranks, run.curves) if table is not None]
    return digest(asdict(run.manifest), *(np.asarray(pd.util.hash_pandas_object(own)) for own in tables))


def _measure_fingerprint(measure: Measure) -> str:
    """Of its values, so that it does not matter whose code gave them."""
    return digest(vars(replace(measure, per_pair={})), *map(np.asarray, measure.per_pair.values()))
