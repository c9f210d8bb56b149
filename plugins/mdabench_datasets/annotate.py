"""Side information from primary sources, by name: the MeSH tree, miRBase families and hairpins."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mdabench import InputError, SideInformation
from mdabench.data import RemoteFile, fetch, mirna_key
from mdabench_datasets import sources
from mdabench_datasets.mesh import Mesh

MIRBASE = (sources.MIRBASE_FAMILIES, sources.MIRBASE_HAIRPINS)


def annotate(
    mirnas: Sequence[str], diseases: Sequence[str], mesh_file: str | Path | None = None
) -> SideInformation:
    """What MeSH and miRBase know of these names. `mesh_file` is an mtrees file to use for the pinned table.

    A source that cannot be downloaded, or that knows none of the names, is explained in `unavailable`:
    a user's pairs can still be compared without it.
    """
    unavailable: dict[str, str] = {}

    def fetched(files: Sequence[RemoteFile], *fields: str) -> list[Path]:
        try:
            return fetch(*files)
        except InputError as error:
            unavailable.update(dict.fromkeys(fields, str(error)))
            return []

    if mesh_file is not None:
        mesh = Mesh.from_mtrees(Path(mesh_file))
    else:
        table = fetched([sources.MESH_TREE], "tree_numbers")
        mesh = Mesh.from_table(table[0]) if table else Mesh()
    tree_numbers, tree_terms = mesh.place(diseases)
    mirbase = fetched(MIRBASE, "families", "sequences")
    families = read_families(mirbase[0], mirnas) if mirbase else {}
    sequences = read_hairpins(mirbase[1], mirnas) if mirbase else {}

    for field, covered, source, names in [
        ("tree_numbers", len(tree_numbers), "MeSH", diseases),
        ("families", len(families), "miRBase", mirnas),
        ("sequences", len(sequences), "miRBase", mirnas),
    ]:
        if covered < 2 and names:
            reason = f"{source} covers {covered} of the {len(names)} names (such as '{names[0]}')."
            unavailable.setdefault(field, reason)
    return SideInformation(
        tree_numbers=tree_numbers,
        tree_terms=tree_terms,
        families=families,
        sequences=sequences,
        unavailable=unavailable,
    )


def read_families(path: Path, mirnas: Sequence[str]) -> dict[str, str]:
    """From miFam.dat, in which an ID line names a family and MI lines list its hairpins."""
    species = tuple({mirna_key(name).partition("-")[0] for name in mirnas})
    members, family = [], ""
    for fields in map(str.split, path.read_text("ascii").splitlines()):
        if fields[0] == "ID":
            family = fields[1]
        elif fields[0] == "MI" and fields[2].startswith(species):
            members.append((fields[2], family))
    return _by_hairpin(mirnas, members)


def read_hairpins(path: Path, mirnas: Sequence[str]) -> dict[str, str]:
    """From a table of human hairpins: accession, name, sequence."""
    rows = (line.split("\t") for line in path.read_text("ascii").splitlines()[1:])
    return _by_hairpin(mirnas, ((row[1], row[2]) for row in rows))


def _by_hairpin(mirnas: Sequence[str], entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each miRNA's own entry. A name that gives no locus takes the first locus of its precursor."""
    loci: Mapping[str, dict[str, str]] = defaultdict(dict)
    for hairpin, value in entries:
        loci[mirna_key(hairpin)][hairpin.lower()] = value
    return {
        name: known.get(name.strip().lower(), known[min(known)])
        for name in mirnas
        if (known := loci[mirna_key(name)])
    }
