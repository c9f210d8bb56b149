"""Readers of the pinned files. A checksum fixes each one's format, so nothing here is detected or checked."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mdabench import Matrix


def read_rows(path: Path, delimiter: str = "\t") -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return [row for row in csv.reader(stream, delimiter=delimiter) if row]


def read_names(path: Path) -> list[str]:
    """The second column of a workbook, untrimmed: three diseases of v2.0 differ only by a trailing space."""
    import pandas as pd

    return [str(name) for name in pd.read_excel(path, header=None, engine="calamine")[1]]


def read_misim(path: Path) -> Matrix:
    """MISIM 2010, symmetrised: as distributed, some cells differ from their mirror image by 1e-4."""
    matrix: Matrix = np.loadtxt(path)
    return (matrix + matrix.T) / 2


def named_pairs(pairs: Sequence[tuple[str, str]]) -> tuple[Matrix, list[str], list[str]]:
    """The association matrix of (miRNA, disease) pairs, and its names in sorted order."""
    (mirnas, rows), (diseases, columns) = (
        np.unique(names, return_inverse=True) for names in np.array(pairs).T
    )
    associations = np.zeros((len(mirnas), len(diseases)))
    associations[rows, columns] = 1
    return associations, mirnas.tolist(), diseases.tolist()


def read_numbered_pairs(path: Path) -> Matrix:
    """From lines of miRNA number and disease number, both counted from 1."""
    pairs = np.loadtxt(path, dtype=int)
    associations = np.zeros(pairs.max(axis=0))
    associations[pairs[:, 0] - 1, pairs[:, 1] - 1] = 1
    return associations


class Report(NamedTuple):
    """A row of HMDD v3.2."""

    category: str
    mirna: str
    disease: str
    heading: str
    """HMDD's own MeSH heading for the disease."""
    pmid: str
    causality: str


@cache
def read_hmdd32(path: Path) -> Sequence[Report]:
    with path.open(encoding="latin-1", newline="") as stream:
        return [Report(*row) for row in csv.reader(stream)][1:]


def read_synergy_md(path: Path) -> list[tuple[str, str]]:
    """(miRNA, MeSH id)"""
    return [(mirna, mesh_id) for mirna, mesh_id in np.load(path).tolist()]
