"""Genes, genomic positions, expression, conservation and scope notes by name. Each loads only when read."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from mdabench import Attribute, Deferred, Matrix, Side
from mdabench.data import RemoteFile, Vocabulary, disease_key, fetch, mirna_key, positions
from mdabench_datasets import biology_sources as sources
from mdabench_datasets import mesh
from mdabench_datasets.pinned import read_rows
from mdabench_datasets.sources import MESH_HEADINGS_2024

T = TypeVar("T")
Locus: TypeAlias = tuple[str, str, int, int]
"""Chromosome, strand, first base and last base."""

REVISION = 1
"""Part of each fingerprint. Raise it with any change to what the readers return."""
CONSERVATION_CLASSES = -1, 0, 1, 2
"""TargetScan's: possibly misannotated, poorly conserved, conserved, broadly conserved."""


def biology(mirnas: Sequence[str], diseases: Sequence[str]) -> dict[str, Attribute]:
    """The attributes for these names. Nothing is downloaded or opened here."""

    def deferred(
        read: Callable[..., Any],
        side: Side,
        origin: Literal["independent", "unverified"],
        date: str,
        *files: RemoteFile,
    ) -> Attribute:
        load = partial(_load, read, tuple(mirnas if side == "mirna" else diseases), files)
        version = " ".join([read.__name__, str(REVISION), *(file.sha256 for file in files)])
        return Attribute(Deferred(load, version), side, origin, date)

    gene_files = sources.DISEASE_GENES, sources.GENE_SYMBOLS, MESH_HEADINGS_2024
    return {
        # Curated from the literature, in part from the papers that HMDD curates.
        "target_genes": deferred(_target_genes, "mirna", "unverified", "2015-05", sources.TARGETS),
        "disease_genes": deferred(_disease_genes, "disease", "independent", "2015", *gene_files),
        "genomic_position": deferred(_loci, "mirna", "independent", "2018-03", sources.POSITIONS),
        # Measured, but some samples are from studies of patients that HMDD may cite.
        "expression": deferred(_expression, "mirna", "unverified", "2017", sources.EXPRESSION),
        "conservation": deferred(_conservation, "mirna", "independent", "2020", sources.CONSERVATION),
        "scope_notes": deferred(_scope_notes, "disease", "independent", "2024", MESH_HEADINGS_2024),
    }


def _load(read: Callable[..., Any], names: Sequence[str], files: Sequence[RemoteFile]) -> Any:
    return read(names, *fetch(*files))


def _target_genes(mirnas: Sequence[str], path: Path) -> list[list[str] | None]:
    """The symbols of the targets of either arm."""
    genes = defaultdict(set)
    for mature, targets in json.loads(path.read_bytes()).items():
        genes[mirna_key(mature)].update(targets)
    return [sorted(genes[mirna_key(name)]) or None for name in mirnas]


def _disease_genes(
    diseases: Sequence[str], path: Path, symbol_file: Path, mesh_file: Path
) -> list[list[str] | None]:
    """The symbols of the protein-coding genes of a disease, and of the diseases below it in MeSH."""
    symbols = {row[0]: row[1] for row in read_rows(symbol_file)[1:]}
    genes = {row[1]: sorted({symbols[n] for n in row[2:] if n in symbols}) for row in read_rows(path)}
    return [own or None for own in _by_heading(diseases, genes, mesh_file)]


def _scope_notes(diseases: Sequence[str], mesh_file: Path) -> list[str | None]:
    notes = {heading: note for _, heading, note in read_rows(mesh_file)[1:]}
    return [note or None for note in _by_heading(diseases, notes, mesh_file)]


def _loci(mirnas: Sequence[str], path: Path) -> list[list[Locus] | None]:
    """A hairpin's own locus. A name that gives none has every locus of its precursor."""
    own: dict[str, list[Locus]] = defaultdict(list)
    folded: dict[str, list[Locus]] = defaultdict(list)
    for row in read_rows(path):
        if row[2:3] == ["miRNA_primary_transcript"]:
            name, locus = row[8].rpartition("Name=")[2], (row[0], row[6], int(row[3]), int(row[4]))
            own[name.lower()].append(locus)
            folded[mirna_key(name)].append(locus)
    return [own.get(name.strip().lower()) or folded.get(mirna_key(name)) for name in mirnas]


def _expression(mirnas: Sequence[str], path: Path) -> Matrix:
    """log2(1 + reads per million of all its arms) in each sample. Zeros for a miRNA that the table lacks."""
    header, *rows = read_rows(path, ",")
    arms: dict[str, dict[str, Matrix]] = defaultdict(dict)
    for mature, hairpin, *reads in rows:  # an arm stands once for each locus, and counts once
        own, values = arms[mirna_key(hairpin)], np.array(reads, float)
        own[mature] = np.maximum(own.get(mature, values), values)
    none = np.zeros(len(header) - 2)
    return np.log2(1 + np.array([sum(arms[mirna_key(name)].values(), none) for name in mirnas]))


def _conservation(mirnas: Sequence[str], path: Path) -> Matrix:
    """A column for each of `CONSERVATION_CLASSES`, with a 1 in that of the best conserved arm."""
    classes = defaultdict(list)
    for _, _, species, mature, _, conserved, _ in read_rows(path)[1:]:
        if species == "9606":
            classes[mirna_key(mature)].append(int(conserved))
    best = np.array([max(classes[mirna_key(name)], default=np.nan) for name in mirnas])
    marked: Matrix = (best[:, None] == CONSERVATION_CLASSES).astype(float)
    return marked


def _by_heading(diseases: Sequence[str], values: Mapping[str, T], mesh_file: Path) -> list[T | None]:
    """Each disease's value: by MeSH id, by spelling, or else as the one heading that is a synonym."""
    heading_of, headings = {row[0]: row[1] for row in read_rows(mesh_file)}, list(values)
    synonym_key = partial(Vocabulary(mesh.headings()).key, side="disease")
    spelt, synonyms = positions(headings, disease_key), positions(headings, synonym_key)
    found: list[T | None] = []
    for disease in diseases:
        name = heading_of.get(disease.strip().upper().removeprefix("MESH:"), disease)
        places = spelt.get(disease_key(name)) or synonyms.get(synonym_key(name), [])
        found.append(values[headings[places[0]]] if len(places) == 1 else None)
    return found
