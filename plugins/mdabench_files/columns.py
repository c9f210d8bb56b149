"""Which columns of a list hold the miRNAs and the diseases."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

from mdabench import SIDES, InputError, Side
from mdabench.data import NOUNS, FileOptions, disease_key, quoted
from mdabench_files import cues
from mdabench_files.cues import share
from mdabench_files.headers import find_header, first_pair
from mdabench_files.log import Log
from mdabench_files.table import Table


@dataclass
class Columns:
    body: Table
    """The rows below the header."""
    header: list[str]
    """Blank where there is none."""
    of: dict[Side, int]

    def title(self, column: int) -> str:
        return f"{column + 1} ({quoted([self.header[column]])})" if self.header[column] else str(column + 1)

    def named(self, name: str, flag: str) -> int:
        keys = [disease_key(cell) for cell in self.header]
        if str(name).isdecimal() and 1 <= int(name) <= len(keys):
            return int(name) - 1
        if disease_key(str(name)) in keys:
            return keys.index(disease_key(str(name)))
        has = f"The header has {quoted(self.header, 20)}." if any(keys) else "Columns are numbered from 1."
        raise self.body.error(f"there is no column {name!r} for {flag}. {has}")


def find_columns(table: Table, highest: Mapping[Side, int], options: FileOptions, log: Log) -> Columns:
    """`highest` is the last number that each side's other files allow."""
    cells, header = table.cells, find_header(table, options)
    if header == cells.index[-1]:
        raise table.error("there is a header, but no data below it.")

    def below(line: int | None) -> Columns:
        return Columns(table.holding(cells[cells.index > (line or 0)]), table.row(line), {})

    columns = below(header)
    # A row of one cell is a note, or the end of a wrapped line.
    wide = columns.body.cells[(columns.body.cells != "").sum(axis=1) > 1]
    columns.body = table.holding(wide if len(wide) else columns.body.cells)
    chosen = _choose(columns, highest, options, log)
    if header is None and options.header is None:
        header = max(cells.index[cells.index < first_pair(table, *chosen.values())], default=None)
        if header is not None:
            log.notes.append(f"Read {table.place(header)} ({quoted(table.row(header))}) as a header.")
    columns = below(header)
    columns.of = chosen
    log.leave_out("above the table", [table.place(line) for line in cells.index[cells.index < (header or 0)]])
    for side, column in chosen.items():
        log.detail("Read as", f"{NOUNS[side]}s: column {columns.title(column)}")
        if not options.column(side):
            _check_names(columns, side, options)
    return columns


def _choose(columns: Columns, highest: Mapping[Side, int], options: FileOptions, log: Log) -> dict[Side, int]:
    """By the options, then the headings, then what the columns hold."""
    body, samples = columns.body, columns.body.samples
    chosen = {
        side: columns.named(name, f"--{side}-column") for side in SIDES if (name := options.column(side))
    }
    if len(set(chosen.values())) < len(chosen):
        raise InputError("--mirna-column and --disease-column name the same column.")
    for side in SIDES:
        headed = [c for c in samples if cues.heads(columns.header[c], side) and c not in chosen.values()]
        if side not in chosen and headed:
            chosen[side] = _best_headed(columns, headed, side)
    free = [column for column in samples if column not in chosen.values()]
    if "mirna" not in chosen and (like := [c for c in free if share(samples[c], cues.is_mirna) > 0.5]):
        chosen["mirna"], free = like[0], [column for column in free if column not in like]
    missing = [side for side in SIDES if side not in chosen]
    free = _likely_names(body, free, len(missing)) if missing else []
    if len(free) < len(missing):
        raise body.error("a list of pairs needs two filled columns, one of miRNAs and one of diseases.")
    if len(free) > len(missing):
        choices = ", ".join(f"{columns.title(c)} with {quoted(samples[c][:1])}" for c in free[:8])
        flags = " and ".join(f"--{side}-column" for side in missing)
        raise body.error(f"cannot tell which column holds the names: {choices}. Choose with {flags}.")
    if not chosen:
        in_order = _is_in_order(body, free, highest, options)
        if in_order is None:
            advice = f"if it is not, add --mirna-column {free[1] + 1}"
            log.notes.append(f"Column {free[0] + 1} was read as the miRNAs; {advice}.")
        free = free[::-1] if in_order is False else free
    chosen |= dict(zip(missing, free, strict=True))
    return {side: chosen[side] for side in SIDES}


def _check_names(columns: Columns, side: Side, options: FileOptions) -> None:
    """A column that is left over need not hold names."""
    column, samples = columns.of[side], columns.body.samples
    cells, heading = samples.get(column, [""]), columns.header[column]
    is_wrong = cues.heads_remarks(heading) or share(cells, cues.is_species) > 0.5
    is_wrong |= side == "disease" and share(cells, cues.is_mirna) > 0.5
    if max(share(cells, cues.is_number), share(cells, cues.is_date)) > 0.5:
        beside_names = any(share(samples.get(c, []), cues.is_whole) <= 0.5 for c in columns.of.values())
        is_stated = cues.heads(heading, side) or options.names_file(side) or options.index_base is not None
        is_doubtful = beside_names or all(map(cues.is_date, cells))
        is_wrong |= share(cells, cues.is_whole) <= 0.5 or (is_doubtful and not is_stated)
    if is_wrong:
        problem = f"column {columns.title(column)} should hold {NOUNS[side]}s, but holds {quoted(cells[:1])}."
        raise columns.body.error(f"{problem} Choose with --{side}-column.")


def _is_in_order(
    body: Table, two: list[int], highest: Mapping[Side, int], options: FileOptions
) -> bool | None:
    """Whether the first of two columns holds the miRNAs: by the option, the names, or the numbers."""
    if options.orientation:
        return options.orientation == "mirna-disease"
    by_name = cues.mirnas_first(body.samples[two[0]], body.samples[two[1]])
    if by_name is not None:
        return by_name
    tops = [max(cues.number(cell) or 0 for cell in set(body.cells[column])) for column in two]
    as_is, turned = (
        all(top <= highest.get(side, top) for side, top in zip(SIDES, order, strict=True))
        for order in (tops, tops[::-1])
    )
    return None if as_is == turned else as_is


def _best_headed(columns: Columns, headed: list[int], side: Side) -> int:
    """Of several columns such as `disease_id` and `disease_name`, the one with the names."""

    def merit(column: int) -> tuple[bool, bool]:
        cells, heading = columns.body.samples[column], disease_key(columns.header[column])
        is_code = heading.endswith(("id", "type")) or share(cells, cues.is_number) > 0.5
        return share(cells, cues.is_mirna if side == "mirna" else cues.is_disease) > 0.2, not is_code

    best = [column for column in headed if merit(column) == max(map(merit, headed))]
    if len(best) > 1 and side == "disease":
        titles = " and ".join(map(columns.title, best))
        raise columns.body.error(f"columns {titles} could each be the diseases. Add --disease-column.")
    return best[0]


def _likely_names(body: Table, free: list[int], wanted: int) -> list[int]:
    """Set aside labels, counters, numbers, sentences and what is unlike a disease, while enough stay."""
    samples = body.samples
    tests = [
        lambda c: not {*map(cues.number, samples[c][1:])} <= {-1, 0, 1},
        lambda c: (
            c != min(samples) or not any(cues.is_counter([*map(str, body.cells[c])][top:]) for top in (0, 1))
        ),
        lambda c: share(samples[c], cues.is_number) <= 0.5,
        lambda c: share(samples[c], cues.is_whole) >= share(samples[c], cues.is_number) - 0.2,
        lambda c: median(len(cell.split()) for cell in samples[c]) <= 6,
        lambda c: wanted == 2 or share(samples[c], cues.is_disease) >= 0.2,
    ]
    for test in tests:
        if len(free) > wanted and len(passing := [*filter(test, free)]) >= wanted:
            free = passing
    return free
