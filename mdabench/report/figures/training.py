"""What the methods logged while they trained."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.collections import LineCollection

from mdabench.analysis.sections import Group, Row
from mdabench.data.words import counted
from mdabench.report.figures.canvas import COLOURS, Canvas, shortened
from mdabench.report.figures.comparison import CURVES
from mdabench.report.pictures import Picture
from mdabench.report.wording import tags

NAMES = 6
"""The most quantities drawn for one method."""
VECTOR_LINES = 200
"""Beyond so many lines, a PDF holds them as an image."""


def training_pictures(group: Group, remark: str = "") -> Iterator[Picture]:
    for row in group.distinct(CURVES):
        logged = [run.curves.assign(seed=run.manifest.seed) for run in row.runs if run.curves is not None]
        quantities = list(pd.concat(logged).groupby("name", sort=False)) if logged else []
        more = (
            f" The run's curves.parquet has {len(quantities) - NAMES} more."
            if len(quantities) > NAMES
            else ""
        )
        for name, points in quantities[:NAMES]:
            yield _picture(group, row, str(name), points, remark + more)


def _picture(group: Group, row: Row, name: str, points: pd.DataFrame, remark: str) -> Picture:
    canvas = Canvas(
        group, f"Training of {shortened(row.label, 40)}{tags([row])}", "step", shortened(name, 36)
    )
    folds = points["fold"].unique()
    fits = [fit for _, fit in points.sort_values("step", kind="stable").groupby(["fold", "seed"])]
    if len(folds) <= len(COLOURS):
        colours = dict(zip(sorted(folds), COLOURS, strict=False))
        for fold, colour in colours.items():
            canvas.plot([], [], f"fold {fold + 1}", {"color": colour})
    else:
        colours = dict.fromkeys(folds, COLOURS[0])
    lines = LineCollection(
        [fit[["step", "value"]].to_numpy(float) for fit in fits],
        colors=[colours[fit["fold"].iloc[0]] for fit in fits],
        linewidths=0.9,
        alpha=0.8 if len(fits) < 30 else 0.25,
        rasterized=len(fits) > VECTOR_LINES,
    )
    canvas.axes.add_collection(lines)
    if lone := [fit for fit in fits if len(fit) == 1]:  # one point makes no line
        dots = pd.concat(lone)
        canvas.axes.scatter(dots["step"], dots["value"], 12, dots["fold"].map(colours).tolist())
    canvas.axes.autoscale_view()
    canvas.axes.locator_params(axis="x", integer=True, nbins=5)
    caption = f"{name}, as {row.label} logged it: one line for each of {counted(len(fits), 'fit')}.{remark}"
    return canvas.finish(f"training_{row.label}_{name}", caption, [row])
