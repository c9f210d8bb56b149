"""miRBase: the current name of each human miRNA, its family and its hairpin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from mdabench.data import Vocabulary, fetch, mirna_key, unambiguous
from mdabench_datasets import sources
from mdabench_datasets.pinned import read_rows

FILES = (sources.MIRBASE_ALIASES, sources.MIRBASE_HAIRPINS, sources.MIRBASE_FAMILIES)


def precursors() -> Mapping[str, str]:
    """For `Vocabulary.precursors`."""
    return read_renames(*fetch(*FILES)[:2])


@cache
def read_renames(aliases: Path, hairpins: Path) -> dict[str, str]:
    """A line of aliases.txt is an accession and its names, the current one last.

    A name that is in use today is never renamed, nor is one that was split between several miRNAs.
    """
    in_use = {mirna_key(row[1]) for row in read_rows(hairpins)[1:]}
    of_hairpins, of_matures = list[tuple[str, str]](), list[tuple[str, str]]()
    for line in aliases.read_text("ascii").splitlines():
        if "\thsa-" in line:
            accession, *names = line.rstrip(";").replace("\t", ";").split(";")
            keys = [accession.lower(), *map(mirna_key, names)]
            (of_matures if "MAT" in accession else of_hairpins).extend((key, keys[-1]) for key in keys)
    renames = unambiguous(of_matures) | unambiguous(of_hairpins)
    return {old: new for old, new in renames.items() if old != new and old not in in_use}


def read_families(path: Path, mirnas: Sequence[str], vocabulary: Vocabulary) -> dict[str, str]:
    """From miFam.dat, in which an ID line names a family and MI lines list its hairpins."""
    species = tuple({vocabulary.key(name, "mirna").partition("-")[0] for name in mirnas})
    members, family = [], ""
    for fields in map(str.split, path.read_text("ascii").splitlines()):
        if fields[0] == "ID":
            family = fields[1]
        elif fields[0] == "MI" and fields[2].startswith(species):
            members.append((fields[2], family))
    return _by_hairpin(mirnas, members, vocabulary)


def read_hairpins(path: Path, mirnas: Sequence[str], vocabulary: Vocabulary) -> dict[str, str]:
    """From a table of human hairpins: accession, name, sequence."""
    return _by_hairpin(mirnas, ((row[1], row[2]) for row in read_rows(path)[1:]), vocabulary)


def _by_hairpin(
    mirnas: Sequence[str], entries: Iterable[tuple[str, str]], vocabulary: Vocabulary
) -> dict[str, str]:
    """Each miRNA's own entry. A name that gives no locus takes the first locus of its precursor."""
    loci: Mapping[str, dict[str, str]] = defaultdict(dict)
    for hairpin, value in entries:
        loci[vocabulary.key(hairpin, "mirna")][hairpin.lower()] = value
    return {
        name: known.get(name.strip().lower(), known[min(known)])
        for name in mirnas
        if (known := loci[vocabulary.key(name, "mirna")])
    }
