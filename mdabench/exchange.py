"""The plain files through which a program in any language gets a fold and returns its scores."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mdabench.core.arrays import SIDES, Indices, Scores, Side
from mdabench.core.errors import InputError, PluginError
from mdabench.core.training import Training

INDEX = "export.json"
SCORES = "scores.csv"
_LONG_HEADER = ["mirna", "disease", "score"]
_Texts = NDArray[np.object_]


def write_names(train: Training, folder: Path) -> None:
    """Write mirnas.txt and diseases.txt."""
    for side in SIDES:
        if broken := [name for name in train.names(side) if name.splitlines() != [name]]:
            raise InputError(f"The {side} name {broken[0]!r} cannot stand on one line of {side}s.txt.")
        (folder / f"{side}s.txt").write_bytes("".join(f"{name}\n" for name in train.names(side)).encode())


def write_fold(train: Training, folder: Path, similarities: Sequence[Side]) -> None:
    """Write associations.csv, seed.txt and the similarities of those sides."""
    np.savetxt(folder / "associations.csv", train.associations, "%d", ",")
    (folder / "seed.txt").write_text(f"{train.rng.integers(2**31 - 1)}\n")
    write_similarities(train, folder, similarities)


def write_similarities(train: Training, folder: Path, sides: Sequence[Side]) -> None:
    """Write mirna_similarity.csv, disease_similarity.csv or both."""
    for side in sides:
        # 17 digits tell any two float64 values apart.
        np.savetxt(folder / f"{side}_similarity.csv", getattr(train, f"{side}_similarity"), "%.17g", ",")


def signature(train: Training) -> list[float]:
    """Tells similarities apart. Unlike a hash, it can be compared despite another machine's rounding."""
    matrices = train.mirna_similarity, train.disease_similarity
    return [float((matrix**power).sum()) for matrix in matrices for power in (1, 2)]


def read_scores(path: Path, train: Training) -> Scores:
    """A bare matrix in the order of the name files, a matrix with names, or rows of mirna,disease,score."""
    import pandas as pd

    try:
        # As text: Python's float() is exact, and a name such as "NA" stays a name.
        cells = pd.read_csv(path, header=None, dtype=str, keep_default_na=False).to_numpy()
        if cells[0].tolist() == _LONG_HEADER:
            return _by_name(cells[1:, 0], cells[1:, 1], cells[1:, 2], train)
        if cells[0, 0] in ("", "mirna"):
            mirnas, diseases = np.meshgrid(cells[1:, 0], cells[0, 1:], indexing="ij")
            return _by_name(mirnas.ravel(), diseases.ravel(), cells[1:, 1:].ravel(), train)
        shape = len(train.mirnas), len(train.diseases)
        if cells.shape != shape:
            raise ValueError(
                "it has {} rows of {}, not {} of {} (miRNAs x diseases). ".format(*cells.shape, *shape)
                + "A matrix with names starts with an empty cell"
            )
        return np.asarray(cells.astype(float))
    except ValueError as error:
        raise PluginError(f"cannot use {path}: {error}") from error


def _by_name(mirnas: _Texts, diseases: _Texts, values: _Texts, train: Training) -> Scores:
    rows, columns = _positions(mirnas, train, "mirna"), _positions(diseases, train, "disease")
    counts = np.zeros(train.associations.shape, int)
    np.add.at(counts, (rows, columns), 1)
    if (counts != 1).any():
        i, j = np.argwhere(counts != 1)[0]
        raise ValueError(
            f"{np.count_nonzero(counts != 1):,} of the pairs do not have exactly one score; "
            f"{train.mirnas[i]} and {train.diseases[j]} has {counts[i, j]}"
        )
    scores = np.empty(counts.shape)
    scores[rows, columns] = values.astype(float)
    return scores


def _positions(names: _Texts, train: Training, side: Side) -> Indices:
    index = {name: i for i, name in enumerate(train.names(side))}
    if unknown := [name for name in names if name not in index]:
        raise ValueError(f"'{unknown[0]}' is not in {side}s.txt")
    return np.array([index[name] for name in names], np.intp)
