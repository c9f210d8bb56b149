"""The similarities that features are built on, each as weights of one entity's neighbours.

An entity is a miRNA or a disease; its partners are on the other side.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from mdabench import Matrix, MissingInformation, Side, Training, matrix_name
from mdabench.algebra import divide

Neighbours: TypeAlias = Mapping[str, Matrix]
"""A similarity's name -> its `as_neighbours`."""

# Those that need no pairs, and so also reach an entity that has none.
_FIXED = {
    "mirna": ("family", "cluster", "supplied"),
    "disease": ("semantic", "disease_function", "supplied"),
}
_WORD = 5


def as_neighbours(similarity: Matrix) -> Matrix:
    """Column i weighs the other entities as neighbours of entity i. The mean column sums to 1.

    All but the closest neighbours are faded out, and the similarity's scale is lost.
    """
    excess = np.maximum(similarity, 0, dtype=np.float32)
    np.fill_diagonal(excess, 0)
    # Unrelated hairpins are half identical, so only what exceeds the median counts.
    excess = np.maximum(excess - np.median(excess), 0)
    excess = divide(excess, excess.max())
    weights = excess * excess * excess
    return divide(weights, weights.sum() / len(weights))


def fixed_neighbours(train: Training, side: Side) -> Neighbours:
    """From whichever side information the dataset has."""
    names = [name for name in _FIXED[side] if train.has_similarity(name, side)]
    # Only a ready-made matrix: aligning every two sequences takes longer than the whole fit.
    if side == "mirna" and train.has_attribute(matrix_name("sequence", side)):
        names.append("sequence")
    found = {name: train.derived(as_neighbours, side, name=name) for name in names}
    if side == "mirna" and train.has_attribute("sequences"):
        sequences = [sequence or "" for sequence in train.attribute("sequences")]
        if any(len(sequence) >= _WORD for sequence in sequences):
            found["words"] = as_neighbours(shared_words(sequences))
    return found


def with_preset(fixed: Neighbours, train: Training, side: Side) -> Neighbours:
    """With the preset's similarity for that side, unless it is one of them or the dataset cannot give it."""
    if train.preset_name(side) in fixed:
        return fixed
    with suppress(MissingInformation):
        return {**fixed, "preset": train.derived(as_neighbours, side)}
    train.warn(f"ran without the preset's {side} similarity")
    return fixed


def shared_words(sequences: Sequence[str]) -> Matrix:
    """The cosine between sequences' TF-IDF weighted counts of five-letter words."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    counter = TfidfVectorizer(analyzer="char", ngram_range=(_WORD, _WORD), dtype=np.float32)
    words = counter.fit_transform([sequence.upper().replace("T", "U") for sequence in sequences]).toarray()
    cosine: Matrix = words @ words.T
    return cosine
