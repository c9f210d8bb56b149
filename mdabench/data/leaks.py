"""Recognising a similarity that was computed from all the pairs, test pairs included."""

from collections.abc import Iterator

import numpy as np

from mdabench.algebra import divide
from mdabench.core.arrays import Indices, Mask, Matrix, Side, Vector
from mdabench.core.errors import InputError
from mdabench.data.log import NOUNS, Log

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
    same = np.triu((_distances(rows) == 0) & rows.any(axis=1), 1)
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


def _distances(rows: Matrix) -> Matrix:
    degrees = rows.sum(axis=1)
    squared: Matrix = degrees[:, None] + degrees - 2 * rows @ rows.T
    return squared


def _from_pairs(
    profiles: Matrix, chosen: Indices, given: Vector, other: Matrix | None
) -> Iterator[tuple[str, Matrix]]:
    """The usual similarities of the chosen rows. The harness holds no plugin, so the formulas stand here."""
    rows = profiles[chosen]
    degrees, distances, shared = rows.sum(axis=1), _distances(rows), rows @ rows.T
    yield "GIP", np.exp(-distances * len(profiles) / profiles.sum())
    apart = distances[np.triu_indices(len(rows), 1)]
    usable = (apart > 0) & _is_telling(given)
    if usable.any():
        yield "GIP", np.exp(distances * np.median(np.log(given[usable]) / apart[usable]))  # Any bandwidth.
    if other is not None:
        best = np.array([other[row > 0].max(axis=0, initial=0) for row in rows])
        matches = rows @ best.T
        yield "functional", divide(matches + matches.T, degrees[:, None] + degrees)
    yield "cosine", divide(shared, np.sqrt(degrees[:, None] * degrees))
    yield "Jaccard", divide(shared, shared + distances)
    yield "Hamming", 1 - distances / rows.shape[1]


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
