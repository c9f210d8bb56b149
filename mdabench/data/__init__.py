"""Matching names, downloads, and the way to the plugin that reads users' files."""

from mdabench.core.arrays import NOUNS
from mdabench.core.dataset import MAX_CELLS, check_size
from mdabench.core.naming import Numbering
from mdabench.data.derived import derived_table, source_fingerprint
from mdabench.data.download import RemoteFile, fetch
from mdabench.data.leaks import leak_note
from mdabench.data.lookup import find_name
from mdabench.data.matching import (
    Match,
    is_main,
    known_with_twins,
    match_pairs,
    places,
    twin_groups,
)
from mdabench.data.names import disease_key, is_mirbase_name, mirna_key, positions, precursor, tidy
from mdabench.data.overlap import signature
from mdabench.data.padding import padded
from mdabench.data.reading import FileOptions, VocabularySource, read_dataset, read_pair_list
from mdabench.data.thesaurus import Thesaurus, Tree
from mdabench.data.vocabulary import Vocabulary, rule_of, term_keys, unambiguous
from mdabench.data.words import counted, quoted, reworded

__all__ = [
    "MAX_CELLS",
    "NOUNS",
    "FileOptions",
    "Match",
    "Numbering",
    "RemoteFile",
    "Thesaurus",
    "Tree",
    "Vocabulary",
    "VocabularySource",
    "check_size",
    "counted",
    "derived_table",
    "disease_key",
    "fetch",
    "find_name",
    "is_main",
    "is_mirbase_name",
    "known_with_twins",
    "leak_note",
    "match_pairs",
    "mirna_key",
    "padded",
    "places",
    "positions",
    "precursor",
    "quoted",
    "read_dataset",
    "read_pair_list",
    "reworded",
    "rule_of",
    "signature",
    "source_fingerprint",
    "term_keys",
    "tidy",
    "twin_groups",
    "unambiguous",
]
