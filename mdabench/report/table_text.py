"""A table as LaTeX or Markdown, with every cell escaped."""

import re

from mdabench.report.tables import Table

PAGE = 40
"""Rows that fit a page. A longer table needs LaTeX's longtable."""
SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # After a row's end, these would be read as its options.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\N{EN DASH}": "--",
        "\N{MIDDLE DOT}": r"\textperiodcentered{}",
    }
)


def latex(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    widths = [max(map(len, column)) for column in zip(table.header, *table.cells, strict=True)]
    columns = "".join(
        "r" if n not in table.text_columns else "l" if width <= 45 else "p{5cm}"
        for n, width in enumerate(widths)
    )
    caption = rf"\caption{{{_latex_text(table.caption)}}}"
    head, body = [r"\toprule", line(table.header), r"\midrule"], [*map(line, table.cells), r"\bottomrule"]
    if len(table.rows) > PAGE:
        lines = [r"% \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        lines += [*head, r"\endhead", *body, r"\end{longtable}"]
    else:
        lines = [r"% \usepackage{booktabs,graphicx}", r"\begin{table}", r"\centering\small", caption, SHRINK]
        lines += [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def markdown(table: Table) -> str:
    rule = [":--" if n in table.text_columns else "--:" for n in range(len(table.header))]
    header, *body = (list(map(_markdown_text, cells)) for cells in [table.header, *table.cells])
    lines = [f"| {' | '.join(cells)} |" for cells in [header, rule, *body]]
    return "\n".join([_markdown_text(table.caption), "", *lines]) + "\n"


def _one_line(text: str) -> str:
    return re.sub(r"\s", " ", re.sub(r"\n+", "; ", text))


def _latex_text(text: str) -> str:
    return _one_line(text).translate(LATEX)


def _markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", _one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
