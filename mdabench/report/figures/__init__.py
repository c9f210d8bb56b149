"""The report's figures. Importing this package loads matplotlib."""

import matplotlib.style

from mdabench.analysis.sections import Group, Series
from mdabench.report.figures.canvas import STYLE, Picture
from mdabench.report.figures.comparison import comparison_pictures, roc
from mdabench.report.figures.sweeps import series_picture, sweep_pictures

__all__ = ["Picture", "pictures"]


def pictures(section: Group | Series) -> tuple[list[Picture], list[Picture]]:
    """The figures of what was swept, which go first, and the others."""
    if not section.ranked:
        return [], []
    with matplotlib.style.context(["default", STYLE]):
        if isinstance(section, Group):
            return list(sweep_pictures(section)), comparison_pictures(section)
        last = next(part for part in reversed(section.parts) if part.ranked)
        at = f"{section.axis.parameter}={section.place(last.rows[0])}"
        return [series_picture(section, metric) for metric in section.metrics], [roc(last, "global", at)]
