"""Text files as tables."""

import csv
import io
import re
from contextlib import suppress

import chardet

from mdabench import InputError
from mdabench_files.cues import is_heading, is_mirna, is_number, is_whole, share
from mdabench_files.table import Table, check_cells

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "gb18030"]
_QUOTED = re.compile(r'"[^"]*"')
_SEVERAL_PUBMED_IDS = re.compile(r"(?<![^,])[ PMID:]*\d{7,8}( ?[;|][ PMID:]*\d{7,8})+ *(?![^,])")
_NUMBERED = re.compile(r"\s*(\d+)(?:\s*[,;]\s*|\s+)(\S.*)")

Rows = list[tuple[int, list[str]]]


def read_text(source: str, data: bytes, names_only: bool) -> Table:
    """With `names_only`, a line is one name, perhaps after its number, so commas need no quotes."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        raise InputError(f"{source} is not UTF-8, UTF-16, Windows-1252 or GBK. Save it as UTF-8.") from None
    sample = [line for line in text[:2_000_000].split("\n", 400)[:400] if line.strip()]
    separator = _separator(sample)
    is_spaced, lines = separator == " ", io.StringIO(text)
    check_cells(source, sum(len(line.split()) for line in lines) if is_spaced else text.count(separator))
    if names_only and not _is_name_table(sample, separator):
        return Table.of(source, enumerate(_split_names(text.split("\n")), 1), " ")
    rows = _split_at_spaces(source, text, sample) if is_spaced else _split(source, text, separator)
    rows = [(line, row) for line, row in rows if any(row)]
    if _lacks_corner([row for _, row in rows]):
        rows[0][1].insert(0, "")
    return Table.of(source, rows, separator)


def _separator(lines: list[str]) -> str:
    """The first that most lines hold. Commas come last, because names and decimals hold them too."""
    bare = [_QUOTED.sub("name", line).rstrip(" ") for line in lines]
    bare = [_SEVERAL_PUBMED_IDS.sub("ids", line) if "," in line else line for line in bare]
    shares = {mark: sum(mark in line for line in bare) / max(len(bare), 1) for mark in ("\t", "::", ";", "|")}
    shares[","] = share(bare, _parts_at_commas)
    most = max(shares.values())
    return next(mark for mark in shares if shares[mark] >= 0.8 * most) if most >= 0.5 else " "


def _parts_at_commas(line: str) -> bool:
    """Not so for "hsa-mir-21 Carcinoma, Hepatocellular", where the miRNA would keep a word of the disease."""
    if "," not in line or re.search(",(?! )", line):
        return "," in line
    return not any(len(field.split()) > 1 and is_mirna(field) for field in line.split(",")[:3])


def _lacks_corner(rows: list[list[str]]) -> bool:
    """R writes no heading above the row names."""
    if len(rows) < 3 or any(len(row) != len(rows[0]) + 1 for row in rows[1:]) or not rows[1][-1].strip():
        return False
    names = [row[0] for row in rows[1:]]
    return len(set(names)) == len(names) and (all(map(is_whole, names)) or all(map(is_number, rows[1][1:])))


def _split(source: str, text: str, separator: str) -> Rows:
    if separator == "::":
        return [(line, row.split("::")) for line, row in enumerate(text.split("\n"), 1)]
    if separator == "\t" and not re.search(r'(^|\t)"[^"\t]*\n[^"\t]*"(\t|$)', text, re.MULTILINE):
        # Database dumps leave stray quotes in their descriptions, which must not swallow later lines.
        return list(enumerate(map(_split_at_tabs, text.split("\n")), 1))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: a quotation mark is not matched ({error}).") from None
    return rows


def _split_at_tabs(line: str) -> list[str]:
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
    return line.split("\t")


def _split_at_spaces(source: str, text: str, sample: list[str]) -> Rows:
    """Every space separates, unless names hold spaces: then wide gaps do, or the one beside the miRNA."""
    words = [_QUOTED.sub("name", line).split() for line in sample]
    body, lines = words[1:] or words, [line.strip() for line in text.split("\n")]
    is_matrix = sum(sum(map(is_number, row)) >= max(len(row) - 1, 2) for row in body) >= 0.8 * len(body)
    is_level = len({len(row) for row in words}) == 1
    is_even = is_level and all(len(row) - sum(map(is_number, row)) <= 2 for row in body)
    is_quoted = '"' in text and share(_QUOTED.sub("", " ".join(sample)).split() or ["0"], is_number) == 1
    # With no digit and no header, two words a line are more likely one name, such as "Lung Neoplasms".
    has_codes = share(sample, lambda line: any(map(str.isdigit, line))) > 0.5
    has_codes &= is_even or max(map(len, body), default=0) <= 2
    if is_matrix or is_quoted or has_codes or (is_level and any(map(is_heading, words[0]))):
        if '"' in text:
            return _split(source, "\n".join(lines), " ")
        rows = [line.split() for line in lines]
    elif share(sample, lambda line: "  " in line.strip()) >= 0.9:
        rows = [re.split(" {2,}", line) for line in lines]
    elif share([row[0] for row in body], is_mirna) > 0.5 > share([row[-1] for row in body], is_number):
        rows = [line.split(None, 1) for line in lines]
    elif share([row[-1] for row in body], is_mirna) > 0.5:
        rows = [line.rsplit(None, 1) for line in lines]
    else:
        raise InputError(
            f"{source}: cannot tell where one column ends and the next begins. "
            "It needs two columns or more, separated by tabs or commas."
        )
    return list(enumerate(rows, 1))


def _is_name_table(lines: list[str], separator: str) -> bool:
    """Whether a file of names has columns of its own, as a spreadsheet saves them."""
    if separator != ",":
        return separator != " "
    return all(re.search(r",(?! )", line) and ", " not in _QUOTED.sub("", line) for line in lines)


def _split_names(lines: list[str]) -> list[list[str]]:
    """A number and a name for each line. Unless all below the first have one, a number is part of a name."""
    are_numbered = all(map(_NUMBERED.fullmatch, [line for line in lines if line.strip()][1:]))
    found = (_NUMBERED.fullmatch(line) if are_numbered else None for line in lines)
    rows = (parts.groups() if parts else ("", line) for parts, line in zip(found, lines, strict=True))
    return [[number, re.sub(r'^\s*"([^"]*)"\s*$', r"\1", name)] for number, name in rows]
