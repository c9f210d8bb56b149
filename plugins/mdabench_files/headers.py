"""Where the header of a list is, and where its data starts."""

from mdabench import SIDES, InputError
from mdabench.data import FileOptions, disease_key, quoted
from mdabench_files import cues
from mdabench_files.cues import share
from mdabench_files.table import TOP, Row, Table


def find_header(table: Table, options: FileOptions) -> int | None:
    """The row of headings, if its words or the options show one."""
    if options.header is not None:
        return 0 if options.header == "present" else None
    asked = {
        disease_key(str(name)) for name in map(options.column, SIDES) if name and not str(name).isdigit()
    }
    best, most = None, 0
    for index, row in enumerate(table.rows[:TOP]):
        if any(map(cues.is_mirna, row)):
            break
        known = sum(cues.is_heading(cell) or disease_key(cell) in asked for cell in row)
        is_asked = any(disease_key(cell) in asked for cell in row)
        if known > most and (known >= 2 or is_asked or _has_sure_heading(row)):
            best, most = index, known
    return best


def _has_sure_heading(row: Row) -> bool:
    """One known word makes a header of "enhancer, disease", but not of a title or of "MALAT1, cancer"."""
    if len(row) < 2 or any(letter.isdigit() for letter in "".join(row)):
        return False
    return any(cues.heads(cell, side) for cell in row if disease_key(cell) != "cancer" for side in SIDES)


def first_pair(table: Table, mirna: int, disease: int) -> int:
    """Where the data starts if no header is known by its words: at the first row like the others."""
    mirnas, diseases = table.column(mirna), table.column(disease)
    has_mirnas = share(table.samples.get(mirna, []), cues.is_mirna) > 0.5
    numbered = [names for names in (mirnas, diseases) if share(names[-TOP:], cues.is_whole) > 0.5]
    for index, pair in enumerate(zip(mirnas[:TOP], diseases[:TOP], strict=False)):
        if any(map(cues.is_missing, pair)) or not all(cues.is_whole(names[index]) for names in numbered):
            continue
        if index == 0 and pair == ("0", "1"):  # Also the header that pandas gives columns with no names.
            if len(numbered) < 2 or not table.rows[0][0].strip():
                continue
            if "0" not in mirnas[1:] + diseases:
                raise _unclear_header(table, pair, index)
        recurs = mirnas.count(pair[0]) > 1 or diseases.count(pair[1]) > 1
        if recurs or numbered or cues.is_mirna(pair[0]) or cues.is_disease(pair[1]):
            return index
        if not has_mirnas:
            if any(letter.isdigit() for letter in "".join(pair)):
                return index
            raise _unclear_header(table, pair, index)
    return 0


def _unclear_header(table: Table, pair: tuple[str, str], index: int) -> InputError:
    advice = "Add --header present or --header absent."
    return table.error(f"cannot tell whether {quoted(pair)} is a header or a pair. {advice}", index)
