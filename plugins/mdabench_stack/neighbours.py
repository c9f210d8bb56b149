"""The similarities that features are built on, each as weights of one entity's neighbours.

An entity is a miRNA or a disease; its partners are on the other side.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdabench import Matrix, MissingInformation, Side, Training, matrix_name
from mdabench.algebra import divide

# Those that need no pairs, and so also reach an entity that has none.
_FIXED = {"mirna": ("family", "supplied"), "disease": ("semantic", "disease_function", "supplied")}
_WORD = 5


class Neighbours(NamedTuple):
    """Column i weighs the other entities as neighbours of entity i."""

    similarity: Matrix
    """From 0 to 1, with a zero diagonal."""
    close: Matrix
    """The same with all but the closest neighbours faded out. The mean column sums to 1."""


def as_neighbours(similarity: Matrix) -> Neighbours:
    """Put a similarity of any scale into one form."""
    similarity = np.maximum(similarity, 0, dtype=np.float32)
    np.fill_diagonal(similarity, 0)
    similarity = divide(similarity, similarity.max())
    # Unrelated hairpins are half identical, so only what exceeds the median counts.
    excess = np.maximum(similarity - np.median(similarity), 0)
    close = excess * excess * excess
    return Neighbours(similarity, divide(close, close.sum() / len(close)))


def fixed_neighbours(train: Training, side: Side) -> dict[str, Neighbours]:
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


def preset_neighbours(train: Training, side: Side) -> dict[str, Neighbours]:
    """From the preset's similarity for that side, if the dataset can give it."""
    with suppress(MissingInformation):
        return {"preset": train.derived(as_neighbours, side)}
    train.warn(f"ran without the preset's {side} similarity")
    return {}


def shared_words(sequences: Sequence[str]) -> Matrix:
    """The cosine between sequences' TF-IDF weighted counts of five-letter words."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    counter = TfidfVectorizer(analyzer="char", ngram_range=(_WORD, _WORD))
    words = counter.fit_transform([sequence.upper().replace("T", "U") for sequence in sequences])
    cosine: Matrix = (words @ words.T).toarray()
    return cosine
