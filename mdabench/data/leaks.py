"""Telling a matrix that was computed from the pairs, and so holds the test pairs.

The test knows no formula. It asks how well the pairs predict the matrix: from two names' counts of pairs
and of shared pairs, a flexible regression predicts their similarity, in cells that it was not fitted to.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from mdabench.core.arrays import Matrix, Vector
from mdabench.core.attribute import Attribute, Deferred
from mdabench.core.dataset import Dataset

THRESHOLD = 0.45
"""Of the variance explained. Honest matrices explain less, because like names only tend to share pairs."""
_MOST_NAMES = 160
_FEWEST_NAMES = 15
_FEWEST_FOR_DETAIL = 30
_FOLDS = 5

# MISIM 2010 was computed from HMDD v1.0, so the pairs of a later release predict it poorly. It is known
# by these quantiles of its values, for all 271 miRNAs and for the 255 that HMDD v2.0 shares.
_LEVELS = np.linspace(0.05, 0.95, 13)
_MISIM_QUANTILES = (
    (0.029, 0.053, 0.085, 0.113, 0.145, 0.186, 0.23, 0.273, 0.318, 0.364, 0.417, 0.5, 0.656),
    (0.029, 0.054, 0.087, 0.116, 0.15, 0.193, 0.236, 0.279, 0.323, 0.368, 0.42, 0.5, 0.662),
)


def with_leaks_marked(dataset: Dataset) -> Dataset:
    """The dataset, with the origin "suspected" for each attribute that fails, whoever vouched for it."""
    marked, notes, tested = {}, [], dict[str, str | None]()
    for name, attribute in dataset.all_attributes.items():
        if attribute.origin in ("suspected", "from_pairs") or attribute.axis == "pair":
            continue
        if isinstance(attribute.values, tuple | Deferred):  # a test would load what no run may read
            continue
        if (key := attribute.fingerprint) not in tested:  # one matrix may have two names
            pairs = dataset.associations
            tested[key] = _reason(attribute, pairs if attribute.axis == "mirna" else pairs.T)
            notes += [leak_note(name, reason) for reason in [tested[key]] if reason]
        if tested[key]:
            marked[name] = replace(attribute, origin="suspected")
    if not marked:
        return dataset
    return replace(dataset, attributes={**dataset.attributes, **marked}, notes=(*dataset.notes, *notes))


def leak_note(name: str, reason: str) -> str:
    """The note that tells a reader why a matrix counts as a leak."""
    return (
        f"LEAK: {name} {reason}. It holds test pairs, so a run that reads it is leaky. "
        "Leave it out: similarity=leak_free and gip rebuild theirs from each fold's training pairs."
    )


def _reason(attribute: Attribute, profiles: Matrix) -> str | None:
    values = attribute.values
    if values.ndim != 2 or len(profiles) < _FEWEST_NAMES:
        return None
    is_square = values.shape[0] == values.shape[1]
    if is_square and isinstance(values, np.ndarray) and _is_misim(values):
        return "is MISIM 2010, which was computed from the pairs of HMDD"
    chosen = np.sort(np.random.default_rng(0).permutation(len(profiles))[:_MOST_NAMES])
    rows = values[chosen]
    rows = rows if isinstance(rows, np.ndarray) else rows.tocsr()
    block = _dense(rows[:, chosen]) if is_square else None
    # Rows of features, or of a similarity whose columns stand in another order, are compared by cosine.
    forms: list[Any] = [] if block is None else [(block + block.T) / 2]
    if block is None or not np.allclose(block, block.T, atol=0.1):
        forms.append(_cosine(rows))
    with threadpool_limits(1):  # on a busy machine, threads make these small products many times slower
        share = max(explained(np.nan_to_num(form, posinf=0, neginf=0), profiles[chosen]) for form in forms)
    if share < THRESHOLD:
        return None
    return f"looks computed from the pairs, which explain {share:.0%} of its variance"


def explained(similarity: Matrix, profiles: Matrix) -> float:
    """The share of a similarity's variance that the pairs explain, in the whole or in its detail.

    The detail is what the first fifth of its principal components leave. An honest part that hides a leak
    in a blend lies mostly in those.
    """
    size = len(similarity)
    upper = np.triu_indices(size, 1)
    matrices = np.stack([similarity, *_regressors(profiles)])
    whole = matrices[:, upper[0], upper[1]]
    share = _held_out_fit(whole[1:].T, whole[0])
    if size < _FEWEST_FOR_DETAIL:
        return share
    leading = np.linalg.eigh(similarity)[1][:, -(size // 5) :]
    matrices -= leading @ (leading.T @ matrices)
    matrices -= (matrices @ leading) @ leading.T
    detail = matrices[:, upper[0], upper[1]]
    # Every diagonal is large, and the projection spreads it over the other cells. That is no agreement.
    spread = (leading @ leading.T)[upper]
    detail -= np.outer(detail @ spread / max(spread @ spread, 1e-12), spread)
    if detail[0].var() <= 1e-9 * whole[0].var():
        return share
    return max(share, _held_out_fit(detail[1:].T, detail[0]))


def _regressors(profiles: Matrix) -> list[Matrix]:
    """What two names' pairs have in common, each cut off at several levels so as to fit any curve."""
    degrees, shared = profiles.sum(axis=1), profiles @ profiles.T
    fewer, more = np.minimum.outer(degrees, degrees), np.maximum.outer(degrees, degrees)
    ratios = shared / np.sqrt(np.maximum(fewer * more, 1)), shared / np.maximum(fewer, 1)
    upper = np.triu_indices(len(shared), 1)
    return [np.ones_like(shared)] + [
        np.minimum(measure, level)
        for measure in (fewer, more, shared, fewer + more - 2 * shared, *ratios)
        for level in np.unique(np.quantile(measure[upper], [0.1, 0.3, 0.6, 0.9, 1]))
    ]


def _held_out_fit(regressors: Matrix, target: Vector) -> float:
    """R squared of least squares, cross-validated."""
    if target.std() <= 1e-9 * np.abs(target).max():
        return 0.0
    folds = np.random.default_rng(0).permutation(len(target)) % _FOLDS
    gram, moments, error = regressors.T @ regressors, regressors.T @ target, 0.0
    for fold in range(_FOLDS):
        x, y = regressors[folds == fold], target[folds == fold]
        weights = np.linalg.lstsq(gram - x.T @ x, moments - x.T @ y, rcond=1e-10)[0]
        error += float(np.sum((x @ weights - y) ** 2))
    return 1 - error / float(target.var() * len(target))


def _is_misim(matrix: Matrix) -> bool:
    """In any order of the names, padded with zeros, or rounded to two decimals."""
    cells = matrix[np.triu(matrix > 0.02, 1)]
    if len(cells) < 10_000:
        return False
    quantiles = np.quantile(cells, _LEVELS)
    return any(np.allclose(quantiles, known, rtol=0, atol=0.007) for known in _MISIM_QUANTILES)


def _cosine(rows: Any) -> Matrix:
    products = _dense(rows @ rows.T)
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    return np.asarray(products / lengths / lengths[:, None])


def _dense(values: Any) -> Matrix:
    return np.asarray(values if isinstance(values, np.ndarray) else values.toarray())
