"""Rows of a list that name several miRNAs or diseases, as supplementary tables often do."""

import re
from itertools import product

from mdabench import SIDES, Side
from mdabench.data import counted, mirna_key, quoted
from mdabench_files import cues
from mdabench_files.columns import Columns
from mdabench_files.log import Log
from mdabench_files.table import Table

_ACCESSION = re.compile(r"\s*mi(mat)?\d{7}", re.IGNORECASE)


def split_cells(
    rows: list[int], names: dict[Side, list[str]], log: Log
) -> tuple[list[int], dict[Side, list[str]]]:
    """One entry for each pair that a row names, with the row repeated."""
    mirnas, diseases = ({cell: _parts(cell, side) for cell in set(names[side])} for side in SIDES)
    if all(len(parts) == 1 for parts in (*mirnas.values(), *diseases.values())):
        return rows, names
    entries = [
        (row, *pair)
        for row, mirna, disease in zip(rows, names["mirna"], names["disease"], strict=True)
        for pair in product(mirnas[mirna], diseases[disease])
    ]
    log.notes.append(
        f"Split cells that hold several names: {counted(len(rows), 'row')} give {len(entries):,} pairs."
    )
    return [e[0] for e in entries], {"mirna": [e[1] for e in entries], "disease": [e[2] for e in entries]}


def _parts(cell: str, side: Side) -> list[str]:
    # Disease names hold commas, and semicolons within brackets, as in t(9;22).
    separator = r"[;,|\s]+" if side == "mirna" else r"[;|](?![^(]*\))"
    parts = [part.strip() for part in re.split(separator, cell) if part.strip()]
    return parts if len(parts) > 1 and (side == "disease" or all(map(cues.is_mirna, parts))) else [cell]


def refuse_mirnas_across(table: Table, columns: Columns, rows: list[int]) -> None:
    """Reading only the first of a row's miRNAs would lose most pairs."""
    for column, cells in table.samples.items():
        heading = columns.header[column].strip("0123456789 _.") if column < len(columns.header) else ""
        is_other = heading and not cues.heads(heading, "mirna")
        if column in (columns.mirna, columns.disease) or is_other or cues.share(cells, cues.is_mirna) <= 0.5:
            continue
        # A second column may only spell the same miRNA another way.
        filled = [
            i for i in rows[:: len(rows) // 500 + 1] if "".join(table.rows[i][column : column + 1]).strip()
        ]
        different = [
            index
            for index in filled
            if not _ACCESSION.match(cell := table.rows[index][column])
            and mirna_key(cell) != mirna_key(table.rows[index][columns.mirna])
        ]
        if len(different) > len(filled) / 2:
            found = quoted(table.rows[different[0]][c] for c in (columns.mirna, column))
            raise table.error(
                f"the row names several miRNAs ({found}). Put one pair in a row, or a disease's miRNAs in "
                f"one cell. To read only one column, add --mirna-column {columns.mirna + 1}.",
                different[0],
            )
