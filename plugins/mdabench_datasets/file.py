"""A user's own files as a dataset, with what MeSH and miRBase know of its names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mdabench import Dataset, SideInformation
from mdabench.data import FileOptions, Log, read_dataset
from mdabench_datasets.annotate import annotate
from mdabench_datasets.evidence import PublicEvidence


@dataclass
class FileDataset(FileOptions, PublicEvidence):
    """Your own list of pairs or 0/1 matrix: give it with --data FILE."""

    name = "file"

    def load(self) -> Dataset:
        dataset = self._read[0]
        supplied = dataset.side_information
        disease_matrix = supplied.disease_matrices.get("supplied")
        known = replace(
            annotate(dataset.mirnas, dataset.diseases, self.mesh),
            mirna_matrices=supplied.mirna_matrices,
            # Every preset that asks for the semantic similarity then gets the user's.
            disease_matrices={}
            if disease_matrix is None
            else dict.fromkeys(["supplied", "semantic"], disease_matrix),
        )
        preset, notes = _default_similarity(dataset, known)
        return replace(
            dataset, side_information=known, notes=(*dataset.notes, *notes), default_similarity=preset
        )

    def describe(self) -> Mapping[str, Sequence[str]]:
        """For `mdabench data`: how the files were read, every merge, and every row left out."""
        return self._read[1].details

    @cached_property
    def _read(self) -> tuple[Dataset, Log]:
        log = Log()
        return read_dataset(self, log), log


def _default_similarity(dataset: Dataset, known: SideInformation) -> tuple[str | None, list[str]]:
    """The preset that makes the most of the user's matrices, and never rests on an empty similarity."""
    preset = "supplied" if known.mirna_matrices else None
    if known.disease_matrices:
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
