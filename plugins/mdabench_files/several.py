"""Cells and rows that name several miRNAs or diseases, as supplementary tables often do."""

import re

import numpy as np
import pandas as pd

from mdabench import Side
from mdabench.data import NOUNS, counted, mirna_key, precursor, quoted, tidy
from mdabench_files import cues
from mdabench_files.columns import Columns
from mdabench_files.listing import Listing
from mdabench_files.log import Log

_STEM = re.compile(r"((?:[a-z]{3,4}-)?)((?:mir|let)-?)(\d+)([a-z]*)(-\d$)?", re.IGNORECASE)


def split_names(listing: Listing, log: Log) -> None:
    """One entry for each pair that an entry names."""
    for side, axis in listing.axes.items():
        parts = [names_in(name, side) for name in axis.names]
        if axis.origin in ("list", "matrix") and (several := sum(len(own) > 1 for own in parts)):
            entries = pd.Series(parts).iloc[axis.codes].reset_index(drop=True).explode()
            for other in listing.axes.values():
                other.codes = other.codes[entries.index]
            names = pd.Index([name for own in parts for name in own]).unique()
            axis.names, axis.codes, axis.ordered = list(names), names.get_indexer(pd.Index(entries)), 0
            listing.positive = listing.positive[entries.index]
            if listing.reports:
                listing.reports = listing.reports.of_entries(entries.index.to_numpy())
            log.notes.append(f"Split {counted(several, 'cell')} with several {NOUNS[side]}s.")


def names_in(cell: str, side: Side) -> list[str]:
    # Disease names hold commas, and semicolons within brackets, as in t(9;22).
    separator = r"(?:[;,|\s]|\band\b)+" if side == "mirna" else r"[;|](?![^(]*\))"
    parts = [
        part.strip()
        for part in re.split(separator, re.sub(r"\s*/\s*", "/", cell) if side == "mirna" else cell)
        if part.strip()
    ]
    if side == "mirna":
        parts = [name for part in parts for name in _at_slashes(part)]
    return parts if len(parts) > 1 and (side == "disease" or all(map(cues.is_mirna, parts))) else [cell]


def _at_slashes(cell: str) -> list[str]:
    """What follows a slash repeats what it leaves out: miR-192-5p/215-5p, miR-29a/b/c, miR-21-5p/3p."""
    first, *rest = tidy(cell).split("/")
    names = [first]
    for part in (part.lstrip("-") for part in rest):
        if not (stem := _STEM.match(names[-1])):
            return [cell]
        species, kind, number, letter, locus = stem.groups()
        if precursor(part):
            names.append(part if re.match(r"[a-z]{3,4}-(mir|let)", part.lower()) else species + part)
        elif re.fullmatch(r"[35]p", part) or (locus and re.fullmatch(r"\d", part)):
            names.append(f"{species}{kind}{number}{letter}-{part}")
        else:
            names.append(species + kind + ("" if part[:1].isdigit() else number) + part)
    return names if all(map(precursor, names)) else [cell]


def refuse_mirnas_across(columns: Columns) -> None:
    """Reading only the first of a row's miRNAs would lose most pairs."""
    body, own = columns.body, columns.of["mirna"]
    for column in sorted(body.samples.keys() - columns.of.values()):
        heading = columns.header[column].strip("0123456789 _.")
        is_other = heading and not cues.heads(heading, "mirna")
        if is_other or cues.share(body.samples[column], cues.is_mirna) <= 0.5:
            continue
        # A second column may only spell the same miRNA another way, or give its accession.
        both = body.cells.loc[body.cells[column] != "", [own, column]].head(500)
        differ = [bool(precursor(b)) and mirna_key(a) != mirna_key(b) for a, b in both.to_numpy()]
        if np.mean(differ) > 0.5:
            raise body.error(
                f"the row names several miRNAs ({quoted(both[differ].iloc[0])}). Put one pair in a row, or a "
                f"disease's miRNAs in one cell. To read only one column, add --mirna-column {own + 1}.",
                both.index[differ][0],
            )
