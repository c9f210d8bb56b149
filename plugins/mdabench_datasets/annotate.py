"""What MeSH and miRBase know of a dataset's names: which mean the same, the tree, families and hairpins."""

from collections import Counter
from collections.abc import Collection, Sequence

from mdabench import Dataset, DatasetLoader, Matrix, SideInformation
from mdabench.data import Tree, Vocabulary, fetch
from mdabench_datasets import mesh, mirbase
from mdabench_datasets.biology import biology
from mdabench_datasets.evidence import hmdd_papers

ANNOTATION_FILES = (*mesh.FILES, *mirbase.FILES)


def public_vocabulary() -> Vocabulary:
    fetch(*ANNOTATION_FILES)  # one error for all that are missing
    return Vocabulary(mesh.headings(), mirbase.precursors(), thesaurus=mesh.thesaurus())


def public_dataset(
    loader: DatasetLoader,
    associations: Matrix,
    mirnas: Sequence[str],
    diseases: Sequence[str],
    known: SideInformation,
    notes: Sequence[str] = (),
) -> Dataset:
    return Dataset(
        associations,
        mirnas,
        diseases,
        known.as_independent(),
        loader.name,
        loader.citation,
        notes=notes,
        attributes=biology(mirnas, diseases),
        papers=hmdd_papers,
        vocabulary=public_vocabulary(),
    )


def with_headings(ids: Collection[str], vocabulary: Vocabulary) -> dict[str, str]:
    """Id -> its heading. Ids that share one keep the id beside it, as a benchmark keeps its columns."""
    headings = {own: vocabulary.heading(own) or own for own in ids}
    uses = Counter(headings.values())
    return {own: heading if uses[heading] == 1 else f"{heading} ({own})" for own, heading in headings.items()}


def annotate(
    mirnas: Sequence[str], diseases: Sequence[str], vocabulary: Vocabulary, tree: Tree | None = None
) -> SideInformation:
    """From the sources that the vocabulary was made of. `tree` stands in for the pinned one.

    A source that knows none of the names is explained in `unavailable`.
    """
    if tree is None:
        tree = mesh.pinned_tree() if vocabulary.headings else {}
    tree_numbers, tree_terms = vocabulary.place(diseases, tree)
    families, sequences = {}, {}
    if vocabulary.precursors:
        _, hairpin_file, family_file = fetch(*mirbase.FILES)
        families = mirbase.read_families(family_file, mirnas, vocabulary)
        sequences = mirbase.read_hairpins(hairpin_file, mirnas, vocabulary)
    unavailable = {
        field: f"{source} covers {covered} of the {len(names)} names (such as '{names[0]}')."
        for field, covered, source, names in [
            ("tree_numbers", len(tree_numbers), "MeSH", diseases),
            ("families", len(families), "miRBase", mirnas),
            ("sequences", len(sequences), "miRBase", mirnas),
        ]
        if covered < 2
    }
    return SideInformation(
        tree_numbers=tree_numbers,
        tree_terms=tree_terms,
        families=families,
        sequences=sequences,
        unavailable=unavailable,
    )
