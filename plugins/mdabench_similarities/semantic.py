"""Disease semantic similarity: how much of their MeSH ancestry two diseases share.

With T(d) the disease d and all its ancestors, and w_d(t) the weight of term t for d,

    SS[a, b] = sum of (w_a(t) + w_b(t)) over T(a) & T(b) / (sum of w_a + sum of w_b)

The two models differ in the weights.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Indices, InputError, Matrix, Side, Similarity, Training, Vector, matrix_name, parameter
from mdabench.algebra import divide
from mdabench_similarities.stored import WANG_2010, missing, needed


class _FromTree(Similarity):
    """The dataset's matrix of the same name if it has one, and otherwise computed from the tree."""

    uses_associations = False
    sides = ("disease",)

    def weights(self, terms: Indices, steps: Indices, diseases: int) -> Vector:
        """w_d(t) for each term t of each T(d), `steps` levels above its disease."""
        raise NotImplementedError

    def compute(self, train: Training, side: Side) -> Matrix:
        if train.has_attribute(distributed := matrix_name(self.name, side)):
            if changed := list(self.changed_parameters()):
                raise InputError(
                    f"{self.name}.{changed[0]} has no effect: this dataset brings the finished matrix."
                )
            return np.asarray(train.attribute(distributed))
        size, what = len(train.diseases), "the diseases' MeSH tree numbers"
        rows, terms, steps = _ancestries(train, needed(train, "tree_numbers", self.name, what))
        if len(set(rows)) < min(2, size):
            raise missing(self.name, what, "Fewer than two diseases have any.")
        weighted, present = (
            scipy.sparse.csr_array((values, (rows, terms)), shape=(size, terms.max() + 1))
            for values in (self.weights(terms, steps, size), np.ones(len(rows)))
        )
        shared = (weighted @ present.T).toarray()
        totals = shared.diagonal()
        result = divide(shared + shared.T, totals[:, None] + totals)
        np.fill_diagonal(result, 1)
        return result


@dataclass
class Semantic(_FromTree):
    """Semantic model 1: an ancestor counts less with every level above the disease."""

    decay: float = parameter(0.5, "the weight kept per level", above=0, at_most=1)

    citation = WANG_2010
    cold_start_from = (matrix_name("semantic", "disease"), "tree_numbers")

    def weights(self, terms: Indices, steps: Indices, diseases: int) -> Vector:
        return np.power(self.decay, steps, dtype=float)


@dataclass
class Semantic2(_FromTree):
    """Semantic model 2: an ancestor counts less the more of the dataset's diseases share it."""

    citation = "Xuan et al., PLoS ONE 2013;8:e70204"

    def weights(self, terms: Indices, steps: Indices, diseases: int) -> Vector:
        rarity: Vector = np.log(diseases / np.bincount(terms)[terms])
        return rarity


@dataclass
class SemanticMean(Similarity):
    """The mean of semantic models 1 and 2."""

    citation = "Chen et al., Bioinformatics 2018;34:4256, doi:10.1093/bioinformatics/bty503"
    uses_associations = False
    sides = ("disease",)

    def compute(self, train: Training, side: Side) -> Matrix:
        first = train.similarity("semantic", side)
        if not train.has_similarity("semantic2", side):  # the dataset brings model 1, but no tree
            train.warn("no semantic model 2")
            return first
        return (first + train.similarity("semantic2", side)) / 2


def _ancestries(
    train: Training, tree_numbers: Sequence[Sequence[str] | None]
) -> tuple[Indices, Indices, Indices]:
    """(disease, term, steps) for each term of each T(d), with the terms numbered."""
    places = {name: numbers or () for name, numbers in zip(train.diseases, tree_numbers, strict=True)}
    # A disease's own numbers are one term even where the data names no terms.
    term_of = {number: name for name, numbers in places.items() for number in numbers}
    term_of.update(train.side_information.tree_terms)
    numbering: dict[str, int] = {}
    entries = [
        (row, numbering.setdefault(term, len(numbering)), steps)
        for row, disease in enumerate(train.diseases)
        for term, steps in _steps_up(places[disease], term_of).items()
    ]
    rows, terms, steps = np.array(entries, dtype=np.intp).reshape(-1, 3).T
    return rows, terms, steps


def _steps_up(numbers: Sequence[str], term_of: Mapping[str, str]) -> dict[str, int]:
    """A disease and its ancestors, each with the length of the shortest way up to it."""
    parents = defaultdict(set)
    for number in numbers:
        while parent := number.rpartition(".")[0]:
            parents[term_of.get(number, number)].add(term_of.get(parent, parent))
            number = parent
    steps: dict[str, int] = {}
    level, height = {term_of[number] for number in numbers}, 0
    while level:
        steps.update(dict.fromkeys(sorted(level), height))
        level = {parent for term in level for parent in parents[term]} - steps.keys()
        height += 1
    return steps
