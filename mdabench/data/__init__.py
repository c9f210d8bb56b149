"""Reading tables and matrices, matching names, and downloads."""

from mdabench.data.associations import read_pair_list
from mdabench.data.download import RemoteFile, fetch
from mdabench.data.log import Log
from mdabench.data.matching import Match, find_name, known_with_twins, match_pairs
from mdabench.data.name_files import read_aliases
from mdabench.data.names import disease_key, mirna_key, synonym_key, twin_groups
from mdabench.data.options import FileOptions
from mdabench.data.own_data import read_dataset

__all__ = [
    "FileOptions",
    "Log",
    "Match",
    "RemoteFile",
    "disease_key",
    "fetch",
    "find_name",
    "known_with_twins",
    "match_pairs",
    "mirna_key",
    "read_aliases",
    "read_dataset",
    "read_pair_list",
    "synonym_key",
    "twin_groups",
]
