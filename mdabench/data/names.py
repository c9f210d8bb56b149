"""When two spellings name the same miRNA or disease.

Diseases have three keys, each looser than the last: `disease_key` merges names on loading,
`twin_key` finds one disease under two columns, and `synonym_key` matches another source's spelling.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from mdabench.core.arrays import Side

_TYPOGRAPHY = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u2019": "'"})
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u2060\ufeff]")
_MIRNA = re.compile(
    r"(?:has-)?"  # A common slip for "hsa-".
    r"(?:(?P<species>[a-z]{3,4})-)?(?:mir-(?=let))?(?P<kind>mir|let|lin)-?(?P<number>\d+[a-z]{0,3})"
    r"(?:-1?\d)?"  # The locus. Two digits stop at 19, so that the cluster mir-17-92 keeps its name.
    r"(?:-[35]p)*(?:\.\d)?[*#]?"  # The mature arm, its isoform, and the old marks of the minor arm.
)

_TWIN_WORDS = {
    **dict.fromkeys(["cancer", "cancers", "neoplasm"], "neoplasms"),
    "colonic": "colon",
    "esophageal": "esophagus",
    "laryngeal": "larynx",
    "ovarian": "ovary",
    "pancreatic": "pancreas",
    "prostatic": "prostate",
    "rectal": "rectum",
    "testicular": "testis",
    "uterine": "uterus",
}
_SYNONYMS = {
    "urinary bladder": "bladder",
    "uterine cervical": "cervical",
    "cervix": "cervical",
    "gastric": "stomach",
    "oral": "mouth",
    "renal": "kidney",
}
_SYNONYM = re.compile(rf"\b({'|'.join(_SYNONYMS)})\b")
_ABBREVIATION = re.compile(r"\(([A-Z][\w-]*[A-Z]\w*|[^()]* cancer)\)\s*$|\[unspecific\]")


def tidy(name: str) -> str:
    """A name with plain hyphens and apostrophes, single spaces and nothing invisible."""
    plain = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).translate(_TYPOGRAPHY).split())
    is_quoted = len(plain) > 2 and plain[0] == plain[-1] == "'"  # As names copied out of MATLAB are.
    return plain[1:-1].strip() if is_quoted else plain


def precursor(name: str) -> str | None:
    """`hsa-mir-125b` for `hsa-miR-125b-1-3p`; None if the name is not a miRNA's. No species means human."""
    parts = _MIRNA.fullmatch(re.sub("[-_ ]+", "-", tidy(name).lower().replace(" *", "*")))
    return f"{parts['species'] or 'hsa'}-{parts['kind']}-{parts['number']}" if parts else None


def mirna_key(name: str) -> str:
    """Folds case, spaces, mature arms, stars and loci onto one precursor."""
    return precursor(name) or tidy(name).casefold()


def disease_key(name: str) -> str:
    """Folds case, spaces (underscores too) and commas."""
    return " ".join(tidy(name).casefold().replace(",", " ").replace("_", " ").split())


def name_key(side: Side) -> Callable[[str], str]:
    return mirna_key if side == "mirna" else disease_key


def twin_key(name: str) -> str:
    """Also folds word order, cancer and neoplasms, and an organ and its adjective."""
    return " ".join(sorted(_TWIN_WORDS.get(word, word) for word in disease_key(name).split()))


def synonym_key(name: str) -> str:
    """Also folds a closing abbreviation, hyphens, possessives, plurals and a few names of organs."""
    plain = disease_key(_ABBREVIATION.sub("", name)).replace("-", " ").replace("'s", "")
    words = twin_key(_SYNONYM.sub(lambda found: _SYNONYMS[found[0]], plain)).split()
    return " ".join(sorted(re.sub(r"(?<=\w{4})s$", "", re.sub(r"ies$", "y", word)) for word in words))


def positions(names: Iterable[str], key: Callable[[str], str]) -> dict[str, list[int]]:
    """Key -> where the names with that key stand."""
    found = defaultdict(list)
    for index, name in enumerate(names):
        found[key(name)].append(index)
    return dict(found)


def twin_groups(diseases: Sequence[str], key: Callable[[str], str] = twin_key) -> list[list[int]]:
    """The groups of two or more columns that name one disease, such as Colon and Colonic Neoplasms."""
    return [group for group in positions(diseases, key).values() if len(group) > 1]
