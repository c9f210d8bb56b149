"""Matching names, downloads, and the way to the plugin that reads users' files."""

from mdabench.core.arrays import NOUNS
from mdabench.core.dataset import MAX_CELLS, check_size
from mdabench.data.download import RemoteFile, fetch
from mdabench.data.matching import Match, find_name, known_with_twins, match_pairs
from mdabench.data.names import (
    disease_key,
    mirna_key,
    name_key,
    positions,
    precursor,
    synonym_key,
    tidy,
    twin_groups,
)
from mdabench.data.overlap import signature
from mdabench.data.reading import FileOptions, read_dataset, read_pair_list
from mdabench.data.words import counted, quoted, reworded

__all__ = [
    "MAX_CELLS",
    "NOUNS",
    "FileOptions",
    "Match",
    "RemoteFile",
    "check_size",
    "counted",
    "disease_key",
    "fetch",
    "find_name",
    "known_with_twins",
    "match_pairs",
    "mirna_key",
    "name_key",
    "positions",
    "precursor",
    "quoted",
    "read_dataset",
    "read_pair_list",
    "reworded",
    "signature",
    "synonym_key",
    "tidy",
    "twin_groups",
]
