"""The PubMed ids or the years in a cell. What is not plainly one gives no date."""

import re

from mdabench.data import tidy

USUAL_IDS = range(10**6, 10**8)
_GROUPED = re.compile(r"\d{1,2}([,.' ]\d{3}){2}|[12][,.' ][09]\d\d")  # 12,345,678 or 2,019
_ZERO_DECIMALS = re.compile(r"(?<=\d)[.,]0+(?!\d)")
_ID = r"[1-9]\d{0,7}(?!\d)"
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_GAP = r"""(?:[\s,;|/\[\]()'"]|and)"""
_PUBMED = r"(?:https?://[a-z.]*)?(?:pmids?|pubmed(?: ?ids?|\.ncbi\.nlm\.nih\.gov)?)[\s:=#_/]*+"

_ONE_ID = re.compile(_ID)
_LIST_OF_IDS = re.compile(rf"(?:{_GAP}|{_PUBMED}|{_ID})+")
_LIST_OF_YEARS = re.compile(rf"(?:[\s,;|\[\]]|and|{_YEAR})+")
_MARKED_ID = re.compile(rf"{_PUBMED}({_ID})")


def pubmed_ids(cell: str) -> list[int]:
    """Among other text, as in "Li 2019 (PMID: 123)", only a number that is marked as an id counts."""
    if _ONE_ID.fullmatch(cell):  # nearly every cell, and a long list has many
        return [int(cell)]
    ids: list[str] = []
    for part in map(_plain, re.split("[;|]", cell)):
        ids += re.findall(_ID, part) if _LIST_OF_IDS.fullmatch(part) else _MARKED_ID.findall(part)
    found, marked = [*map(int, ids)], [*map(int, _MARKED_ID.findall(_plain(cell)))]
    if any(own in USUAL_IDS for own in found):  # beside a usual id, a small number is a year or a volume
        return [own for own in found if own in USUAL_IDS or own in marked]
    return found


def years(cell: str) -> list[int]:
    """A list of years, or the one year in a date. A span, such as 2018-2019, has none."""
    text = _plain(cell)
    found = re.findall(_YEAR, text)
    is_span = re.fullmatch(rf"{_YEAR}[-/](1[3-9]|[2-9]\d)", text)
    return [*map(int, found)] if (len(found) == 1 and not is_span) or _LIST_OF_YEARS.fullmatch(text) else []


def has_marked_id(cell: str) -> bool:
    return bool(_MARKED_ID.search(_plain(cell)))


def _plain(cell: str) -> str:
    """In lower case, and without the marks that a spreadsheet adds to a number."""
    text = tidy(cell).lower().removesuffix(".")
    return re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else _ZERO_DECIMALS.sub("", text)
