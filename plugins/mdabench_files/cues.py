"""What a cell looks like: a number, a miRNA, a disease, or the heading of a column."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from mdabench import Side
from mdabench.data import tidy

_MIRNA = re.compile(r"(?<![a-z])(mir(na)?|let|lin)[-_ ]*[a-z]{0,4}\d|^mi(mat)?\d{7}", re.IGNORECASE)
_DISEASE = re.compile(
    r"neoplasm|cancer|tumou?r|disease|syndrome|disorder|infection|failure|injur|diabetes|stroke"
    r"|(oma|emia|itis|osis|pathy)s?\b|^(mesh:|doid:|o?mim:?)[a-z]?\d",
    re.IGNORECASE,
)
_SUFFIX = "s?(name|id|symbol|type|term|label|index|idx|no|number)?s?"
_HEADINGS: dict[Side, re.Pattern[str]] = {
    "mirna": re.compile(f"(mature|precursor)?(mir|mirna|microrna|lncrna|circrna|ncrna|pirna|rna){_SUFFIX}"),
    "disease": re.compile(f"(mesh)?(disease|dis|cancer|phenotype|condition){_SUFFIX}"),
}
_OTHER_HEADING = re.compile(
    rf"(drug|target|gene|protein|compound|microbe|source|from|to|node|entity|row|col|column|head|tail|v|x)"
    rf"{_SUFFIX}|(node|entity|col|column|var)[12]|name|id|index|no"
)
_LABEL_HEADING = re.compile(r"(is)?(label|y|class|value|known|associat(ion|ed)|interaction|link)s?")
_REMARK_HEADING = re.compile(
    r"(pmid|pubmed|doi|reference|year|date|description|title|score|unnamed\d+|level\d)(id)?s?"
)
_ANIMAL = re.compile(r"m(us)?musculus|r(attus)?norvegicus|mouse|mice|rats?|mmu|rno|zebrafish|daniorerio")
_WORDS = dict.fromkeys(["true", "t", "yes", "y", "positive", "pos", "known", "associated"], 1.0)
_WORDS |= dict.fromkeys(["false", "f", "no", "n", "negative", "neg", "unknown", "not associated"], 0.0)
_MISSING = {"", "-", "na", "n/a", "nan", "null", "none", "<na>"}


def number(cell: str) -> float | None:
    """A cell's value, with a decimal point or comma; None if it is not a number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return _WORDS.get(cell.strip().lower())


def is_number(cell: str) -> bool:
    return number(cell) is not None


def is_whole(cell: str) -> bool:
    value = number(cell)
    return value is not None and value.is_integer() and not cell.strip().isalpha()


def is_counter(cells: Sequence[str]) -> bool:
    """Whether the cells run 0, 1, 2, ... or 1, 2, 3, ..."""
    first = number(cells[0]) if len(cells) >= 3 else None
    return first in (0, 1) and all(number(cell) == first + step for step, cell in enumerate(cells))


def is_missing(cell: str) -> bool:
    """Empty, a word for empty, a rule, a comment, or a spreadsheet error such as #N/A."""
    text = tidy(cell).lower()
    return text in _MISSING or not text.strip("-:") or text.startswith("#")


def is_total(cell: str) -> bool:
    return letters(cell) in ("total", "totals", "sum", "grandtotal")


def is_mirna(cell: str) -> bool:
    return bool(_MIRNA.search(tidy(cell))) and len(cell.split()) <= 3


def is_disease(cell: str) -> bool:
    return bool(_DISEASE.search(cell.replace("_", " ")))


def is_name(cell: str) -> bool:
    return is_mirna(cell) or is_disease(cell)


def heads(cell: str, side: Side) -> bool:
    return bool(_HEADINGS[side].fullmatch(letters(cell)))


def heads_labels(cell: str) -> bool:
    return bool(_LABEL_HEADING.fullmatch(letters(cell)))


def heads_causality(cell: str) -> bool:
    return letters(cell) in ("causality", "causal", "iscausal")


def heads_remarks(cell: str) -> bool:
    """Whether a heading says that its column holds no names."""
    return bool(_REMARK_HEADING.fullmatch(letters(cell)))


def is_date(cell: str) -> bool:
    """A year, or a PubMed id."""
    return bool(re.fullmatch(r"(19|20)\d\d|\d{7,8}|pmid:? ?\d+", cell.strip().lower()))


def is_human(cell: str) -> bool:
    return bool(re.fullmatch(r"h(omo)?sapiens(human)?|humans?|hsa|9606", letters(cell)))


def is_species(cell: str) -> bool:
    return is_human(cell) or bool(_ANIMAL.fullmatch(letters(cell)))


def is_heading(cell: str) -> bool:
    return heads(cell, "mirna") or heads(cell, "disease") or bool(_OTHER_HEADING.fullmatch(letters(cell)))


def share(cells: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, cells)) / max(len(cells), 1)


def mirnas_first(first: Sequence[str], second: Sequence[str]) -> bool | None:
    """Whether the first names are the miRNAs and the second the diseases; None if nothing tells."""
    for test, sign in ((is_mirna, 1), (is_disease, -1)):
        lead = sign * (share(first, test) - share(second, test))
        if abs(lead) >= 0.2:
            return lead > 0
    return None


@lru_cache(maxsize=4096)
def letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", tidy(cell).lower())
