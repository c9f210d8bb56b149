"""A user's own files as a dataset, with what MeSH and miRBase know of its names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from mdabench import Dataset, InputError, Side, SideInformation, matrix_name
from mdabench.data import (
    FileOptions,
    Thesaurus,
    Tree,
    Vocabulary,
    fetch,
    is_mirbase_name,
    leak_note,
    places,
    read_dataset,
    reworded,
    rule_of,
)
from mdabench_datasets import mesh, mirbase, sources
from mdabench_datasets.annotate import annotate
from mdabench_datasets.evidence import PublicEvidence
from mdabench_datasets.pinned import read_misim, read_names

_NUMBER = re.compile(r"(disease )?\d+")
_MISIM_FILES = (sources.HMDD1_MIRNAS, sources.HMDD1_MISIM)
_SUPPLIED_MIRNA, _SUPPLIED_DISEASE = (matrix_name("supplied", side) for side in ("mirna", "disease"))


@dataclass
class FileDataset(FileOptions, PublicEvidence):
    """Your own list of pairs or 0/1 matrix: give it with --data FILE."""

    name = "file"

    def load(self) -> Dataset:
        return self._load({})

    def _load(self, more_names: Mapping[Side, Sequence[str]]) -> Dataset:
        tree = mesh.read_mtrees(Path(self.mesh).expanduser()) if self.mesh else None
        dataset = read_dataset(self, partial(self._vocabulary, tree), more_names)
        vocabulary = dataset.vocabulary
        assert isinstance(vocabulary, Vocabulary)
        known = annotate(dataset.mirnas, dataset.diseases, vocabulary, tree)
        if self.offline:
            lacking = dict.fromkeys(known.unavailable, "With --offline, MeSH and miRBase are not used.")
            known = replace(known, unavailable=lacking)
        known = replace(known, unavailable={**known.unavailable, **dataset.side_information.unavailable})
        own, (preset, notes) = dict(dataset.attributes), _default_similarity(dataset, known, self.offline)
        if self.mesh:  # the user's file, unlike the pinned tree
            placed = SideInformation(tree_numbers=known.tree_numbers, tree_terms=known.tree_terms)
            own |= placed.attributes(dataset.mirnas, dataset.diseases)
        if _SUPPLIED_DISEASE in own:
            # Every preset that asks for the semantic similarity then gets the user's.
            own[matrix_name("semantic", "disease")] = own[_SUPPLIED_DISEASE]
        if self.independent:  # the reports are independent already, and need nobody's word
            unverified = {name: given for name, given in own.items() if given.origin == "unverified"}
            own |= {name: replace(given, origin="declared") for name, given in unverified.items()}
        if _SUPPLIED_MIRNA in own and vocabulary.precursors and _follows_misim(dataset):
            own[_SUPPLIED_MIRNA] = replace(own[_SUPPLIED_MIRNA], origin="suspected")
            notes.append(
                leak_note(_SUPPLIED_MIRNA, "follows MISIM 2010, which was computed from HMDD's pairs")
            )
        return replace(
            dataset,
            side_information=known.as_independent(),
            attributes=own,
            notes=(*dataset.notes, *(reworded(note, dataset.sides) for note in notes)),
            default_similarity=preset,
            with_names=self._load,
        )

    def _vocabulary(self, tree: Tree | None, names: Mapping[Side, Sequence[str]]) -> Vocabulary:
        """A source is fetched only if it could know the names. Without it, the method would change."""
        has_diseases = not self.sides or "disease" in self.sides.partition(",")[2].lower()
        wants_mesh = has_diseases and not self.offline and not all(map(_NUMBER.fullmatch, names["disease"]))
        wants_mirbase = not self.offline and any(map(is_mirbase_name, names["mirna"]))
        files = [*mesh.FILES] * wants_mesh + [*mirbase.FILES] * wants_mirbase
        try:
            fetch(*files, *[*_MISIM_FILES] * (wants_mirbase and bool(self.mirna_similarity)))
        except InputError as error:
            raise InputError(f"{error}\nTo do without MeSH and miRBase, add --offline.") from error
        headings = mesh.headings() if wants_mesh else {}
        return Vocabulary(
            mesh.with_own_headings(headings, tree) if tree else headings,
            mirbase.precursors() if wants_mirbase else {},
            thesaurus=mesh.thesaurus(tree) if wants_mesh or tree else Thesaurus(),
        )


def _follows_misim(dataset: Dataset) -> bool:
    """By name, so that a part of MISIM, or a blend with it, is found too."""
    name_file, misim_file = fetch(*_MISIM_FILES)
    rows, rule = places(dataset, "mirna"), rule_of(dataset)
    keys = [rule.key(name, "mirna") for name in read_names(name_file)]
    theirs = [row for row, key in enumerate(keys) if key in rows]
    ours = [rows[keys[row]][0] for row in theirs]
    upper = np.triu_indices(len(ours), 1)
    given = dataset.attributes[_SUPPLIED_MIRNA].values[np.ix_(ours, ours)][upper]
    misim = read_misim(misim_file)[np.ix_(theirs, theirs)][upper]
    # A 0 is a name that the file lacks, or a gap that another similarity fills.
    both = (given > 0) & (misim > 0)
    if both.sum() < 45 or not np.ptp(given[both]):
        return False
    return bool(np.corrcoef(given[both], misim[both])[0, 1] > 0.7)


def _default_similarity(
    dataset: Dataset, known: SideInformation, offline: bool
) -> tuple[str | None, list[str]]:
    """The preset that makes the most of the user's matrices, and never rests on an empty similarity."""
    preset = "supplied" if _SUPPLIED_MIRNA in dataset.attributes else None
    if _SUPPLIED_DISEASE in dataset.attributes:
        return preset, ["The semantic similarity is the supplied disease matrix."]
    covered = [name in known.tree_numbers for name in dataset.diseases]
    share = dataset.associations[:, covered].sum() / dataset.pairs
    coverage = (
        f"MeSH covers {sum(covered):,} of {len(covered):,} diseases, which have {share:.0%} of the pairs"
    )
    if share >= 0.5 and "tree_numbers" not in known.unavailable:
        return preset, [] if all(covered) else [f"{coverage}; the rest are similar to no other."]
    preset, reason = "supplied_gip" if preset else "gip", "MeSH is not used" if offline else coverage
    return preset, [f"{reason}. The default is therefore similarity={preset}."]
