"""Text files as tables."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mdabench import InputError
from mdabench_files.cues import is_heading, is_mirna, is_number, share
from mdabench_files.table import Row, Table, check_cells

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_QUOTED = re.compile(r'"[^"]*"')
_NUMBERED = re.compile(r"\s*(\d+)(?:\s*[,;]\s*|\s+)(\S.*)")


def read_text(path: Path, *, names_only: bool = False) -> Table:
    """With `names_only`, a line is one name, perhaps after its number, so commas need no quotes."""
    text = _decode(path)
    lines = [line for line in text[:2_000_000].split("\n", 400)[:400] if line.strip()]
    separator = _separator(lines)
    check_cells(str(path), text.count(separator) if separator != " " else _count_words(text))
    if names_only and not _is_name_table(lines, separator):
        return _table(path, enumerate(_split_names(text.split("\n")), 1), " ")
    if separator == " ":
        return _split_at_spaces(path, text, lines)
    return _split(path, text, separator)


def _decode(path: Path) -> str:
    from charset_normalizer import from_path

    best = from_path(path, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if best is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16, Windows-1252 or GBK. Save it as UTF-8.")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def _count_words(text: str) -> int:
    return sum(len(line.split()) for line in io.StringIO(text))


def _separator(lines: list[str]) -> str:
    """The first that most lines hold. Commas come last, because names and decimals hold them too."""
    bare = [_QUOTED.sub("name", line).rstrip(" ") for line in lines]
    shares = {mark: sum(mark in line for line in bare) / max(len(bare), 1) for mark in "\t;|"}
    shares[","] = share(bare, _parts_at_commas)
    most = max(shares.values())
    return next(mark for mark in shares if shares[mark] >= 0.8 * most) if most >= 0.5 else " "


def _parts_at_commas(line: str) -> bool:
    """Not so for "hsa-mir-21 Carcinoma, Hepatocellular", where the miRNA would keep a word of the disease."""
    if "," not in line or re.search(",(?! )", line):
        return "," in line
    fields = [field.split() for field in line.split(",")[:3]]
    return not any(len(words) > 1 and any(map(is_mirna, words)) for words in fields)


def _table(path: Path, numbered: Iterable[tuple[int, Row]], separator: str) -> Table:
    rows, lines = [], []
    for line, row in numbered:
        if "".join(row).strip():
            rows.append(row)
            lines.append(line)
    return Table(str(path), rows, lines, separator)


def _split(path: Path, text: str, separator: str) -> Table:
    if separator == "\t" and not re.search(r'(^|\t)"[^"\t]*\n[^"\t]*"(\t|$)', text, re.MULTILINE):
        # Database dumps leave stray quotes in their descriptions, which must not swallow later lines.
        return _table(path, enumerate(map(_split_at_tabs, text.split("\n")), 1), "\t")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    numbered, line = [], 1
    try:
        for row in reader:
            numbered.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quotation mark is not matched ({error}).") from None
    return _table(path, numbered, separator)


def _split_at_tabs(line: str) -> Row:
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
    return line.split("\t")


def _unquote(cell: str) -> str:
    inner = cell.strip()
    if len(inner) >= 2 and inner[0] == inner[-1] and inner[0] in "\"'":
        return inner[1:-1].replace(inner[0] * 2, inner[0])
    return cell


def _split_at_spaces(path: Path, text: str, sample: list[str]) -> Table:
    """Every space separates, unless names hold spaces: then wide gaps do, or the one beside the miRNA."""
    words = [_QUOTED.sub("name", line).split() for line in sample]
    body = words[1:] or words
    is_matrix = sum(sum(map(is_number, row)) >= max(len(row) - 1, 2) for row in body) >= 0.8 * len(body)
    is_level = len({len(row) for row in words}) == 1
    has_header = is_level and any(map(is_heading, words[0]))
    is_even = is_level and all(len(row) - sum(map(is_number, row)) <= 2 for row in body)
    lines = [line.strip() for line in text.split("\n")]
    is_quoted = '"' in text and share(_QUOTED.sub("", " ".join(sample)).split() or ["0"], is_number) == 1
    # With no digit and no header, two words a line are more likely one name, such as "Lung Neoplasms".
    has_codes = share(sample, lambda line: any(map(str.isdigit, line))) > 0.5
    is_short = max(map(len, body), default=0) <= 2
    if is_matrix or is_quoted or has_header or (has_codes and (is_even or is_short)):
        if '"' in text:
            return _split(path, "\n".join(lines), " ")
        rows = [line.split() for line in lines]
    elif share(sample, lambda line: "  " in line.strip()) >= 0.9:
        rows = [re.split(" {2,}", line) for line in lines]
    elif share([row[0] for row in body], is_mirna) > 0.5 > share([row[-1] for row in body], is_number):
        rows = [line.split(None, 1) for line in lines]
    elif share([row[-1] for row in body], is_mirna) > 0.5:
        rows = [line.rsplit(None, 1) for line in lines]
    else:
        raise InputError(
            f"{path}: cannot tell where one column ends and the next begins. "
            "It needs two columns or more, separated by tabs or commas."
        )
    return _table(path, enumerate(rows, 1), " ")


def _is_name_table(lines: list[str], separator: str) -> bool:
    """Whether a file of names has columns of its own, as a spreadsheet saves them."""
    if separator != ",":
        return separator != " "
    return all(re.search(r",(?! )", line) and ", " not in _QUOTED.sub("", line) for line in lines)


def _split_names(lines: list[str]) -> list[Row]:
    found = [_NUMBERED.fullmatch(line) for line in lines]
    filled = [parts for parts, line in zip(found, lines, strict=True) if line.strip()]
    if not all(filled[1:]):
        return [[_unquote(line)] for line in lines]
    return [
        [parts[1], _unquote(parts[2])] if parts else re.split(r"[,;\s]", line, maxsplit=1)
        for parts, line in zip(found, lines, strict=True)
    ]
