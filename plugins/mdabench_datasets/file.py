"""A user's own files as a dataset, with what MeSH and miRBase know of its names."""

from dataclasses import dataclass, replace

from mdabench import Dataset, SideInformation, matrix_name
from mdabench.data import FileOptions, read_dataset, reworded
from mdabench_datasets.annotate import annotate
from mdabench_datasets.evidence import PublicEvidence


@dataclass
class FileDataset(FileOptions, PublicEvidence):
    """Your own list of pairs or 0/1 matrix: give it with --data FILE."""

    name = "file"

    def load(self) -> Dataset:
        dataset = read_dataset(self)
        known = annotate(dataset.mirnas, dataset.diseases, self.mesh)
        own = dict(dataset.attributes)
        if self.mesh:  # the user's file, unlike the pinned table
            tree = SideInformation(tree_numbers=known.tree_numbers, tree_terms=known.tree_terms)
            own |= tree.attributes(dataset.mirnas, dataset.diseases)
        if supplied := own.get(matrix_name("supplied", "disease")):
            # Every preset that asks for the semantic similarity then gets the user's.
            own[matrix_name("semantic", "disease")] = supplied
        if self.independent:
            own |= {
                name: replace(given, origin="declared")
                for name, given in own.items()
                if given.origin == "unverified"
            }
        preset, notes = _default_similarity(dataset, known)
        return replace(
            dataset,
            side_information=known.as_independent(),
            attributes=own,
            notes=(*dataset.notes, *(reworded(note, dataset.sides) for note in notes)),
            default_similarity=preset,
        )


def _default_similarity(dataset: Dataset, known: SideInformation) -> tuple[str | None, list[str]]:
    """The preset that makes the most of the user's matrices, and never rests on an empty similarity."""
    preset = "supplied" if matrix_name("supplied", "mirna") in dataset.attributes else None
    if matrix_name("supplied", "disease") in dataset.attributes:
        return preset, ["The semantic similarity is the supplied disease matrix."]
    covered = [name in known.tree_numbers for name in dataset.diseases]
    share = dataset.associations[:, covered].sum() / dataset.pairs
    coverage = (
        f"MeSH covers {sum(covered):,} of {len(covered):,} diseases, which have {share:.0%} of the pairs"
    )
    if share >= 0.5 and "tree_numbers" not in known.unavailable:
        return preset, [] if all(covered) else [f"{coverage}; the rest are similar to no other."]
    reason = known.unavailable.get("tree_numbers", "")
    if not reason or reason.startswith("MeSH covers"):
        reason = coverage
    preset = "supplied_gip" if preset else "gip"
    return preset, [f"{reason.splitlines()[0].rstrip('.')}. The default is therefore similarity={preset}."]
