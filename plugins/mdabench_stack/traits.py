"""What is known of a name apart from any pair, as numbers. Each is empty if the data lack it."""

import numpy as np

from mdabench import Side, Training, Vector


def conservation(train: Training, side: Side) -> dict[str, Vector]:
    """A 0/1 feature for each class of conservation."""
    if side != "mirna" or not train.has_attribute("conservation"):
        return {}
    classes = np.reshape(train.attribute("conservation"), (len(train.mirnas), -1))
    return {f"conservation_{number}": column for number, column in enumerate(classes.T)}


def place_in_tree(train: Training, side: Side) -> dict[str, Vector]:
    """In how many places of the tree a disease stands, and how deep the highest one is."""
    if side != "disease" or not train.has_attribute("tree_numbers"):
        return {}
    places = [numbers or () for numbers in train.attribute("tree_numbers")]
    return {
        "places": np.log1p([len(numbers) for numbers in places]),
        "depth": np.array([min((own.count(".") for own in numbers), default=0) for numbers in places], float),
    }


def from_scope_notes(train: Training, side: Side) -> dict[str, Vector]:
    """How many notes hold every word of a disease's name, and how like all the notes its own is.

    Common diseases serve to explain the rare ones, and are themselves explained in common words.
    """
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    if side != "disease" or not train.has_attribute("scope_notes"):
        return {}
    words = HashingVectorizer(binary=True, norm=None, alternate_sign=False, stop_words="english").transform
    names, notes = words(train.diseases), words([note or "" for note in train.attribute("scope_notes")])
    shared = (names @ notes.T).tocoo()
    is_whole = shared.data == np.diff(names.indptr)[shared.row]
    weighted = TfidfTransformer().fit_transform(notes)
    return {
        "mentions": np.log1p(np.bincount(shared.row[is_whole], minlength=len(train.diseases))),
        "typical_note": np.log1p(weighted @ np.ravel(weighted.sum(axis=0))),
    }
