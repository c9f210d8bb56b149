"""How to read a user's files. The readers themselves are a plugin."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from mdabench.core.arrays import Side
from mdabench.core.dataset import Dataset, PairList
from mdabench.core.parameters import Option, parameter
from mdabench.core.registry import load_registry
from mdabench.data.vocabulary import Vocabulary

ORIENTATIONS = ("mirna-disease", "disease-mirna")

VocabularySource: TypeAlias = Callable[[Mapping[Side, Sequence[str]]], Vocabulary]
"""Gives the vocabulary for a file's names, by side. Names that none could know need no download."""


@dataclass
class FileOptions(Option):
    """Each field is a key of a dataset YAML and a flag. The file itself answers for most of them."""

    path: str | None = parameter(None, "a list of pairs or a 0/1 matrix")
    sheet: str | None = parameter(None, "the sheet of a workbook")
    variable: str | None = parameter(None, "the variable of a .mat or .npz file")
    layout: str | None = parameter(None, "what the file holds", choices=("pairs", "matrix"))
    header: str | None = parameter(None, "whether a list starts with a header", choices=("present", "absent"))
    mirna_column: str | None = parameter(None, "a list's miRNA column: its header, or its number from 1")
    disease_column: str | None = parameter(None, "a list's disease column")
    label_column: str | None = parameter(None, "a list's column of labels or scores, or none")
    date_column: str | None = parameter(None, "a list's column of PubMed ids or years, or none")
    index_base: int | None = parameter(None, "the first number of a numbered list", choices=(0, 1))
    orientation: str | None = parameter(None, "the rows, then the columns, of a matrix", choices=ORIENTATIONS)
    positive: str | None = parameter(
        None, "which values count as associations", choices=("nonzero", "above-zero", "one")
    )
    mirna_names: str | None = parameter(None, "a file of miRNA names, for a numbered list or a bare matrix")
    disease_names: str | None = parameter(None, "a file of disease names")
    mirna_similarity: str | None = parameter(None, "a similarity matrix; FILE#NAME picks a sheet or variable")
    disease_similarity: str | None = parameter(None, "a similarity matrix")
    mirna_similarity_names: str | None = parameter(None, "the names of a bare similarity, if it has its own")
    disease_similarity_names: str | None = parameter(None, "the same for the disease similarity")
    nan_as_zero: bool = parameter(False, "read a similarity's missing values as 0")
    symmetrize: bool = parameter(False, "average an asymmetric similarity with its transpose")
    aliases: str | None = parameter(None, "a file of two columns: a name in your data, and the name to use")
    mesh: str | None = parameter(None, "a MeSH mtrees file, in place of the pinned table")
    sides: str | None = parameter(None, "what the report calls a row and a column, as in drug,target")
    keep_names: bool = parameter(False, "merge no spellings, synonyms, arms or loci")
    offline: bool = parameter(False, "do without MeSH and miRBase, so that nothing is downloaded")

    def column(self, side: Side) -> str | None:
        return self.mirna_column if side == "mirna" else self.disease_column

    def names_file(self, side: Side) -> str | None:
        return self.mirna_names if side == "mirna" else self.disease_names

    def similarity_file(self, side: Side) -> str | None:
        return self.mirna_similarity if side == "mirna" else self.disease_similarity

    def similarity_names_file(self, side: Side) -> str | None:
        return self.mirna_similarity_names if side == "mirna" else self.disease_similarity_names


def read_dataset(
    options: FileOptions,
    vocabulary: VocabularySource = lambda _: Vocabulary(),
    more_names: Mapping[Side, Sequence[str]] | None = None,
) -> Dataset:
    """The pairs under merged names. A similarity file is the ready-made matrix "supplied".

    `more_names` join the dataset with no pairs.
    """
    dataset: Dataset = load_registry().ask(
        "mdabench_read_dataset", options=options, vocabulary=vocabulary, more_names=more_names or {}
    )
    return dataset


def read_pair_list(path: str | Path, name: str | None = None, **options: Any) -> PairList:
    """The pairs of any list or matrix with names, as it spells them. `options` are FileOptions fields."""
    pairs: PairList = load_registry().ask("mdabench_read_pairs", options=FileOptions(str(path), **options))
    return replace(pairs, name=name or pairs.name)
