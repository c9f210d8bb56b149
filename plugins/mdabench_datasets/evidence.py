"""Public lists of pairs to check candidates against."""

import csv
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

from mdabench import DatasetLoader, PairList
from mdabench.data import fetch
from mdabench_datasets import sources


class RealDataset(DatasetLoader):
    """A dataset whose miRNAs and diseases go by the names that the public databases use."""

    def evidence(self) -> Mapping[str, Callable[[], PairList]]:
        return {}


def hmdd31_new_pairs() -> PairList:
    """The pairs that HMDD v3.1 added to v2.0, with the v3 names of each v2.0 disease."""
    pair_file, map_file = fetch(sources.HMDD31_NEW_PAIRS, sources.HMDD31_NAME_MAP)
    names = defaultdict(list)
    for old, _, new in read_rows(map_file)[1:]:
        names[old].append(new)
    return PairList("HMDD v3.1", [(row[0], row[1]) for row in read_rows(pair_file)[1:]], dict(names))


def read_rows(path: Path, delimiter: str = "\t") -> list[list[str]]:
    """The rows of a pinned file, whose format is known."""
    with path.open(encoding="ascii", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))
