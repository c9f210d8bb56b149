"""The figures of one group."""

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from mdabench.analysis.sections import Group
from mdabench.core.arrays import SIDES, Side
from mdabench.core.plugins import Scope
from mdabench.ranks import DEGREE_BINS, average_precision, by_degree, mean, prevalence, shares
from mdabench.report.curves import FALSE_RATES, RECALLS, precision_curve, roc_curve
from mdabench.report.figures.canvas import COLOURS, CROWD_LOOK, MUTED, Canvas, Picture, looks, shortened
from mdabench.report.wording import name_of, number, tagged

CURVES = len(COLOURS) + 1
BARS = 12


def comparison_pictures(group: Group) -> list[Picture]:
    return [
        *differences(group),
        roc(group, "global"),
        roc(group, "local"),
        precision_recall(group),
        *(degrees(group, side) for side in SIDES if _has_degrees(group, side)),
        accuracy_and_time(group),
    ]


def roc(group: Group, scope: Scope, at: str = "") -> Picture:
    title = f"{scope.title()} ROC" + (f" at {at}" if at else "")
    canvas = Canvas(group, title, "false positive rate", "true positive rate")
    canvas.axes.plot([0, 1], [0, 1], color="#d5d9de", linewidth=0.8)
    rows = group.distinct(CURVES)
    for row, look in zip(rows, looks(rows), strict=True):
        name = f"{tagged(row)}  {number(mean(shares(row.ranks, scope)), '.3f')}"
        canvas.plot(FALSE_RATES, roc_curve(row.ranks, scope), name, look, marker="")
    canvas.axes.set(xlim=(-0.01, 1), ylim=(0, 1.01))
    among = (
        f"the candidates of its {_noun(group, group.manifest.local_side)}"
        if scope == "local"
        else "all candidates"
    )
    caption = f"Each test pair against {among}. The legend gives the {scope} AUC."
    return canvas.finish("roc_local" if scope == "local" else "roc", caption, rows)


def precision_recall(group: Group) -> Picture:
    canvas = Canvas(group, "Precision and recall", "recall", "precision")
    rows = group.distinct(CURVES)
    for row, look in zip(rows, looks(rows), strict=True):
        name = f"{tagged(row)}  {average_precision(row.ranks):.3f}"
        canvas.plot(RECALLS, precision_curve(row.ranks), name, look, marker="")
    canvas.axes.set(xlim=(0, 1), ylim=(0, None))
    caption = f"The legend gives AP. Guessing earns the prevalence, {prevalence(rows[0].ranks):.3g}."
    return canvas.finish("precision_recall", caption, rows)


def differences(group: Group) -> list[Picture]:
    drawn = group.distinct(CURVES)
    colours = {
        row: look["color"] for row, look in zip(drawn, looks(drawn), strict=True) if look is not CROWD_LOOK
    }
    rows = [e for e in group.featured(BARS) if not e.is_yardstick and not np.isnan(e.vs_yardstick.value)]
    if not rows:
        return []
    canvas = Canvas(group, "Gain over counting links", f"difference in {name_of(group.metric, group)}", "")
    canvas.axes.axvline(0, color="#222222", linestyle=":")
    for place, row in enumerate(rows):
        colour = colours.get(row, MUTED)
        canvas.axes.plot([row.vs_yardstick.low, row.vs_yardstick.high], [place, place], color=colour)
        fill = colour if row.vs_yardstick.is_clear else "white"
        canvas.axes.plot(row.vs_yardstick.value, place, "o", color=colour, markerfacecolor=fill, markersize=6)
    names = [_two_lines(tagged(row)) for row in rows]
    canvas.axes.set_yticks(range(len(rows)), names, size=8)
    canvas.axes.set_ylim(len(rows) - 0.4, -0.6)
    canvas.axes.xaxis.set_major_locator(MaxNLocator(3))
    longest = max(len(line) for name in names for line in name.splitlines())
    height = 0.32 if any("\n" in name for name in names) else 0.22
    caption = (
        "Paired differences from the yardstick, with corrected 95% intervals. A filled point is a clear one."
    )
    size = {"height": max(height * len(rows), 1.2), "left": 0.25 + 0.068 * longest}
    return [canvas.finish("differences", caption, rows, **size)]


def degrees(group: Group, side: Side) -> Picture:
    scope: Scope = "local" if group.metric.scope == "local" else "global"
    word = _noun(group, side)
    canvas = Canvas(group, f"AUC by {word} degree", f"training pairs of the {word}", f"{scope} AUC")
    rows = group.distinct(CURVES)
    for row, look in zip(rows, looks(rows), strict=True):
        empty, *rest = by_degree(row.ranks, side, scope).values()
        canvas.plot([0, 0.5, *range(1, len(DEGREE_BINS))], [empty, np.nan, *rest], tagged(row), look)
    names = [name.replace("_up", "+").replace("_", "\N{EN DASH}") for name in DEGREE_BINS]
    canvas.axes.set_xticks(range(len(names)), ["none", *names[1:]])
    canvas.axes.set_xlim(-0.4, len(names) - 0.6)
    caption = f"Test pairs by how many training pairs their {word} has. Those with none stand apart."
    return canvas.finish(f"degree_{side}", caption, rows)


def accuracy_and_time(group: Group) -> Picture:
    canvas = Canvas(group, "Accuracy against time", "seconds for all folds", name_of(group.metric, group))
    rows = group.distinct(CURVES)
    seconds = [max(row.manifest.seconds, 1e-3) for row in rows]
    for row, x, look in zip(rows, seconds, looks(rows), strict=True):
        canvas.axes.plot([x, x], [row.result.low, row.result.high], color=look["color"], alpha=0.4)
        canvas.plot(x, row.result.value, tagged(row), look, linestyle="", markersize=6)
        if look is CROWD_LOOK:
            canvas.axes.annotate(
                f"#{row.rank}", (x, row.result.value), (3, 2), textcoords="offset points", size=7
            )
    canvas.axes.set(xscale="log", xlim=(min(seconds) / 3.2, max(seconds) * 3.2))
    canvas.axes.xaxis.set(
        major_locator=LogLocator(),
        minor_locator=NullLocator(),
        major_formatter=FuncFormatter(lambda x, _: f"{x:g}"),
    )
    return canvas.finish("time", "Time is summed over workers. The bars are 95% intervals.", rows)


def _noun(group: Group, side: Side) -> str:
    return group.manifest.sides[SIDES.index(side)]


def _has_degrees(group: Group, side: str) -> bool:
    return bool(group.ranked[0].ranks[f"{side}_degree"].any())


def _two_lines(name: str) -> str:
    if len(name) <= 24:
        return name
    cut = min(
        (n for n, letter in enumerate(name) if letter == " "),
        key=lambda n: abs(2 * n - len(name)),
        default=24,
    )
    return f"{shortened(name[:cut], 28)}\n{shortened(name[cut:].strip(), 28)}"
