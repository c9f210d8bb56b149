"""A table as Markdown, with every cell escaped."""

import re

from mdabench.report.table import Cell, Table
from mdabench.report.wording import one_line


def markdown(table: Table) -> str:
    rule = [":--" if n in table.text_columns else "--:" for n in range(len(table.header))]
    rows = [list(map(_text, table.header)), rule, *(list(map(_cell, row)) for row in table.cells)]
    return "\n".join([_text(table.caption), "", *(f"| {' | '.join(row)} |" for row in rows)]) + "\n"


def _cell(cell: Cell) -> str:
    return (f"**{_text(cell.text)}**" if cell.is_bold else _text(cell.text)) + cell.spread


def _text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
