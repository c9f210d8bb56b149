"""Figures of sweeps: sensitivity curves, heat maps and learning curves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mdabench.results.figures.canvas import (
    COLOURS,
    CROWD_LOOK,
    YARDSTICK_LOOK,
    Canvas,
    Picture,
    looks,
    shortened,
)
from mdabench.results.labels import METRIC_NAMES, differences, settings, settings_text, value_text
from mdabench.results.leaderboard import grouped
from mdabench.results.marks import BEST
from mdabench.results.sections import Comparison, Entry, Series, letters, tagged

LINES = 21
TICKS = 12
LOOK = {"color": COLOURS[0], "marker": "o"}


def series_picture(series: Series, metric: str) -> Picture:
    learning = series.axis == "train_fraction"
    title = "Learning curve" if learning else f"Results by {series.axis}"
    x = "share of known pairs used for training" if learning else series.axis
    canvas = Canvas(series, title, x, METRIC_NAMES[metric])
    lines = series.featured(LINES)
    for line, look in zip(lines, looks([line[0] for line in lines]), strict=True):
        values, low, high = (series.along(line, metric + end) for end in ("", "_low", "_high"))
        canvas.plot(values.index, values, tagged(line), look)
        if look is not CROWD_LOOK:
            canvas.axes.fill_between(values.index, low, high, color=look["color"], alpha=0.1, linewidth=0)
    if not learning:
        canvas.axes.locator_params(axis="x", integer=True)
    caption = "Each point is a split of its own, or the mean over seeds. The bands are 95% intervals."
    name = "learning_curve" if learning else f"by_{series.axis}"
    name += "" if metric == series.manifest.headline else "_global"
    return canvas.finish(name, caption, [entry for line in lines for entry in line])


def sweep_pictures(comparison: Comparison) -> Iterator[Picture]:
    """A heat map for a grid of two parameters; otherwise a curve for each parameter."""
    for runs in grouped(comparison.ranked, lambda entry: (entry.manifest.predictor, entry.manifest.tune)):
        points = {entry: settings(entry.manifest) for entry in runs}
        varied = differences(list(points.values()))
        if not set(varied) - {"similarity", "seed"}:
            continue
        levels = [_levels(points, name) for name in varied]
        if len(varied) == 2 and len(runs) > 0.75 * len(levels[0]) * len(levels[1]):
            yield _heat_map(comparison, points, varied, levels)
            continue
        for name in varied:
            # The longest line along this parameter. In a full grid all tie, and the best run's comes first.
            lines = defaultdict[tuple[tuple[str, str], ...], dict[Entry, dict[str, Any]]](dict)
            for entry, point in points.items():
                held = tuple((other, value_text(point.get(other))) for other in varied if other != name)
                lines[held][entry] = point
            held, cut = max(lines.items(), key=lambda line: len(line[1]))
            if len(cut) > 1:
                yield _sensitivity(comparison, cut, name, dict(held))


def _sensitivity(
    comparison: Comparison, points: dict[Entry, dict[str, Any]], name: str, held: dict[str, str]
) -> Picture:
    headline, predictor = comparison.manifest.headline, next(iter(points)).manifest.predictor
    levels = _levels(points, name)
    entries = sorted(points, key=lambda entry: levels.index(value_text(points[entry].get(name))))
    canvas = Canvas(
        comparison, f"{predictor}: sensitivity to {name}", _with_ties(points, name), comparison.metric
    )
    x = range(len(entries))
    canvas.plot(
        x,
        [entry.value for entry in entries],
        predictor + letters(entries),
        LOOK,
        markersize=4.5 if len(x) < 40 else 0,
    )
    low, high = ([entry[f"{headline}_{end}"] for entry in entries] for end in ("low", "high"))
    canvas.axes.fill_between(x, low, high, color=LOOK["color"], alpha=0.12, linewidth=0)
    for place, entry in enumerate(entries):
        if BEST in entry.marks:
            ring = {"markersize": 11, "markerfacecolor": "none", "linestyle": "", "color": COLOURS[1]}
            canvas.plot(place, entry.value, "best, chosen on test data", LOOK, **ring)
    for entry in (entry for entry in comparison.ranked if entry.is_yardstick):
        canvas.plot([0, len(x) - 1], [entry.value] * 2, entry["label"], YARDSTICK_LOOK, marker="")
    below = _ticks(canvas.axes.xaxis, levels, turn=True)
    caption = "The values tried are evenly spaced; the band is the 95% interval."
    caption += f" Held at {settings_text(held)}." if held else ""
    return canvas.finish(f"{_stem(entries[0])}_{name}", caption, entries, below=below)


def _heat_map(
    comparison: Comparison, points: dict[Entry, dict[str, Any]], names: list[str], levels: list[list[str]]
) -> Picture:
    best = next(iter(points))
    cells = {
        e: [level.index(value_text(p.get(n))) for n, level in zip(names, levels, strict=True)]
        for e, p in points.items()
    }
    grid = np.full((len(levels[1]), len(levels[0])), np.nan)
    for entry, (x, y) in cells.items():
        grid[y, x] = entry.value
    predictor = best.manifest.predictor
    canvas = Canvas(
        comparison,
        f"{predictor}{letters(list(points))}: {comparison.metric}",
        *(_with_ties(points, name) for name in names),
    )
    axes = canvas.axes
    edges = [np.arange(len(level) + 1) - 0.5 for level in levels]
    mesh = axes.pcolormesh(*edges, grid, cmap="cividis")
    axes.grid(False)
    canvas.figure.colorbar(mesh, cax=axes.inset_axes((1.03, 0, 0.035, 1))).outline.set_visible(False)
    if max(grid.shape) <= 10:
        middle = np.mean(mesh.get_clim())
        for entry, (x, y) in cells.items():
            colour = "black" if entry.value > middle else "white"
            axes.text(
                x, y, f"{entry.value:.3f}".lstrip("0"), color=colour, size=6.5, ha="center", va="center"
            )
    x, y = cells[best]
    frame = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2
    canvas.plot(
        x + frame[0],
        y + frame[1],
        f"best, chosen on test data: {best.value:.4f}",
        {"color": COLOURS[1]},
        clip_on=False,
    )
    below = _ticks(axes.xaxis, levels[0], turn=True)
    _ticks(axes.yaxis, levels[1], turn=False)
    caption = "One cell for each run."
    caption += "".join(
        f" For comparison, popularity has {e.value:.4f}." for e in comparison.ranked if e.is_yardstick
    )
    left = 0.4 + 0.075 * min(max(map(len, levels[1])), 14)
    return canvas.finish(_stem(best), caption, list(points), left=left, right=0.7, below=below)


def _stem(entry: Entry) -> str:
    return f"sweep_{entry.manifest.predictor}" + ("" if entry["tune"] == "none" else f"_{entry['tune']}")


def _with_ties(points: dict[Entry, dict[str, Any]], name: str) -> str:
    """A parameter's name, with those of any that were tied to it."""
    rows = list(points.values())
    return " = ".join(other for other in rows[0] if all(r.get(other) == r.get(name) for r in rows)) or name


def _levels(points: dict[Entry, dict[str, Any]], name: str) -> list[str]:
    """A parameter's values as text: numbers in ascending order, then the rest."""
    values = [point.get(name) for point in points.values()]
    values.sort(key=lambda value: (0, value) if isinstance(value, int | float) else (1, value_text(value)))
    return list(dict.fromkeys(map(value_text, values)))


def _ticks(axis: Any, levels: Sequence[str], turn: bool) -> float:
    """Labels an axis with its levels, and returns the inches that they need beneath it."""
    step = -(-len(levels) // TICKS)
    texts = [shortened(level, 14) for level in levels[::step]]
    longest = max(map(len, texts))
    turned = turn and longest * len(texts) > 34
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if turned else {}
    axis.set_ticks(range(0, len(levels), step), texts, size=8, **slant)
    return 0.5 + (0.045 * longest if turned else 0)
