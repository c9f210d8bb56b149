"""Where the header of a list is, and where its data starts. Both are told by their line."""

from mdabench import SIDES
from mdabench.data import FileOptions, disease_key, quoted
from mdabench_files import cues
from mdabench_files.table import TOP, Table


def find_header(table: Table, options: FileOptions) -> int | None:
    """The row of headings, if its words or the options show one."""
    if options.header is not None:
        return table.cells.index[0] if options.header == "present" else None
    names = (*map(options.column, SIDES), options.label_column, options.date_column)
    asked = {disease_key(str(name)) for name in names if name and not str(name).isdigit()} - {"none"}
    best, most = None, 0
    for line, row in table.top():
        if any(map(cues.is_mirna, row)):
            break
        known = sum(
            cues.is_heading(cell) or cues.heads_remarks(cell) or disease_key(cell) in asked for cell in row
        )
        # One known word makes a header of "enhancer, disease", but not of a title or of "MALAT1, cancer".
        is_sure = any(
            cues.heads(cell, side) and disease_key(cell) != "cancer" for cell in row for side in SIDES
        )
        is_sure &= sum(map(bool, row)) > 1 and not any(map(str.isdigit, "".join(row)))
        if known > most and (known >= 2 or is_sure or not asked.isdisjoint(map(disease_key, row))):
            best, most = line, known
    return best


def first_pair(table: Table, mirna: int, disease: int) -> int:
    """Where the data starts if no header is known by its words: at the first row like the others."""
    mirnas, diseases = list(table.cells[mirna]), list(table.cells[disease])
    has_mirnas = cues.share(table.samples.get(mirna, []), cues.is_mirna) > 0.5
    numbered = [names for names in (mirnas, diseases) if cues.share(names[-TOP:], cues.is_whole) > 0.5]
    for index, (line, row) in enumerate(table.top()):
        pair = row[mirna], row[disease]
        if any(map(cues.is_missing, pair)) or not all(cues.is_whole(names[index]) for names in numbered):
            continue
        like_pandas = index == 0 and pair == ("0", "1")  # its header for columns with no names
        if like_pandas and (len(numbered) < 2 or not row[0]):
            continue
        recurs = mirnas.count(pair[0]) > 1 or diseases.count(pair[1]) > 1
        is_pair = recurs or numbered or cues.is_mirna(pair[0]) or cues.is_disease(pair[1])
        if has_mirnas and not is_pair:
            continue
        is_pair = is_pair or any(map(str.isdigit, "".join(pair)))
        if not is_pair or (like_pandas and "0" not in mirnas[1:] + diseases):
            advice = "Add --header present or --header absent."
            raise table.error(f"cannot tell whether {quoted(pair)} is a header or a pair. {advice}", line)
        return line
    return int(table.cells.index[0])
