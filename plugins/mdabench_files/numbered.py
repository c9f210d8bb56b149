"""Numbers in a list: ids, unless a name file, a bare similarity or --index-base makes them positions."""

from collections.abc import Mapping

import pandas as pd

from mdabench import Side
from mdabench.data import NOUNS, check_size, quoted
from mdabench_files import cues
from mdabench_files.columns import Columns
from mdabench_files.listing import Axis, numbered_names
from mdabench_files.name_files import NameList


def numbered_axes(
    columns: Columns, lists: Mapping[Side, NameList], sizes: Mapping[Side, int], base: int | None
) -> dict[Side, Axis]:
    """The sides that are numbered. `sizes` is how many names the other files have."""
    body, numbers = columns.body, {}
    for side, column in columns.of.items():
        cells = body.cells[column].drop_duplicates()
        if (is_whole := cells.map(cues.is_whole)).mean() > 0.5:
            if len(odd := cells[~is_whole]):
                raise body.error(f"{quoted(odd[:1])} is not a whole number, unlike the rest.", odd.index[0])
            numbers[side] = body.cells[column].map({cell: int(cues.number(cell) or 0) for cell in cells})
    if base is not None and not numbers:
        raise body.error("--index-base has no effect: the list has names, not numbers.")
    axes = {}
    for side, own in numbers.items():
        listed = lists.get(side)
        if listed and base is None and own.isin(listed.numbers).any():
            names, valid = listed.names, listed.numbers
        elif side in sizes or base is not None:
            reaches_end = any(numbers[other].max() >= sizes[other] for other in sizes.keys() & numbers.keys())
            first = 0 if min(map(min, numbers.values())) <= 0 else 1 if reaches_end else None
            if (first := first if base is None else base) is None:
                raise body.error("cannot tell where the numbers start. Add --index-base 0 or --index-base 1.")
            check_size(count := sizes.get(side, max(max(own) + 1 - first, 1)), 1)
            valid = [*range(first, first + count)]
            names = listed.names if listed else numbered_names(side, count, first)
        else:
            valid = sorted(set(own))
            names = [*map(str, valid)]
        codes = pd.Index(valid).get_indexer(pd.Index(own))
        if len(absent := own[codes < 0]):
            known = f"{listed.source if listed else 'the list'} has {min(valid)} to {max(valid)}"
            problem = f"there is no {NOUNS[side]} {absent.iloc[0]}: {known}."
            advice = "Check --index-base, and --mirna-column if the diseases come first."
            raise body.error(f"{problem} {advice}", absent.index[0])
        axes[side] = Axis([*names], codes, "name file" if listed else "numbers", len(names), valid)
    return axes
