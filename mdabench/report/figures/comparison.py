"""The figures of one group."""

import textwrap
from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from mdabench.analysis.sections import Group, Row
from mdabench.core.arrays import SIDES, Side, Vector
from mdabench.core.plugins import Scope
from mdabench.ranks import DEGREE_BINS, average_precision, by_degree, mean, prevalence, shares
from mdabench.report.curves import FALSE_RATES, RECALLS, precision_curve, roc_curve
from mdabench.report.figures.canvas import COLOURS, CROWD_LOOK, MUTED, Canvas, looks, named
from mdabench.report.pictures import Picture
from mdabench.report.wording import PLUS_MINUS, YARDSTICK, name_of, number

CURVES = len(COLOURS) + 1
BARS = 12


def further_pictures(group: Group) -> list[Picture]:
    scopes: list[Scope] = ["global", "local"]
    return [
        *(roc(group, scope) for scope in scopes if scope != group.metric.scope),
        *(degrees(group, side) for side in SIDES if _has_degrees(group, side)),
    ]


def roc(group: Group, scope: Scope, at: str = "") -> Picture:
    canvas = Canvas(
        group,
        f"ROC curve of {scope} AUC" + (f" at {at}" if at else ""),
        "false positive rate",
        "true positive rate",
    )
    canvas.axes.plot([0, 1], [0, 1], color="#d5d9de", linewidth=0.8)
    rows = _mean_curves(
        canvas,
        group,
        FALSE_RATES,
        lambda ranks: roc_curve(ranks, scope),
        lambda ranks: mean(shares(ranks, scope)),
    )
    canvas.axes.set(xlim=(-0.01, 1), ylim=(0, 1.01))
    among = {
        "warm": "Each warm test pair against the warm candidates",
        "global": "Each test pair against all candidates",
        "local": f"Each test pair against the candidates of its {_noun(group, group.manifest.local_side)}",
    }
    caption = f"{among[scope]}. The legend gives the area, the {scope} AUC.{_band(group)}"
    return canvas.finish("roc" if scope == "global" else f"roc_{scope}", caption, rows)


def precision_recall(group: Group) -> Picture:
    scope: Scope = "warm" if group.metric.name == "warm_ap" else "global"
    canvas = Canvas(group, "Precision and recall", "recall", "precision")
    rows = _mean_curves(
        canvas,
        group,
        RECALLS,
        lambda ranks: precision_curve(ranks, scope),
        lambda ranks: average_precision(ranks, scope),
    )
    canvas.axes.set(xlim=(0, 1), ylim=(0, None))
    area = (
        "warm AP."
        if scope == "warm"
        else f"AP. Guessing earns the prevalence, {prevalence(rows[0].tables[0]):.3g}."
    )
    return canvas.finish("precision_recall", f"The legend gives the area, {area}{_band(group)}", rows)


def _mean_curves(
    canvas: Canvas,
    group: Group,
    x: Vector,
    curve: Callable[[pd.DataFrame], Vector],
    area: Callable[[pd.DataFrame], float],
) -> list[Row]:
    """Draws each method's mean over the seeds, in a band of one standard deviation."""
    rows = group.distinct(CURVES)
    for row, look in zip(rows, looks(rows), strict=True):
        curves, areas = np.array(list(map(curve, row.tables))), np.array(list(map(area, row.tables)))
        y, name = curves.mean(axis=0), f"{named(row)}  {number(areas.mean(), '.3f')}"
        if len(curves) > 1 and look is not CROWD_LOOK:
            spread = curves.std(axis=0, ddof=1)
            canvas.axes.fill_between(x, y - spread, y + spread, color=look["color"], alpha=0.2, linewidth=0)
            name += PLUS_MINUS + number(areas.std(ddof=1), ".3f")
        canvas.plot(x, y, name, look, marker="")
    return rows


def _band(group: Group) -> str:
    return (
        f" Each line is the mean of {len(group.seeds)} seeds, in a band of one SD."
        if len(group.seeds) > 1
        else ""
    )


def differences(group: Group) -> list[Picture]:
    drawn = group.distinct(CURVES)
    colours = {
        row: look["color"] for row, look in zip(drawn, looks(drawn), strict=True) if look is not CROWD_LOOK
    }
    rows = [e for e in group.featured(BARS) if not e.is_yardstick and not np.isnan(e.vs_yardstick.value)]
    if not rows:
        return []
    canvas = Canvas(group, f"Gain over {YARDSTICK}", f"difference in {name_of(group.metric, group)}", "")
    canvas.axes.axvline(0, color="#222222", linestyle=":")
    for place, row in enumerate(rows):
        colour = colours.get(row, MUTED)
        canvas.axes.plot([row.vs_yardstick.low, row.vs_yardstick.high], [place, place], color=colour)
        fill = colour if row.vs_yardstick.is_clear else "white"
        canvas.axes.plot(row.vs_yardstick.value, place, "o", color=colour, markerfacecolor=fill, markersize=6)
    names = [textwrap.fill(named(row), 26) for row in rows]
    canvas.axes.set_yticks(range(len(rows)), names, size=8)
    canvas.axes.set_ylim(len(rows) - 0.4, -0.6)
    canvas.axes.xaxis.set_major_locator(MaxNLocator(3))
    longest = max(len(line) for name in names for line in name.splitlines())
    height = 0.08 + 0.14 * max(len(name.splitlines()) for name in names)
    caption = (
        f"Paired differences from {YARDSTICK}, with corrected 95% intervals. A filled point is a clear one."
    )
    size = {"height": max(height * len(rows), 1.2), "left": 0.25 + 0.068 * longest}
    return [canvas.finish("differences", caption, rows, **size)]


def degrees(group: Group, side: Side) -> Picture:
    scope: Scope = "local" if group.metric.scope == "local" else "global"
    word = _noun(group, side)
    canvas = Canvas(group, f"AUC by {word} degree", f"training pairs of the {word}", f"{scope} AUC")
    rows = group.distinct(CURVES)
    for row, look in zip(rows, looks(rows), strict=True):
        empty, *rest = by_degree(row.pairs, side, scope).values()
        canvas.plot([0, 0.5, *range(1, len(DEGREE_BINS))], [empty, np.nan, *rest], named(row), look)
    names = [name.replace("_up", "+").replace("_", "\N{EN DASH}") for name in DEGREE_BINS]
    canvas.axes.set_xticks(range(len(names)), ["none", *names[1:]])
    canvas.axes.set_xlim(-0.4, len(names) - 0.6)
    caption = f"Test pairs by how many training pairs their {word} has. Those with none stand apart."
    return canvas.finish(f"degree_{side}", caption, rows)


def result_and_time(group: Group) -> Picture:
    canvas = Canvas(group, "Result against time", "seconds for all folds", name_of(group.metric, group))
    rows = group.distinct(CURVES)
    seconds = [max(row.seconds, 1e-3) for row in rows]
    for row, x, look in zip(rows, seconds, looks(rows), strict=True):
        canvas.axes.plot([x, x], [row.result.low, row.result.high], color=look["color"], alpha=0.4)
        canvas.plot(x, row.result.value, named(row), look, linestyle="", markersize=6)
    canvas.axes.set(xscale="log", xlim=(min(seconds) / 3.2, max(seconds) * 3.2))
    canvas.axes.xaxis.set(
        major_locator=LogLocator(numticks=6),
        minor_locator=NullLocator(),
        major_formatter=FuncFormatter(lambda x, _: f"{x:g}"),
    )
    return canvas.finish("time", "Time is summed over workers. The bars are 95% intervals.", rows)


def _noun(group: Group, side: Side) -> str:
    return group.manifest.sides[SIDES.index(side)]


def _has_degrees(group: Group, side: str) -> bool:
    return bool(group.ranked[0].pairs[f"{side}_degree"].any())
