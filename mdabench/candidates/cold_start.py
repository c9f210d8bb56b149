"""A dataset with one more disease, which has no pairs and is known only by its place in the tree."""

from dataclasses import replace
from functools import partial

from mdabench.core.dataset import Dataset
from mdabench.core.side_information import SideInformation
from mdabench.core.spec import RunSpec
from mdabench.data import padded
from mdabench.data.vocabulary import vocabulary_of


def with_disease(spec: RunSpec, heading: str) -> tuple[Dataset, list[str]]:
    """The wider dataset, with the new disease last, and notes on how it differs."""
    dataset = spec.dataset
    add_names = dataset.with_names or partial(padded, dataset)
    wider = add_names({"disease": [heading]})
    wider = replace(wider, evidence=dataset.evidence, papers=dataset.papers, vocabulary=dataset.vocabulary)
    if (numbers := wider.all_attributes.get("tree_numbers")) and numbers.read()[-1]:
        return wider, []

    vocabulary = vocabulary_of(dataset)
    tree_numbers, tree_terms = vocabulary.place(wider.diseases, vocabulary.thesaurus.tree)
    placed = SideInformation(tree_numbers=tree_numbers, tree_terms=tree_terms).as_independent()
    # A finished matrix has no row for it. Without that matrix, the similarity is computed from the tree.
    sources = spec.preset.similarities[spec.preset.disease].cold_start_from
    finished = [name for name in sources if name in wider.attributes and name != "tree_numbers"]
    dropped = finished if "tree_numbers" in sources else []
    kept = {name: own for name, own in wider.attributes.items() if name not in dropped}
    notes = [
        f"The dataset's {name} lacks {heading}, so this list takes it from the MeSH tree." for name in dropped
    ]
    return replace(wider, attributes=kept | placed.attributes(wider.mirnas, wider.diseases)), notes
