"""Reading tables and matrices, matching names, and downloads."""

from typing import Any

from mdabench.data.matching import Match, find_name, known_with_twins, match_pairs
from mdabench.data.names import disease_key, mirna_key, synonym_key, twin_groups

__all__ = [
    "Match",
    "disease_key",
    "find_name",
    "known_with_twins",
    "match_pairs",
    "mirna_key",
    "synonym_key",
    "twin_groups",
]


def __getattr__(name: str) -> Any:
    if name not in ("fetch", "RemoteFile"):
        raise AttributeError(name)
    import mdabench.data.download as download

    return getattr(download, name)
