"""The report's figures. Importing this package loads matplotlib."""

import matplotlib.style

from mdabench.results.figures.canvas import STYLE, Picture
from mdabench.results.figures.comparison import comparison_pictures, roc
from mdabench.results.figures.sweeps import series_pictures, sweep_pictures
from mdabench.results.sections import Comparison, Series

__all__ = ["Picture", "pictures"]


def pictures(section: Comparison | Series) -> list[Picture]:
    if not section.ranked:
        return []
    with matplotlib.style.context(["default", STYLE]):
        if isinstance(section, Series):
            last = next(part for part in reversed(section.parts) if part.ranked)
            return [
                *series_pictures(section),
                roc(last, "global_auc", f"{section.axis}={section.place(last.entries[0])}"),
            ]
        return [*sweep_pictures(section), *comparison_pictures(section)]
