"""Writes the leaderboard, the report, its figures and its tables."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import pandas as pd

from mdabench.analysis.frame import frame
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.sections import Group, Series
from mdabench.report import tables, wording
from mdabench.report.csv_text import csv_bytes
from mdabench.report.methods_text import methods_text
from mdabench.report.published import published_table
from mdabench.report.table_text import latex, markdown
from mdabench.report.tables import Table
from mdabench.report.verdict import Verdict, verdict
from mdabench.run.outputs import REPORT

if TYPE_CHECKING:
    from mdabench.report.figures import Picture

ROWS = 10
"""The rows that a leaderboard shows before it is unfolded, unless there are more predictors."""


@dataclass(frozen=True)
class Chapter:
    """A section with all that the report shows of it."""

    section: Group | Series
    prefix: str
    verdict: Verdict
    main: list[Table]
    folded: dict[str, Table]
    """By the words to click on."""
    swept: "list[Picture]"
    pictures: "list[Picture]"


def write_report(board: Leaderboard, out: Path) -> list[Path]:
    """Writes leaderboard.csv, report.html, figures/ and tables/ under `out`, and returns the paths.

    The caller holds the store's lock, so that the files of two commands do not mix.
    """
    found = board.sections
    chapters = [_chapter(section, prefix) for section, prefix in zip(found, _prefixes(found), strict=True)]
    published = published_table(board)
    files = {
        "leaderboard.csv": csv_bytes(frame(board)),
        "report.html": _html(chapters, published, board).encode(),
    }
    for chapter in chapters:
        for picture in chapter.swept + chapter.pictures:
            stem = f"figures/{chapter.prefix}{_file_name(picture.name)}"
            files |= {f"{stem}.png": picture.png, f"{stem}.pdf": picture.pdf}
        for table in [*chapter.main, *chapter.folded.values()]:  # A full table replaces its excerpt.
            files |= _table_files(table, chapter.prefix)
    if published.rows:
        files |= _table_files(published, "")
    return REPORT.replace(files, out)


def _chapter(section: Group | Series, prefix: str) -> Chapter:
    from mdabench.report.figures import pictures  # matplotlib is slow to load

    main, folded = [], {}
    if isinstance(section, Series) and section.ranked:
        main.append(tables.series_table(section))
        folded["Every run, with intervals"] = tables.series_runs_table(section)
    elif isinstance(section, Group) and section.ranked:
        shown, every = section.featured(ROWS), section.ranked
        main = [tables.leaderboard_table(section, shown), tables.differences_table(section, shown)]
        if len(shown) < len(every):
            folded[f"All {len(every):,} runs"] = tables.leaderboard_table(section, every)
            folded["All paired differences"] = tables.differences_table(section, every)
        folded["Further metrics"] = tables.details_table(section, every)
        folded[f"Results by {section.manifest.sides[1]}"] = tables.diseases_table(section)
    elif section.finished:
        main.append(tables.leaderboard_table(section, section.finished))
    if (tuning := tables.tuning_table(section)).rows:
        folded["What nested tuning chose"] = tuning
    if (unmatched := tables.unmatched_table(section)).rows:
        folded["Names that could not be matched"] = unmatched
    return Chapter(section, prefix, verdict(section), main, folded, *pictures(section))


def _prefixes(found: Sequence[Group | Series]) -> list[str]:
    if len(found) == 1:
        return [""]
    names = (f"{s.manifest.dataset}-{s.manifest.protocol}{'-leaky' if s.leaky else ''}" for s in found)
    return [f"{number}-{_file_name(name)}-" for number, name in enumerate(names, 1)]


def _file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "_", text)[:100]


def _table_files(table: Table, prefix: str) -> dict[str, bytes]:
    stem = f"tables/{prefix}{table.name}"
    files = {f"{stem}.tex": latex(table).encode(), f"{stem}.md": markdown(table).encode()}
    if table.as_csv:
        files[f"{stem}.csv"] = csv_bytes(pd.DataFrame(table.rows, columns=table.header))
    return files


def _html(chapters: list[Chapter], published: Table, board: Leaderboard) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mdabench.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    paragraphs, references = methods_text(board)
    template = environment.get_template("report.html")
    return template.render(
        wording=wording, chapters=chapters, published=published, paragraphs=paragraphs, references=references
    )
