"""How names are spelt. `Vocabulary` says which of them mean the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

_TYPOGRAPHY = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u2019": "'"})
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u2060\ufeff]")
_MIRNA = re.compile(
    r"(?:has-)?"  # A common slip for "hsa-".
    r"(?:(?P<species>[a-z]{3,4})-)?(?:mir-(?=let))?(?P<kind>mir|let|lin)-?(?P<number>\d+[a-z]{0,3})"
    r"(?:-1?\d)?"  # The locus. Two digits stop at 19, so that the cluster mir-17-92 keeps its name.
    r"(?:-[35]p)*(?:\.\d)?[*#]?"  # The mature arm, its isoform, and the old marks of the minor arm.
)


def tidy(name: str) -> str:
    """A name with plain hyphens and apostrophes, single spaces and nothing invisible."""
    plain = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).translate(_TYPOGRAPHY).split())
    is_quoted = len(plain) > 2 and plain[0] == plain[-1] == "'"  # As names copied out of MATLAB are.
    return plain[1:-1].strip() if is_quoted else plain


def precursor(name: str) -> str | None:
    """`hsa-mir-125b` for `hsa-miR-125b-1-3p`; None if the name is not a miRNA's. No species means human."""
    parts = _MIRNA.fullmatch(re.sub("[-_ ]+", "-", tidy(name).lower().replace(" *", "*")))
    return f"{parts['species'] or 'hsa'}-{parts['kind']}-{parts['number']}" if parts else None


def is_mirbase_name(name: str) -> bool:
    """Whether a name or accession is spelt as miRBase spells them. "mir7" may be no more than a label."""
    plain = tidy(name).lower()
    if re.fullmatch(r"mi(mat)?\d{7}", plain):
        return True
    return "-" in plain and (precursor(plain) or "sim-").partition("-")[0] != "sim"  # sim-: simulated


def mirna_key(name: str) -> str:
    """Folds case, spaces, mature arms, stars and loci onto one precursor."""
    return precursor(name) or tidy(name).casefold()


def disease_key(name: str) -> str:
    """Folds case, spaces (underscores too), commas and a closing full stop."""
    return " ".join(tidy(name).casefold().replace(",", " ").replace("_", " ").rstrip(".").split())


def positions(names: Iterable[str], key: Callable[[str], str]) -> dict[str, list[int]]:
    """Key -> where the names with that key stand."""
    found = defaultdict(list)
    for index, name in enumerate(names):
        found[key(name)].append(index)
    return dict(found)
