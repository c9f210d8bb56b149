"""A table as LaTeX that fits the page: long text is wrapped, and a large table is cut in parts."""

import textwrap
from collections.abc import Iterator
from math import ceil

from mdabench.report.latex_text import latex_text
from mdabench.report.table import Cell, Table
from mdabench.report.wording import one_line

PAGE_LINES = 44
PAGE_WIDTH = 105
"""In characters. At this width a table shrinks to about three quarters on the page of an `article`."""
CAPTION_WIDTH = 70
TEXT_WIDTH = 36
HEADING_WIDTH = 12
SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex(table: Table) -> str:
    rows = [list(map(_wrapped, row)) for row in table.cells]
    widths = [max((_width(row[n]) for row in rows), default=0) for n in range(len(table.header))]
    header = [
        _wrapped(Cell(text), max(width, HEADING_WIDTH))
        for text, width in zip(table.header, widths, strict=True)
    ]
    widths = [max(width, _width(heading)) + 2 for width, heading in zip(widths, header, strict=True)]
    blocks = _blocks(widths, table.text_columns[0] + 1)
    room = max(PAGE_LINES - ceil(len(table.caption) / CAPTION_WIDTH), PAGE_LINES // 2)
    rules = _height(header) + 2
    if len(blocks) * (rules + sum(map(_height, rows))) <= room:
        floats = [[_tabular(table, header, rows, block) for block in blocks]]
    else:
        pages = list(_pages(rows, room - rules))
        floats = [[_tabular(table, header, page, block)] for block in blocks for page in pages]
    lines = [r"% \usepackage{booktabs,graphicx}"]
    for number, tabulars in enumerate(floats):
        # A part keeps the caption, as its marks hold for that part too.
        caption = latex_text(one_line(table.caption)) + (" Continued." if number else "")
        lines += [r"\begin{table}", r"\centering\small\setlength{\tabcolsep}{4pt}"]
        lines += [r"\addtocounter{table}{-1}"] if number else []
        lines += [
            rf"\caption{{\tolerance=9999\emergencystretch=5em {caption}}}",
            "\n\\par\\medskip\n".join(tabulars),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _wrapped(cell: Cell, width: int = TEXT_WIDTH) -> Cell:
    lines = [line for part in cell.text.splitlines() for line in textwrap.wrap(one_line(part), width)]
    return cell._replace(text="\n".join(lines))


def _width(cell: Cell) -> int:
    return max(map(len, cell.text.split("\n"))) + len(cell.spread) * 3 // 4  # a spread is set smaller


def _height(row: list[Cell]) -> int:
    return max(cell.text.count("\n") for cell in row) + 1


def _blocks(widths: list[int], names: int) -> list[list[int]]:
    """The columns of each part, about as many in each. All parts start with the columns that name a row."""
    others, room = range(names, len(widths)), PAGE_WIDTH - sum(widths[:names])
    for size in (ceil(len(others) / count) for count in range(1, len(others) + 1)):
        parts = [others[start : start + size] for start in range(0, len(others), size)]
        if size == 1 or all(sum(widths[n] for n in part) <= room for part in parts):
            return [[*range(names), *part] for part in parts]
    return [list(range(names))]


def _pages(rows: list[list[Cell]], room: int) -> Iterator[list[list[Cell]]]:
    page: list[list[Cell]] = []
    for row in rows:
        if page and sum(map(_height, [*page, row])) > room:
            yield page
            page = []
        page.append(row)
    yield page


def _tabular(table: Table, header: list[Cell], rows: list[list[Cell]], columns: list[int]) -> str:
    sides = {n: "l" if n in table.text_columns else "r" for n in columns}

    def line(cells: list[Cell], anchor: str) -> str:
        return " & ".join(_cell(cells[n], sides[n], anchor) for n in columns) + r" \\"

    lines = [
        SHRINK,
        rf"\begin{{tabular}}{{{''.join(sides.values())}}}",
        r"\toprule",
        line(header, "b"),
        r"\midrule",
    ]
    return "\n".join([*lines, *(line(row, "t") for row in rows), r"\bottomrule", r"\end{tabular}}"])


def _cell(cell: Cell, side: str, anchor: str) -> str:
    text = r"\\".join(map(latex_text, cell.text.split("\n")))
    if "\n" in cell.text:
        text = rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
    text = rf"\textbf{{{text}}}" if cell.is_bold else text
    return text + (rf"{{\scriptsize\,{latex_text(cell.spread.replace(' ', ''))}}}" if cell.spread else "")
