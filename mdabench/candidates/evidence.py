"""Lists of pairs from elsewhere, laid over a dataset."""

from collections.abc import Sequence
from pathlib import Path

from mdabench.core.arrays import Mask
from mdabench.core.dataset import Dataset, PairList
from mdabench.core.errors import InputError, plugin_code
from mdabench.data import counted, known_with_twins, match_pairs, read_pair_list


def match_evidence(dataset: Dataset, evidence: Sequence[str | Path]) -> tuple[dict[str, Mask], list[str]]:
    """Each source's cells, and a note of how well its names matched."""
    sources, notes = {}, list[str]()
    for source in dict.fromkeys(evidence):
        pair_list = _read_evidence(dataset, source)
        match = match_pairs(dataset, pair_list)
        if not match.cells.any():
            raise InputError(
                f"No pair of the evidence '{source}' names both a {' and a '.join(dataset.sides)} of "
                f"{dataset.name}, such as '{dataset.mirnas[0]}' and '{dataset.diseases[0]}'."
            )
        is_unique = sum(Path(other).name == Path(source).name for other in set(evidence)) == 1
        name = Path(source).name if is_unique else str(source)
        sources[name] = match.cells
        lacking = f"{counted(len(match.unmatched_mirnas), dataset.sides[0])}, "
        lacking += counted(len(match.unmatched_diseases), dataset.sides[1])
        notes += pair_list.notes
        notes.append(
            f"Evidence '{name}' lists {counted(len(set(pair_list.pairs)), 'pair')}, "
            f"{match.unmatched_pairs:,} with a name that the dataset lacks ({lacking}). "
            f"The rest mark {counted(int(match.cells.sum()), 'cell')}, "
            f"{(match.cells & known_with_twins(dataset)).sum():,} already known."
        )
    return sources, notes


def _read_evidence(dataset: Dataset, source: str | Path) -> PairList:
    named = dataset.evidence
    if isinstance(source, str) and source.lower() in named:
        with plugin_code(f"The evidence '{source}' failed: "):
            return named[source.lower()]()
    if not Path(source).exists():
        others = f", or one of: {', '.join(named)}" if named else ""
        raise InputError(f"No evidence '{source}' for {dataset.name}. Give a file of pairs{others}.")
    return read_pair_list(source)
