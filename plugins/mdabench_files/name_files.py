"""Files of names, and files of aliases."""

import re
from dataclasses import dataclass
from pathlib import Path

from mdabench.data import disease_key, mirna_key, quoted, tidy, unambiguous
from mdabench_files import cues
from mdabench_files.files import read_table
from mdabench_files.log import Log
from mdabench_files.table import Table

_ID = re.compile(r"[A-Za-z]+:?[A-Z]?\d+")


@dataclass
class NameList:
    source: str
    names: list[str]
    numbers: list[int]
    """The file's own number for each name, if each has one to itself."""


def read_names(path: str | Path, log: Log) -> NameList:
    """One name a row, with or without a number and a header."""
    table = read_table(path, log, names_only=True)
    if table.numbers is not None:
        raise table.error("this is a matrix of numbers, not a list of names.")
    if len(table.cells) == 1:
        table = Table.of(table.source, enumerate(([cell] for cell in table.cells.iloc[0]), 1))
    samples, cells = table.lower_half.samples, table.cells
    numbered = [column for column in samples if cues.share(samples[column], cues.is_whole) > 0.5]
    worded = [column for column in samples if column not in numbered]
    worded = [c for c in worded if not all(map(_ID.fullmatch, samples[c]))] or worded
    column = max(worded, key=lambda c: cues.share(table.samples[c], cues.is_name), default=None)
    column = numbered.pop() if column is None else column
    top, *rest = cells[column]
    is_odd = cues.share(rest, cues.is_mirna) > 0.9 and not cues.is_mirna(top)
    is_heading = (cues.is_heading(top) and disease_key(top) != "cancer") or (top == "0" and bool(worded))
    # Above a column of numbers a header has a word, or nothing if they count the rows.
    edges = [(cells[c].iloc[0], list(cells[c])[1:]) for c in numbered]
    is_unnumbered = any(not cues.is_whole(own) if own else cues.is_counter(below) for own, below in edges)
    cells = cells.iloc[int(is_odd or is_heading or is_unnumbered) :]
    if cells.empty:
        raise table.error("there is a header, but no name below it.")
    if len(missing := cells.index[cells[column].map(cues.is_missing)]):
        raise table.error("expected a name.", missing[0])
    names, ids = list(cells[column]), list[int]()
    for own in (cells[c] for c in numbered if cells[c].map(cues.is_whole).all() and cells[c].is_unique):
        numbers = [int(cues.number(cell) or 0) for cell in own]
        # Row numbers say the order. An id, such as an ontology's, does not.
        if min(numbers) in (0, 1) and max(numbers) - min(numbers) == len(numbers) - 1:
            in_order = [name for _, name in sorted(zip(numbers, names, strict=True))]
            return NameList(table.source, in_order, sorted(numbers))
        ids = ids or numbers
    return NameList(table.source, names, ids)


def read_aliases(path: str | Path) -> dict[str, str]:
    """Alias, folded by `disease_key` -> the name to use. From two columns, or miRBase's aliases.txt."""
    table = read_table(path, Log())
    rows = [[tidy(cell) for cell in row if cell] for row in table.cells.to_numpy()]
    if all(row[-1].endswith(";") for row in rows):
        return _mirbase_aliases([[row[0], *row[-1].strip(";").split(";")] for row in rows])
    aliases: dict[str, str] = {}
    for line, cells in zip(table.cells.index, rows, strict=True):
        if len(cells) != 2:
            raise table.error(f"expected an alias and the name to use, but found {quoted(cells)}.", line)
        known = aliases.setdefault(disease_key(cells[0]), cells[1])
        if disease_key(known) != disease_key(cells[1]):
            raise table.error(f"{quoted(cells[:1])} is already an alias of {quoted([known])}.", line)
    for alias, name in aliases.items():
        chain = [alias]
        while (key := disease_key(name)) in aliases and key != chain[-1]:
            if key in chain:
                raise table.error(f"the aliases of {quoted(chain)} lead in a circle.")
            chain.append(key)
            name = aliases[key]
        aliases[alias] = name
    return aliases


def _mirbase_aliases(rows: list[list[str]]) -> dict[str, str]:
    """A row is an accession and its names, the current one last. Reused or split names are left alone."""
    in_use = {mirna_key(row[-1]) for row in rows}
    renames = unambiguous((disease_key(name), mirna_key(row[-1])) for row in rows for name in row)
    return {alias: current for alias, current in renames.items() if mirna_key(alias) not in in_use}
