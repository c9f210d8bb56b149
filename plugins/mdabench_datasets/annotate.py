"""What MeSH and miRBase know of a dataset's names: which mean the same, the tree, families and hairpins."""

from collections import Counter
from collections.abc import Collection, Sequence

from mdabench import Dataset, DatasetLoader, Matrix, SideInformation
from mdabench.data import Tree, Vocabulary, fetch, tidy
from mdabench_datasets import mesh, mirbase
from mdabench_datasets.biology import biology
from mdabench_datasets.evidence import hmdd_papers
from mdabench_datasets.pinned import named_pairs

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


def under_standard_names(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each miRNA as its precursor, and each disease as its MeSH heading where it has one."""
    vocabulary = public_vocabulary()
    mirnas = {name: vocabulary.key(name, "mirna") for name in {mirna for mirna, _ in pairs}}
    diseases = {name: vocabulary.heading(name) or tidy(name) for name in {disease for _, disease in pairs}}
    return [(mirnas[mirna], diseases[disease]) for mirna, disease in pairs]


def annotated(loader: DatasetLoader, pairs: list[tuple[str, str]], *notes: str) -> Dataset:
    associations, mirnas, diseases = named_pairs(pairs)
    known = annotate(mirnas, diseases, public_vocabulary())
    outside = (
        f"{len(diseases) - len(known.tree_numbers)} of the {len(diseases)} diseases have no place in the "
        "MeSH tree, and so no semantic similarity to any other."
    )
    return public_dataset(loader, associations, mirnas, diseases, known, [*notes, outside])
