"""Candidates and their hit counts in a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table

from mdabench.analysis.marks import in_order
from mdabench.candidates.hits import Hits
from mdabench.candidates.lists import Prediction, Shortlist
from mdabench.candidates.reasons import Reason
from mdabench.data.words import reworded
from mdabench.report.terminal import plain_text

_NUMBERS = {"Rank", "Score", "Pop. rank", "Top", "Hits", "Popularity", "Chance"}


def print_prediction(prediction: Prediction, console: Console) -> None:
    if not console.is_terminal:
        console.width = 200  # a pipe or a file gets one line a candidate
    manifest = prediction.manifest
    for shortlist in prediction.shortlists:
        title = f"{shortlist.query}: {shortlist.extent}"
        heading = prediction.setting + "".join(f" [{mark.words}]" for mark in in_order(shortlist.marks))
        console.print(plain_text(title, "bold"), plain_text(heading), sep="\n", soft_wrap=True)
        console.print(_candidates(shortlist, manifest.sides))
        if shortlist.hits:
            console.print(_hits(shortlist.hits))
        _print_notes(shortlist.remarks, console)
    meanings = [f"{mark.words}: {mark.meaning}." for mark in in_order(prediction.marks)]
    _print_notes([*manifest.notes, *meanings], console)


def _candidates(shortlist: Shortlist, sides: Sequence[str]) -> Table:
    rows = [
        {
            "Rank": row["rank"],
            "miRNA": row["mirna"],
            "disease": row["disease"],
            "Score": f"{row['score']:.4g}",
            "Pop. rank": row["popularity_rank"],
            "Evidence": row["evidence"],
            "Known in": _known_in(reason),
            "Nearest known miRNA": _neighbour(row["nearest_mirna"], row["nearest_mirna_similarity"]),
            "Nearest known disease": _neighbour(row["nearest_disease"], row["nearest_disease_similarity"]),
        }
        for row, reason in zip(shortlist.table.to_dict("records"), shortlist.reasons, strict=True)
    ]
    # A column that is empty, or only repeats the title, takes no room.
    shown = [name for name in rows[0] if any(row[name] not in ("", shortlist.query) for row in rows)]
    return _table([reworded(name, sides) for name in shown], ([row[name] for name in shown] for row in rows))


def _known_in(reason: Reason) -> str:
    """The files name them. Here there is room for a word."""
    found = {"paper": reason.reported_in, "subtype": reason.subtypes, "parent": reason.parents}
    return ", ".join(word for word, own in found.items() if own)


def _neighbour(name: str, similarity: float) -> str:
    return f"{name} ({similarity:.2f})" if name else ""


def _hits(counts: Sequence[tuple[str, Hits]]) -> Table:
    rows = ([source, hits.top, *hits.shown] for source, hits in counts)
    return _table(["Confirmed by", "Top", "Hits", "Popularity", "Chance"], rows)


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
