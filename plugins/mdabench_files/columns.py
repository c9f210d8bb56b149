"""Which columns of a list hold the miRNAs, the diseases and the labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

from mdabench import SIDES, InputError, Side
from mdabench.data import NOUNS, FileOptions, disease_key, quoted
from mdabench_files import cues
from mdabench_files.cues import share
from mdabench_files.headers import find_header, first_pair
from mdabench_files.log import Log
from mdabench_files.table import TOP, Row, Table


@dataclass
class Columns:
    mirna: int
    disease: int
    label: int | None
    header: Row
    start: int


def find_columns(table: Table, highest: Mapping[Side, int], options: FileOptions, log: Log) -> Columns:
    """`highest` is the last number that each side's name file allows."""
    found = find_header(table, options)
    header = [] if found is None else table.rows[found]
    if found == len(table.rows) - 1:
        raise table.error("there is a header, but no data below it.")
    top = 0 if found is None else found + 1
    # A row of one cell is a note, or the end of a wrapped line.
    kept = [index for index in range(top, len(table.rows)) if len(table.rows[index]) > 1] or [top]
    body = Table(table.source, [table.rows[i] for i in kept], [table.lines[i] for i in kept], table.separator)
    if header and all(len(row) == len(header) + 1 for row in body.rows) and cues.is_counter(body.column(0)):
        header = ["", *header]  # R writes no heading above its row numbers.
    mirna, disease = _choose(body, header, highest, options, log)
    start = top if found is not None or options.header else first_pair(table, mirna, disease)
    if found is None and start > 0:
        found, header = start - 1, table.rows[start - 1]
        log.notes.append(f"Read {table.place(found)} ({quoted(header)}) as a header.")
    log.leave_out("above the table", [table.place(index) for index in range(start) if index != found])
    if found is not None:
        log.detail("Read as", f"header: {table.place(found)}, {quoted(header, 10)}")
    for side, column in zip(SIDES, (mirna, disease), strict=True):
        log.detail("Read as", f"{NOUNS[side]}s: column {_title(header, column)}")
    label = _label(table, header, start, {mirna, disease}, options, log)
    return Columns(mirna, disease, label, header, start)


def _title(header: Row, column: int) -> str:
    heading = header[column].strip() if column < len(header) else ""
    return f"{column + 1} ({quoted([heading])})" if heading else str(column + 1)


def _named(table: Table, header: Row, name: str, flag: str) -> int:
    keys = [disease_key(cell) for cell in header]
    if str(name).isdecimal() and 1 <= int(name) <= max(map(len, table.rows[:TOP])):
        return int(name) - 1
    if disease_key(str(name)) in keys:
        return keys.index(disease_key(str(name)))
    has = f"The header has {quoted(header, 20)}." if header else "Columns are numbered from 1."
    raise table.error(f"there is no column {name!r} for {flag}. {has}")


def _choose(
    body: Table, header: Row, highest: Mapping[Side, int], options: FileOptions, log: Log
) -> tuple[int, int]:
    """By the options, then the headings, then what the columns hold."""
    samples = body.samples
    chosen: dict[Side, int] = {}
    for side in SIDES:
        if name := options.column(side):
            chosen[side] = _named(body, header, name, f"--{side}-column")
    if len(set(chosen.values())) < len(chosen):
        raise InputError("--mirna-column and --disease-column name the same column.")
    for side in SIDES:
        headed = [c for c, cell in enumerate(header) if cues.heads(cell, side) and c not in chosen.values()]
        if side not in chosen and headed:
            chosen[side] = _best_headed(body, header, headed, side)
    free = [column for column in samples if column not in chosen.values()]
    if "mirna" not in chosen and (like := [c for c in free if share(samples[c], cues.is_mirna) > 0.5]):
        chosen["mirna"] = like[0]
        free = [column for column in free if column not in like]
    free = _likely_names(body, free, 2 - len(chosen))
    if len(free) < 2 - len(chosen):
        raise body.error("a list of pairs needs two filled columns, one of miRNAs and one of diseases.")
    if len(free) > 2 - len(chosen) > 0:
        missing = [side for side in SIDES if side not in chosen]
        choices = ", ".join(f"{_title(header, c)} with {quoted(samples[c][:1])}" for c in free[:8])
        raise body.error(
            f"cannot tell which column holds the {NOUNS[missing[0]]}s: {choices}. "
            f"Choose with {' and '.join(f'--{side}-column' for side in missing)}."
        )
    if not chosen:
        in_order = _is_in_order(body, free, highest, options)
        if in_order is None:
            first, second = free[0] + 1, free[1] + 1
            log.notes.append(
                f"Column {first} was read as the miRNAs; if it is not, add --mirna-column {second}."
            )
        free = free[::-1] if in_order is False else free
    rest = iter(free)
    mirna, disease = (chosen[side] if side in chosen else next(rest) for side in SIDES)
    found = samples.get(disease, [])
    fractions = share(found, cues.is_number) - share(found, cues.is_whole)
    if max(share(found, cues.is_mirna), fractions) > 0.5 and not options.disease_column:
        raise body.error(
            f"column {_title(header, disease)} should hold diseases, but holds {quoted(found[:1])}. "
            "Choose with --mirna-column and --disease-column."
        )
    return mirna, disease


def _is_in_order(
    body: Table, two: list[int], highest: Mapping[Side, int], options: FileOptions
) -> bool | None:
    """Whether the first of two columns holds the miRNAs: by the option, the names, or the numbers."""
    if options.orientation:
        return options.orientation == "mirna-disease"
    by_name = cues.mirnas_first(body.samples[two[0]], body.samples[two[1]])
    if by_name is not None or not highest:
        return by_name
    tops = [max(cues.number(cell) or 0 for cell in set(body.column(column))) for column in two]
    as_is, turned = (
        all(top <= highest.get(side, top) for side, top in zip(SIDES, order, strict=True))
        for order in (tops, tops[::-1])
    )
    return None if as_is == turned else as_is


def _best_headed(body: Table, header: Row, headed: list[int], side: Side) -> int:
    """Of several columns such as `disease_id` and `disease_name`, the one with the names."""
    looks_right = cues.is_mirna if side == "mirna" else cues.is_disease

    def merit(column: int) -> tuple[bool, bool, bool]:
        cells, heading = body.samples.get(column, []), disease_key(header[column])
        is_code = heading.endswith(("id", "type")) or share(cells, cues.is_number) > 0.5
        return share(cells, looks_right) > 0.2, bool(cells), not is_code

    best = [column for column in headed if merit(column) == max(map(merit, headed))]
    if len(best) > 1 and side == "disease":
        titles = " and ".join(_title(header, column) for column in best)
        raise body.error(f"columns {titles} could each hold the diseases. Choose with --disease-column.")
    return best[0]


def _likely_names(body: Table, free: list[int], wanted: int) -> list[int]:
    """Set aside labels, counters, numbers, sentences and what is unlike a disease, while enough stay."""
    samples = body.samples
    tests = [
        lambda c: not {*map(cues.number, samples[c][1:])} <= {-1, 0, 1},
        lambda c: c != min(samples) or not any(cues.is_counter(body.column(c, top)) for top in (0, 1)),
        lambda c: share(samples[c], cues.is_number) <= 0.5,
        lambda c: median(len(cell.split()) for cell in samples[c]) <= 6,
        lambda c: wanted == 2 or share(samples[c], cues.is_disease) >= 0.2,
    ]
    for test in tests:
        if len(free) > wanted > 0 and len(passing := [*filter(test, free)]) >= wanted:
            free = passing
    return free


def _label(
    table: Table, header: Row, start: int, used: set[int], options: FileOptions, log: Log
) -> int | None:
    """The column that tells associations from sampled negatives, which must not be read as pairs."""
    if options.label_column is not None:
        is_none = str(options.label_column).lower() == "none"
        return None if is_none else _named(table, header, options.label_column, "--label-column")
    for column in sorted(table.samples.keys() - used):
        if share(table.samples[column], cues.is_number) < 0.5:
            continue
        values = {cues.number(cell) for cell in set(table.column(column, start))} - {None}
        if column < len(header) and cues.heads_labels(header[column]):
            return column
        if values <= {-1, 0, 1} and values != {1}:
            if len(table.samples) == 3 and not header:
                return column
            log.notes.append(
                f"Every row counts as a pair, though column {_title(header, column)} looks like labels. "
                f"If it is, add --label-column {column + 1}."
            )
    return None
