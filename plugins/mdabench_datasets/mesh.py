"""MeSH: which heading a disease's name stands for, and where that heading stands in the tree."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from mdabench import InputError
from mdabench.data import Thesaurus, Tree, derived_table, fetch, source_fingerprint, term_keys, unambiguous
from mdabench_datasets import everyday, sources
from mdabench_datasets.pinned import read_hmdd32, read_rows

FILES = (
    sources.MESH_HEADINGS_2024,
    sources.MESH_TREE_2024,
    sources.MESH_TREE_2022,
    sources.MESH_TERMS_2022,
    sources.MEDIC,
    sources.HMDD32_REPORTS,
    sources.HMDD31_NAME_MAP,
)
_SOURCE = source_fingerprint(__file__)  # sources.py is among them, with the checksum of each file
_MTREES_LINE = re.compile(r"(.+);([A-Z]\d+(?:\.\d+)*)")
_DISEASE_CATEGORIES = ("C", "F03")

# Model-labelled corrections to HMDD's own map, where it gives a narrower or a different disease, or none.
_CORRECTIONS = {
    "Acute Myocardial Infarction": "Myocardial Infarction",
    "Carcinoma, Biliary Tract": "Biliary Tract Neoplasms",
    "Carcinoma, Colon": "Colonic Neoplasms",
    "Carcinoma, Ovarian": "Ovarian Neoplasms",
    "Carcinoma, Skin": "Skin Neoplasms",
    "Carcinoma, Supraglottic": "Laryngeal Neoplasms",
    "Glomerulosclerosis": "",
    "Helicobacter pylori Infection": "Helicobacter Infections",
    "Hemoglobin Diseases": "Hemoglobinopathies",
    "Human Papilloma Virus Infection": "Papillomavirus Infections",
    "Japanese Encephalitis Virus Infection": "Encephalitis, Japanese",
    "Kidney Injury": "",
    "Liver Injury": "",
    "Pleural Mesothelioma": "Mesothelioma",
    "Viral Infectious Disease": "Virus Diseases",
    # The map of HMDD v2.0 takes this to the line above.
    "HCMV Infection": "Cytomegalovirus Infections",
}


def headings() -> Mapping[str, str]:
    """For `Vocabulary.headings`."""
    return _load(*fetch(*FILES))[0]


def pinned_tree() -> Tree:
    return _load(*fetch(*FILES))[1]


def thesaurus(tree: Tree | None = None) -> Thesaurus:
    """For `Vocabulary.thesaurus`. `tree` stands in for the pinned one."""
    return Thesaurus(tree or pinned_tree(), _DISEASE_CATEGORIES, everyday.names(), everyday.near_words())


@cache
def _load(*paths: Path) -> tuple[Mapping[str, str], Tree]:
    found, tree = derived_table("mesh", _SOURCE, lambda: _read(*paths))
    return found, tree


def _read(
    headings_2024: Path, tree_2024: Path, tree_2022: Path, terms: Path, medic: Path, reports: Path, old: Path
) -> tuple[dict[str, str], Tree]:
    """The pinned files of 2024 have the disease branch only. The other branches are those of 2022."""
    ids, names = _read_terms(terms)
    # Reversed, so that the first term of each descriptor wins: it is the heading.
    heading_2022 = dict(zip(reversed(ids), reversed(names), strict=True))
    heading_of = heading_2022 | {row[0]: row[1] for row in read_rows(headings_2024)[1:]}
    renamed = {heading: heading_of[own] for own, heading in heading_2022.items()}
    tree = {n: renamed.get(name, name) for n, name in read_mtrees(tree_2022).items() if n[0] != "C"}
    tree |= {n: heading_of[own] for n, own in json.loads(tree_2024.read_text("ascii")).items()}
    in_branch = {heading for number, heading in tree.items() if number.startswith(_DISEASE_CATEGORIES)}
    diseases = {own for own, heading in heading_of.items() if heading in in_branch}

    # Each source adds only the names that those before it lack, so none can contradict MeSH.
    found = _by_term((heading, heading) for heading in heading_of.values()) | heading_of
    entry_terms = ((name, heading_of[own]) for own, name in zip(ids, names, strict=True) if own in diseases)
    found = _by_term(entry_terms) | found
    found = _read_medic(medic, found) | found
    hmdd_names = {report.disease: report.heading for report in read_hmdd32(reports)} | _CORRECTIONS
    found = _by_term(_resolved(hmdd_names.items(), found)) | found
    # A few abbreviations of HMDD v2.0, such as "HCV", are spelt out only by its map to v3.0.
    abbreviations = [(row[0], row[2]) for row in read_rows(old)[1:]]
    return _by_term(_resolved(abbreviations, found)) | found, tree


def _by_term(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    listed = list(entries)
    return unambiguous(zip(term_keys(name for name, _ in listed), (own for _, own in listed), strict=False))


def _resolved(entries: Iterable[tuple[str, str]], known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    names, others = zip(*entries, strict=True)
    return ((name, known[key]) for name, key in zip(names, term_keys(others), strict=True) if key in known)


def _read_terms(path: Path) -> tuple[list[str], list[str]]:
    """The descriptor and the text of each entry term, from an R data frame.

    A general reader of R's format takes a minute over this file. The checksum fixes its layout: a column is
    a mark and a row count, and each text follows two words that give its encoding and its length.
    """
    data = gzip.decompress(path.read_bytes())
    start = data.index(b"\0\0\0\x10")
    columns = data.split(data[start : start + 8])[1:]
    ids, names = (re.sub(rb"(?s)\0..\t\0\0..", b"\n", columns[column]).decode() for column in (0, 4))
    return ids.split("\n")[1:], names.split("\n")[1:]


def _read_medic(path: Path, known: Mapping[str, str]) -> dict[str, str]:
    """MEDIC adds MeSH's supplementary records and OMIM. A line is `id|id||heading|synonym|synonym`."""
    by_id, by_name = dict[str, str](), []
    lines = path.read_text("utf-8").replace("&apos;", "'").splitlines()
    records = [[part.split("|") for part in line.split("||")] for line in lines]
    first_keys = term_keys(names[0] for _, names in records)
    for (ids, (first, *others)), first_key in zip(records, first_keys, strict=True):
        descriptor = next((own for own in ids if own in known), None)
        # A supplementary record of 2012 may have become a descriptor since.
        heading = known[descriptor] if descriptor else known.get(first_key, first)
        by_id |= {f"OMIM:{own}" if own.isdecimal() else own: heading for own in ids}
        # MeSH has a descriptor's own terms. OMIM's, in capitals, are gene symbols and loose titles.
        if not descriptor:
            by_name += [(first, heading), *((name, heading) for name in others if not name.isupper())]
    return _by_term(by_name) | by_id


def read_mtrees(path: Path) -> Tree:
    """A file from the National Library of Medicine, with lines of `heading;tree number`."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read the MeSH file {path}: {error}") from error
    tree = {}
    for number, line in enumerate(lines, 1):
        if parts := _MTREES_LINE.fullmatch(line.strip()):
            tree[parts[2]] = parts[1]
        elif line.strip():
            raise InputError(
                f"{path}, line {number}: expected a line of an mtrees file, "
                "such as 'Lung Neoplasms;C04.588.894.797.520'."
            )
    return tree


def with_own_headings(known: Mapping[str, str], tree: Tree) -> dict[str, str]:
    """The headings of a user's tree come before all other names."""
    return {**known, **_by_term((heading, heading) for heading in set(tree.values()))}
