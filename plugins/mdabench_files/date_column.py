"""Which column of a list dates its pairs. In doubt none does, and a note says why: the pairs need no date."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mdabench.data import FileOptions, quoted
from mdabench_files import cues, dates
from mdabench_files.columns import Columns
from mdabench_files.log import Log

_SOURCE = "(ref|reference|source|article|paper|literature|citation|publication|evidence|supporting)s?"
_PUBLISHED = "(pub|publication|publish|published|report|reported|pubmed)"


@dataclass(frozen=True)
class DateKind:
    noun: str
    read: Callable[[str], list[int]]
    heading: str
    """The pattern of the headings that name it, as `cues.letters` writes them."""
    usual: range
    """The values by which a column is known whose heading does not name it."""


PUBMED_ID = DateKind(
    "PubMed id",
    dates.pubmed_ids,
    rf"({_SOURCE})?(pmid|pubmed)s?(id|identifier|number|no|link|url|{_SOURCE})?s?(list|\d)?",
    dates.USUAL_IDS,
)
YEAR = DateKind(
    "year",
    dates.years,
    rf"({_SOURCE}|{_PUBLISHED})?(year|yr)s?(of)?{_PUBLISHED}?\d?|{_PUBLISHED}date|date(of)?{_PUBLISHED}",
    range(1900, 2100),
)


@dataclass
class DateColumn:
    column: int
    title: str
    kind: DateKind


def find_date_column(columns: Columns, options: FileOptions, log: Log) -> DateColumn | None:
    """The column of PubMed ids, which order the reports more finely, or else that of years."""
    if (name := options.date_column) is not None:
        return None if str(name).lower() == "none" else _named(columns, name)
    free = [column for column in range(len(columns.header)) if column not in columns.of.values()]
    for kind in PUBMED_ID, YEAR:
        found = [c for c in free if _is_headed(columns, c, kind) and _has_any(columns, c, kind, log)]
        found = found or [column for column in free if _shows_by_its_cells(columns, column, kind)]
        if len(found) == 1:
            return DateColumn(found[0], columns.title(found[0]), kind)
        if found:
            problem = f"columns {' and '.join(map(columns.title, found))} each hold {kind.noun}s"
            log.do_without(
                "reports", f"The pairs have no dates, as {problem}. Choose one with --date-column."
            )
            return None
    for column in free:
        hints = re.search("pmid|pubmed|year|date", cues.letters(columns.header[column]))
        if hints and any(_holds(columns, column, kind) for kind in (PUBMED_ID, YEAR)):
            advice = f"If column {columns.title(column)} says when they were reported"
            log.do_without("reports", f"The pairs have no dates. {advice}, add --date-column {column + 1}.")
            break
    return None


def _named(columns: Columns, name: str) -> DateColumn:
    column = columns.named(name, "--date-column")
    if column in columns.of.values():
        raise columns.body.error(
            f"column {columns.title(column)} holds names, so it cannot be --date-column."
        )
    cells = columns.body.cells[column]

    def fit(kind: DateKind) -> tuple[bool, int]:
        """The heading decides, and otherwise the number of cells with a usual value."""
        usual = sum(any(value in kind.usual for value in kind.read(cell)) for cell in set(cells))
        return _is_headed(columns, column, kind), usual

    kind = max(PUBMED_ID, YEAR, key=fit)
    if not any(map(kind.read, cells)):
        problem = f"column {columns.title(column)} should hold PubMed ids or years for --date-column"
        raise columns.body.error(f"{problem}, but holds {quoted(cells[:1])}.", cells.index[0])
    return DateColumn(column, columns.title(column), kind)


def _is_headed(columns: Columns, column: int, kind: DateKind) -> bool:
    return bool(re.fullmatch(kind.heading, cues.letters(columns.header[column])))


def _has_any(columns: Columns, column: int, kind: DateKind, log: Log) -> bool:
    cells = columns.body.cells[column].drop_duplicates()
    if any(map(kind.read, cells)):
        return True
    filled = [*filter(None, cells)]
    state = f"it has {quoted(filled[:1])}" if filled else "it is empty"
    log.do_without("reports", f"Column {columns.title(column)} holds no {kind.noun}: {state}.")
    return False


def _shows_by_its_cells(columns: Columns, column: int, kind: DateKind) -> bool:
    """As in HMDD v2.0, which has no header. Under a heading such as "start", long numbers are not ids."""
    if kind is PUBMED_ID and cues.share(_sample(columns, column), dates.has_marked_id) > 0.5:
        return True
    is_open = re.fullmatch(rf"{_SOURCE}|unnamed\d+|v?\d*", cues.letters(columns.header[column]))
    return bool(is_open) and _holds(columns, column, kind)


def _holds(columns: Columns, column: int, kind: DateKind) -> bool:
    """Whether nearly all its filled cells are usual values, and not sentences that happen to have one."""

    def is_usual(cell: str) -> bool:
        values = kind.read(cell)
        return (
            bool(values) and all(value in kind.usual for value in values) and not re.search("[a-zA-Z]", cell)
        )

    return cues.share(_sample(columns, column), is_usual) > 0.8


def _sample(columns: Columns, column: int) -> list[str]:
    return [cell for cell in columns.body.samples.get(column, []) if not cues.is_missing(cell)]
