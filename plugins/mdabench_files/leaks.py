"""Recognising a similarity that was computed from all the pairs, test pairs included."""

from collections.abc import Iterator

import numpy as np

from mdabench import Dataset, Indices, InputError, Mask, Matrix, Side, SideInformation, Vector
from mdabench.algebra import divide
from mdabench.data import NOUNS
from mdabench.testing import training
from mdabench_files.log import Log

_SAMPLE = 500
"""Names compared; their 125,000 cells settle the question at any size."""


def refuse_leak(source: str, side: Side, similarity: Matrix, profiles: Matrix, other: Matrix | None) -> None:
    """`profiles` has a 0/1 row for each row of `similarity`; `other` is a similarity of its columns."""
    chosen = _sample(profiles)
    upper = np.triu_indices(len(chosen), 1)
    given = similarity[np.ix_(chosen, chosen)][upper]
    for kind, rebuilt in _from_pairs(profiles, chosen, given, other):
        if matched := _matching_share(given, rebuilt[upper]):
            extent = "equals" if matched > 0.99 else f"equals, in {matched:.0%} of the cells compared,"
            preset = "leak_free" if kind == "functional" else "gip" if matched > 0.99 else "integrated"
            raise InputError(
                f"{source} {extent} the {kind} similarity of all the pairs, so it would leak the test pairs. "
                f"Leave out --{side}-similarity and add similarity={preset}, "
                "which is rebuilt from each fold's training pairs."
            )


def looks_leaky(side: Side, similarity: Matrix, profiles: Matrix, log: Log) -> bool:
    """Whatever the formula, a similarity computed from the pairs gives 1 to names with the same pairs."""
    chosen = _sample(profiles)
    rows = profiles[chosen]
    kinds = np.unique(rows, axis=0, return_inverse=True)[1]
    same = np.triu((kinds[:, None] == kinds) & rows.any(axis=1), 1)
    is_one = similarity[np.ix_(chosen, chosen)] > 0.999
    suspect = bool(same.sum() >= 10 and is_one[same].mean() >= 0.9 and is_one.mean() < 0.5)
    if suspect:
        log.notes.append(
            f"POSSIBLE LEAK: the supplied similarity is 1 between {NOUNS[side]}s with the same pairs, as if "
            f"computed from the pairs. If it was, the results are too high: leave out --{side}-similarity."
        )
    return suspect


def _sample(profiles: Matrix) -> Indices:
    return np.arange(0, len(profiles), -(-len(profiles) // _SAMPLE))


def _from_pairs(
    profiles: Matrix, chosen: Indices, given: Vector, other: Matrix | None
) -> Iterator[tuple[str, Matrix]]:
    """The usual similarities of the chosen rows, which stand as the miRNAs of a dataset of their own."""
    rows = profiles[chosen]
    known = SideInformation(disease_matrices={} if other is None else {"semantic": other})
    mirnas, diseases = ([str(number) for number in range(size)] for size in rows.shape)
    train = training(Dataset(rows, mirnas, diseases, known))
    degrees, shared, gip = rows.sum(axis=1), rows @ rows.T, train.similarity("gip", "mirna")
    # Another bandwidth is a power of the kernel: first that of all the rows, then one fitted to the file.
    yield "GIP", gip ** (max(rows.sum(), 1) / len(rows) / (profiles.sum() / len(profiles)))
    cells = gip[np.triu_indices(len(rows), 1)]
    if (usable := (cells > 0) & (cells < 1) & _is_telling(given)).any():
        yield "GIP", gip ** np.median(np.log(given[usable]) / np.log(cells[usable]))
    if other is not None:
        yield "functional", train.similarity("functional", "mirna")
    yield "cosine", divide(shared, np.sqrt(degrees[:, None] * degrees))
    yield "Jaccard", divide(shared, degrees[:, None] + degrees - shared)
    yield "Hamming", train.similarity("hamming", "mirna")


def _is_telling(values: Vector) -> Mask:
    """Any two similarities agree on many zeros and ones."""
    return (values > 0.02) & (values < 0.995)


def _matching_share(given: Vector, rebuilt: Vector) -> float:
    """The share of cells that agree to the precision of the file, or 0 if chance could explain it."""
    decimals = next((d for d in (2, 3, 4) if np.allclose(given, given.round(d), rtol=0, atol=1e-7)), 5)
    tolerance = 0.6 * 10.0**-decimals
    agrees, telling = np.abs(given - rebuilt) <= tolerance, _is_telling(rebuilt)
    levels = len(np.unique(given[agrees & telling].round(decimals)))
    if levels >= 2 and agrees.all():
        return 1.0
    if levels < 5 or (agrees & telling).sum() < 20:
        return 0.0
    # An "integrated" matrix holds GIP only where another similarity is 0, so a part can be enough.
    share = float(agrees[telling].mean())
    by_chance = (np.abs(np.roll(given, len(given) // 3) - rebuilt) <= tolerance)[telling].mean()
    return share if share >= max(0.9 if decimals == 2 else 0.1, 2 * by_chance) else 0.0
