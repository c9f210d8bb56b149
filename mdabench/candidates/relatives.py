"""The subtypes and parents of each of a dataset's diseases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from mdabench.core.dataset import Dataset
from mdabench.data import is_main
from mdabench.data.thesaurus import numbers_above
from mdabench.data.vocabulary import vocabulary_of


class Relatives:
    """By column. A parent is any disease above in the tree, and a subtype any below. The nearest is first."""

    def __init__(self, dataset: Dataset) -> None:
        numbers, stands_for_twins = _tree_numbers(dataset), is_main(dataset, "disease")
        columns_at = defaultdict(list)
        for column, own in enumerate(numbers):
            for number in own if stands_for_twins[column] else ():
                columns_at[number].append(column)
        self._parents: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._subtypes: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for number, columns in columns_at.items():
            for steps, above in enumerate(numbers_above(number)):
                for subtype, parent in product(columns, columns_at.get(above, ())):
                    self._parents[subtype].append((steps, parent))
                    self._subtypes[parent].append((steps, subtype))

    def parents(self, column: int) -> list[int]:
        return _nearest_first(self._parents[column])

    def subtypes(self, column: int) -> list[int]:
        return _nearest_first(self._subtypes[column])


def _nearest_first(relatives: Iterable[tuple[int, int]]) -> list[int]:
    return list(dict.fromkeys(column for _, column in sorted(relatives)))


def _tree_numbers(dataset: Dataset) -> list[Sequence[str]]:
    """The dataset's own, or else the thesaurus's. Those never reach a predictor, so they move no score."""
    if attribute := dataset.all_attributes.get("tree_numbers"):
        return [numbers or () for numbers in attribute.read()]
    vocabulary = vocabulary_of(dataset)
    placed, _ = vocabulary.place(dataset.diseases, vocabulary.thesaurus.tree)
    return [placed.get(name, ()) for name in dataset.diseases]
