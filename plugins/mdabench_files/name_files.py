"""Files of names, and files of aliases."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from mdabench.data import disease_key, mirna_key, quoted, tidy
from mdabench_files import cues
from mdabench_files.files import read_table
from mdabench_files.log import Log
from mdabench_files.table import Table


@dataclass
class NameList:
    source: str
    names: list[str]
    numbers: list[int] | None
    """The file's own number for each name, rising."""


def read_names(path: str | Path, log: Log | None = None) -> NameList:
    """One name a row, with or without its number and a header."""
    table = read_table(path, log, names_only=True)
    if table.numbers is not None:
        raise table.error("this is a matrix of numbers, not a list of names.")
    if len(table.rows) == 1:
        table = Table(table.source, [[cell] for cell in table.rows[0]], [table.lines[0]] * len(table.rows[0]))
    numbered = [c for c, cells in table.samples.items() if cues.share(cells[1:], cues.is_whole) > 0.5]
    worded = [column for column in table.samples if column not in numbered]
    likely = [cues.share(table.samples[c], cues.is_name) for c in worded]
    column = worded[likely.index(max(likely))] if worded else numbered.pop()
    names = table.column(column)
    counters = table.column(numbered[0]) if numbered else None
    if counters:
        start = int(not cues.is_whole(counters[0]))
    else:
        is_odd = cues.share(names[1:], cues.is_mirna) > 0.9 and not cues.is_mirna(names[0])
        is_heading = cues.is_heading(names[0]) and disease_key(names[0]) != "cancer"
        start = int(is_heading or is_odd or (names[0] == "0" and bool(worded)))
    if start == len(names):
        raise table.error("there is a header, but no name below it.")
    for index in range(start, len(names)):
        if cues.is_missing(names[index]) or (counters and not cues.is_whole(counters[index])):
            raise table.error(f"expected {'a number and ' if counters else ''}a name.", index)
    if not counters:
        return NameList(table.source, names[start:], None)
    by_number: dict[int, str] = {}
    for index in range(start, len(names)):
        number = int(cues.number(counters[index]) or 0)
        if number in by_number:
            raise table.error(f"the number {number} is already {quoted([by_number[number]])}.", index)
        by_number[number] = names[index]
    return NameList(table.source, [by_number[number] for number in sorted(by_number)], sorted(by_number))


def read_aliases(path: str | Path) -> dict[str, str]:
    """Alias, folded by `disease_key` -> the name to use. From two columns, or miRBase's aliases.txt."""
    table = read_table(path)
    if table.numbers is None and all(row[-1].strip().endswith(";") for row in table.rows):
        return _mirbase_aliases(table)
    aliases: dict[str, str] = {}
    for index, row in enumerate(table.rows):
        cells = [tidy(cell) for cell in row if cell.strip()]
        if len(cells) != 2:
            raise table.error(f"expected an alias and the name to use, but found {quoted(cells)}.", index)
        known = aliases.setdefault(disease_key(cells[0]), cells[1])
        if disease_key(known) != disease_key(cells[1]):
            raise table.error(f"{quoted(cells[:1])} is already an alias of {quoted([known])}.", index)
    for alias, name in aliases.items():
        chain = [alias]
        while (key := disease_key(name)) in aliases and key != chain[-1]:
            if key in chain:
                raise table.error(f"the aliases of {quoted(chain)} lead in a circle.")
            chain.append(key)
            name = aliases[key]
        aliases[alias] = name
    return aliases


def _mirbase_aliases(table: Table) -> dict[str, str]:
    """A row is an accession and its names, the current one last. Reused or split names are left alone."""
    meanings = defaultdict(set)
    for row in table.rows:
        names = row[-1].strip(" ;").split(";")
        current = mirna_key(names[-1])
        for name in (row[0], *names, current):
            meanings[disease_key(name)].add(current)
    in_use = set().union(*meanings.values())
    return {
        alias: min(found)
        for alias, found in meanings.items()
        if len(found) == 1 and mirna_key(alias) not in in_use
    }
