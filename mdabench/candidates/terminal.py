"""Candidates and their hit counts in a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from mdabench.analysis.marks import in_order
from mdabench.candidates.lists import Prediction, Shortlist
from mdabench.data.words import reworded
from mdabench.report.terminal import plain_text

_NUMBERS = {"Rank", "Score", "Pop. rank", "Top", "Hits", "Popularity", "Chance"}


def print_prediction(prediction: Prediction, console: Console) -> None:
    if not console.is_terminal:
        console.width = 200  # a pipe or a file gets one line a candidate
    m, marks = prediction.manifest, in_order(prediction.marks)
    heading = f"{m.predictor} on {m.dataset}, similarity {m.similarity}" + "".join(
        f" [{mark.words}]" for mark in marks
    )
    for shortlist in prediction.shortlists:
        title = f"{shortlist.query}: top {len(shortlist.table):,} of {shortlist.candidates:,} candidates"
        console.print(plain_text(title, "bold"), plain_text(heading), sep="\n", soft_wrap=True)
        console.print(_candidates(shortlist, m.sides))
        if shortlist.hits:
            console.print(_hits(shortlist.hits))
        _print_notes(shortlist.notes, console)
    _print_notes([*m.notes, *(f"{mark.words}: {mark.meaning}." for mark in marks)], console)


def _candidates(shortlist: Shortlist, sides: Sequence[str]) -> Table:
    rows = [
        {
            "Rank": row["rank"],
            "miRNA": row["mirna"],
            "disease": row["disease"],
            "Score": f"{row['score']:.4g}",
            "Pop. rank": row["popularity_rank"],
            "Evidence": row["evidence"],
            "Nearest known miRNA": _neighbour(row["nearest_mirna"], row["nearest_mirna_similarity"]),
            "Nearest known disease": _neighbour(row["nearest_disease"], row["nearest_disease_similarity"]),
        }
        for row in shortlist.table.to_dict("records")
    ]
    # A column that is empty, or only repeats the title, takes no room.
    shown = [name for name in rows[0] if any(row[name] not in ("", shortlist.query) for row in rows)]
    return _table([reworded(name, sides) for name in shown], ([row[name] for name in shown] for row in rows))


def _neighbour(name: str, similarity: float) -> str:
    return f"{name} ({similarity:.2f})" if name else ""


def _hits(hits: Sequence[Mapping[str, Any]]) -> Table:
    counts = ("hits", "popularity_hits", "chance_hits")
    return _table(
        ["Confirmed by", "Top", "Hits", "Popularity", "Chance"],
        ([row["source"], row["top"], *(f"{round(row[name], 1):g}" for name in counts)] for row in hits),
    )


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    columns = [
        Column(
            name, justify="right" if name in _NUMBERS else "left", overflow="fold", no_wrap=name == "miRNA"
        )
        for name in headers
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(plain_text(str(cell)) for cell in row))
    return table


def _print_notes(notes: Sequence[str], console: Console) -> None:
    for note in notes:
        console.print(plain_text(note), soft_wrap=True)
    if notes:
        console.print()
