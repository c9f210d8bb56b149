"""The report's figures. Importing this package loads matplotlib."""

import matplotlib.style

from mdabench.results.figures.canvas import STYLE, Picture
from mdabench.results.figures.comparison import comparison_pictures, roc
from mdabench.results.figures.sweeps import series_picture, sweep_pictures
from mdabench.results.sections import Comparison, Series

__all__ = ["Picture", "pictures"]


def pictures(section: Comparison | Series) -> tuple[list[Picture], list[Picture]]:
    """The figures of what was swept, which go first, and the others."""
    if not section.ranked:
        return [], []
    with matplotlib.style.context(["default", STYLE]):
        if isinstance(section, Comparison):
            return list(sweep_pictures(section)), comparison_pictures(section)
        last = next(part for part in reversed(section.parts) if part.ranked)
        at = f"{section.axis}={section.place(last.entries[0])}"
        return [series_picture(section, metric) for metric in section.metrics], [roc(last, "global_auc", at)]
