"""Writes the leaderboard, the report, its figures and its tables."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path

from mdabench.analysis.frame import frame, summary
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.sections import Group, Series
from mdabench.report import wording
from mdabench.report.across import dataset_tables
from mdabench.report.agreement import agreement_tables
from mdabench.report.chapter import Chapter, chapter_of
from mdabench.report.csv_text import csv_bytes
from mdabench.report.gallery import Gallery
from mdabench.report.latex import latex
from mdabench.report.markdown import markdown
from mdabench.report.methods_text import methods_text
from mdabench.report.pages import page_environment
from mdabench.report.published import published_table
from mdabench.report.split_tables import quoted_metrics
from mdabench.report.table import Table
from mdabench.report.tables import leading_metrics
from mdabench.run.outputs import REPORT


def write_report(
    board: Leaderboard, out: Path, commands: Sequence[str] = (), *, reuse_figures: bool = False
) -> list[Path]:
    """Writes the two CSV files, report.html, figures/ and tables/ under `out`, and returns the paths.

    The caller holds the store's lock, so that the files of two commands do not mix.
    """
    gallery = Gallery(board, out)
    pictures = (gallery.stored() if reuse_figures else None) or gallery.draw()
    chapters = [chapter_of(section, own) for section, own in zip(board.sections, pictures, strict=True)]
    across, published = dataset_tables(board.sections), published_table(board)
    agreements = agreement_tables(board.sections)
    files = {
        "leaderboard.csv": csv_bytes(frame(board)),
        "summary.csv": csv_bytes(summary(board)),
        "report.html": _html(board, commands, chapters, across, agreements, published).encode(),
    }
    for chapter, prefix in zip(chapters, _prefixes(board.sections), strict=True):
        for picture in chapter.pictures.every:
            stem = f"figures/{prefix}{_file_name(picture.name)}"
            files |= {f"{stem}.png": picture.png, f"{stem}.pdf": picture.pdf}
        for table in [*chapter.main.values(), *chapter.folded.values()]:  # A full table replaces its excerpt.
            files |= _table_files(table, prefix)
    for table in (table for table in [*across, *agreements, published] if table.rows):
        files |= _table_files(table, "")
    return REPORT.replace(files, out)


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
        files[f"{stem}.csv"] = csv_bytes(table.frame)
    return files


def _html(
    board: Leaderboard,
    commands: Sequence[str],
    chapters: list[Chapter],
    across: list[Table],
    agreements: list[Table],
    published: Table,
) -> str:
    environment = page_environment("mdabench.report")
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    paragraphs, references = methods_text(board)
    template = environment.get_template("report.html")
    return template.render(
        wording=wording,
        leading_metrics=leading_metrics,
        quoted_metrics=quoted_metrics,
        commands=commands,
        made=wording.run_dates_text(board.runs),
        chapters=chapters,
        across=across,
        agreements=agreements,
        published=published,
        paragraphs=paragraphs,
        references=references,
    )
