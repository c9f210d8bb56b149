"""Figures of sweeps: sensitivity curves, heat maps and learning curves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mdabench.analysis.grouping import grouped
from mdabench.analysis.labels import differences, settings, settings_text, value_text
from mdabench.analysis.marks import Mark
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Series
from mdabench.report.figures.canvas import (
    COLOURS,
    CROWD_LOOK,
    YARDSTICK_LOOK,
    Canvas,
    looks,
    named,
    shortened,
)
from mdabench.report.pictures import Picture
from mdabench.report.wording import name_of, tags

LINES = 21
TICKS = 12
LOOK = {"color": COLOURS[0], "marker": "o"}


def series_picture(series: Series, metric: Measure) -> Picture:
    axis, lines = series.axis, series.featured(LINES)
    title = axis.title.capitalize() or f"Results by {axis.parameter}"
    canvas = Canvas(series, title, axis.label or axis.parameter, name_of(metric, series))
    for line, look in zip(lines, looks([line[0] for line in lines]), strict=True):
        points = series.along(line, metric)
        canvas.plot(points.index, points["value"], named(*line), look)
        if look is not CROWD_LOOK:
            canvas.axes.fill_between(
                points.index, points["low"], points["high"], color=look["color"], alpha=0.1, linewidth=0
            )
    if all(isinstance(series.place(row), int) for row in series.rows):
        canvas.axes.locator_params(axis="x", integer=True)
    caption = "Each point is a split of its own, or the mean over seeds. The bands are 95% intervals."
    name = axis.title or f"by_{axis.parameter}"
    name += "" if metric is series.metric else f"_{metric.scope}"
    return canvas.finish(name, caption, [row for line in lines for row in line])


def sweep_pictures(group: Group) -> Iterator[Picture]:
    """A heat map for a grid of two parameters; otherwise a curve for each parameter."""
    for runs in grouped(group.ranked, lambda row: (row.manifest.predictor, row.manifest.tune)):
        points = {row: settings(row.manifest) for row in runs}
        varied = differences(list(points.values()))
        if not set(varied) - {"similarity"}:
            continue
        levels = [_levels(points, name) for name in varied]
        if len(varied) == 2 and len(runs) > 0.75 * len(levels[0]) * len(levels[1]):
            yield _heat_map(group, points, varied, levels)
            continue
        for name in varied:
            # The longest line along this parameter. In a full grid all tie, and the best run's comes first.
            lines = defaultdict[tuple[tuple[str, str], ...], dict[Row, dict[str, Any]]](dict)
            for row, point in points.items():
                held = tuple((other, value_text(point.get(other))) for other in varied if other != name)
                lines[held][row] = point
            held, cut = max(lines.items(), key=lambda line: len(line[1]))
            if len(cut) > 1:
                yield _sensitivity(group, cut, name, dict(held))


def _sensitivity(group: Group, points: dict[Row, dict[str, Any]], name: str, held: dict[str, str]) -> Picture:
    predictor = next(iter(points)).manifest.predictor
    levels = _levels(points, name)
    rows = sorted(points, key=lambda row: levels.index(value_text(points[row].get(name))))
    canvas = Canvas(
        group, f"{predictor}: sensitivity to {name}", _with_ties(points, name), name_of(group.metric, group)
    )
    x = range(len(rows))
    canvas.plot(
        x,
        [row.result.value for row in rows],
        predictor + tags(rows),
        LOOK,
        markersize=4.5 if len(x) < 40 else 0,
    )
    low, high = [row.result.low for row in rows], [row.result.high for row in rows]
    canvas.axes.fill_between(x, low, high, color=LOOK["color"], alpha=0.12, linewidth=0)
    for place, row in enumerate(rows):
        if Mark.BEST in row.marks:
            ring = {"markersize": 11, "markerfacecolor": "none", "linestyle": "", "color": COLOURS[1]}
            canvas.plot(place, row.result.value, "best, chosen on test data", LOOK, **ring)
    for row in (row for row in group.ranked if row.is_yardstick):
        canvas.plot([0, len(x) - 1], [row.result.value] * 2, row.label, YARDSTICK_LOOK, marker="")
    below = _ticks(canvas.axes.xaxis, levels, turn=True)
    caption = "The values tried are evenly spaced; the band is the 95% interval."
    caption += f" Held at {settings_text(held)}." if held else ""
    return canvas.finish(f"{_stem(rows[0])}_{name}", caption, rows, below=below)


def _heat_map(
    group: Group, points: dict[Row, dict[str, Any]], names: list[str], levels: list[list[str]]
) -> Picture:
    best = next(iter(points))
    cells = {
        e: [level.index(value_text(p.get(n))) for n, level in zip(names, levels, strict=True)]
        for e, p in points.items()
    }
    grid = np.full((len(levels[1]), len(levels[0])), np.nan)
    for row, (x, y) in cells.items():
        grid[y, x] = row.result.value
    predictor = best.manifest.predictor
    canvas = Canvas(
        group,
        f"{predictor}{tags(list(points))}: {name_of(group.metric, group)}",
        *(_with_ties(points, name) for name in names),
    )
    axes = canvas.axes
    edges = [np.arange(len(level) + 1) - 0.5 for level in levels]
    mesh = axes.pcolormesh(*edges, grid, cmap="cividis")
    axes.grid(False)
    canvas.figure.colorbar(mesh, cax=axes.inset_axes((1.03, 0, 0.035, 1))).outline.set_visible(False)
    if max(grid.shape) <= 10:
        middle = np.mean(mesh.get_clim())
        for row, (x, y) in cells.items():
            colour = "black" if row.result.value > middle else "white"
            axes.text(
                x, y, f"{row.result.value:.3f}".lstrip("0"), color=colour, size=6.5, ha="center", va="center"
            )
    x, y = cells[best]
    frame = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2
    canvas.plot(
        x + frame[0],
        y + frame[1],
        f"best, chosen on test data: {best.result.value:.4f}",
        {"color": COLOURS[1]},
        clip_on=False,
    )
    below = _ticks(axes.xaxis, levels[0], turn=True)
    _ticks(axes.yaxis, levels[1], turn=False)
    caption = "One cell for each run."
    caption += "".join(
        f" For comparison, {e.label} has {e.result.value:.4f}." for e in group.ranked if e.is_yardstick
    )
    left = 0.4 + 0.075 * max(len(label.get_text()) for label in axes.get_yticklabels())
    return canvas.finish(_stem(best), caption, list(points), left=left, right=0.7, below=below)


def _stem(row: Row) -> str:
    return f"sweep_{row.manifest.predictor}" + (
        "" if row.manifest.tune == "none" else f"_{row.manifest.tune}"
    )


def _with_ties(points: dict[Row, dict[str, Any]], name: str) -> str:
    """A parameter's name, with those of any that were tied to it."""
    runs = list(points.values())
    return " = ".join(other for other in runs[0] if all(r.get(other) == r.get(name) for r in runs)) or name


def _levels(points: dict[Row, dict[str, Any]], name: str) -> list[str]:
    """A parameter's values as text: numbers in ascending order, then the rest."""
    values = [point.get(name) for point in points.values()]
    values.sort(key=lambda value: (0, value) if isinstance(value, int | float) else (1, value_text(value)))
    return list(dict.fromkeys(map(value_text, values)))


def _ticks(axis: Any, levels: Sequence[str], turn: bool) -> float:
    """Labels an axis with its levels, and returns the inches that they need beneath it."""
    step = -(-len(levels) // TICKS)
    rounded = [re.sub(r"(\.0*[1-9]\d\d)\d+", "\\1\N{HORIZONTAL ELLIPSIS}", level) for level in levels]
    texts = [
        shortened(text, 18) for text in (rounded if len(set(rounded)) == len(levels) else levels)[::step]
    ]
    longest = max(map(len, texts))
    turned = turn and (longest + 1) * len(texts) > 36
    axis.set_ticks(range(0, len(levels), step), texts, size=8, rotation=90 if turned else 0)
    return 0.5 + (0.07 * longest if turned else 0)
