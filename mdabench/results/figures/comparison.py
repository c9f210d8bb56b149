"""The figures of one comparison."""

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from mdabench.core.arrays import SIDES
from mdabench.evaluation.metrics import DEGREE_BINS, by_degree, pair_shares
from mdabench.evaluation.statistics import LEVEL
from mdabench.results.curves import FALSE_RATES, RECALLS, precision_curve, roc_curve
from mdabench.results.figures.canvas import COLOURS, CROWD_LOOK, MUTED, Canvas, Picture, looks, shortened
from mdabench.results.labels import METRIC_NAMES, number
from mdabench.results.sections import Comparison

CURVES = len(COLOURS) + 1
BARS = 12
SIDE_NAMES = {"mirna": "miRNA", "disease": "disease"}


def comparison_pictures(comparison: Comparison) -> list[Picture]:
    return [
        *differences(comparison),
        roc(comparison, "global_auc"),
        roc(comparison, "local_auc"),
        precision_recall(comparison),
        *(degrees(comparison, side) for side in SIDES if _has_degrees(comparison, side)),
        accuracy_and_time(comparison),
    ]


def roc(comparison: Comparison, metric: str, at: str = "") -> Picture:
    local = metric == "local_auc"
    title = ("Local ROC" if local else "Global ROC") + (f" at {at}" if at else "")
    canvas = Canvas(comparison, title, "false positive rate", "true positive rate")
    canvas.axes.plot([0, 1], [0, 1], color="#d5d9de", linewidth=0.8)
    entries = comparison.distinct(CURVES)
    for entry, look in zip(entries, looks(entries), strict=True):
        name = f"{entry.tagged}  {number(entry[metric], '.3f')}"
        canvas.plot(FALSE_RATES, roc_curve(entry.ranks, metric), name, look, marker="")
    canvas.axes.set(xlim=(-0.01, 1), ylim=(0, 1.01))
    among = (
        f"the candidates of its {SIDE_NAMES[comparison.manifest.local_side]}" if local else "all candidates"
    )
    caption = f"Each test pair against {among}. The legend gives the {METRIC_NAMES[metric]}."
    return canvas.finish("roc_local" if local else "roc", caption, entries)


def precision_recall(comparison: Comparison) -> Picture:
    canvas = Canvas(comparison, "Precision and recall", "recall", "precision")
    entries = comparison.distinct(CURVES)
    for entry, look in zip(entries, looks(entries), strict=True):
        precision = precision_curve(entry.ranks, entry.manifest.pools_folds)
        canvas.plot(RECALLS, precision, f"{entry.tagged}  {entry['ap']:.3f}", look, marker="")
    canvas.axes.set(xlim=(0, 1), ylim=(0, None))
    caption = f"The legend gives AP. Guessing earns the prevalence, {entries[0]['prevalence']:.3g}."
    return canvas.finish("precision_recall", caption, entries)


def differences(comparison: Comparison) -> list[Picture]:
    drawn = comparison.distinct(CURVES)
    colours = {
        entry: look["color"]
        for entry, look in zip(drawn, looks(drawn), strict=True)
        if look is not CROWD_LOOK
    }
    entries = [
        e for e in comparison.featured(BARS) if not e.is_yardstick and not np.isnan(e["vs_popularity"])
    ]
    if not entries:
        return []
    canvas = Canvas(comparison, "Gain over counting links", f"difference in {comparison.metric}", "")
    canvas.axes.axvline(0, color="#222222", linestyle=":")
    for place, entry in enumerate(entries):
        colour = colours.get(entry, MUTED)
        canvas.axes.plot(
            [entry["vs_popularity_low"], entry["vs_popularity_high"]], [place, place], color=colour
        )
        fill = colour if entry["vs_popularity_p"] < LEVEL else "white"
        canvas.axes.plot(entry["vs_popularity"], place, "o", color=colour, markerfacecolor=fill, markersize=6)
    names = [_two_lines(entry.tagged) for entry in entries]
    canvas.axes.set_yticks(range(len(entries)), names, size=8)
    canvas.axes.set_ylim(len(entries) - 0.4, -0.6)
    canvas.axes.xaxis.set_major_locator(MaxNLocator(3))
    longest = max(len(line) for name in names for line in name.splitlines())
    row = 0.32 if any("\n" in name for name in names) else 0.22
    caption = (
        "Paired differences from popularity, with 95% intervals. A filled point is a clear difference: "
        "Holm-corrected p < 0.05."
    )
    size = {"height": max(row * len(entries), 1.2), "left": 0.25 + 0.068 * longest}
    return [canvas.finish("differences", caption, entries, **size)]


def degrees(comparison: Comparison, side: str) -> Picture:
    metric = "local_auc" if comparison.manifest.headline == "local_auc" else "global_auc"
    word = SIDE_NAMES[side]
    canvas = Canvas(
        comparison, f"AUC by {word} degree", f"training pairs of the {word}", METRIC_NAMES[metric]
    )
    entries = comparison.distinct(CURVES)
    for entry, look in zip(entries, looks(entries), strict=True):
        empty, *rest = by_degree(entry.ranks, side, pair_shares(entry.ranks, metric)).values()
        canvas.plot([0, 0.5, *range(1, len(DEGREE_BINS))], [empty, np.nan, *rest], entry.tagged, look)
    names = [name.replace("_up", "+").replace("_", "\N{EN DASH}") for name in DEGREE_BINS]
    canvas.axes.set_xticks(range(len(names)), ["none", *names[1:]])
    canvas.axes.set_xlim(-0.4, len(names) - 0.6)
    caption = f"Test pairs by how many training pairs their {word} has. Those with none stand apart."
    return canvas.finish(f"degree_{side}", caption, entries)


def accuracy_and_time(comparison: Comparison) -> Picture:
    canvas = Canvas(comparison, "Accuracy against time", "seconds for all folds", comparison.metric)
    entries, headline = comparison.distinct(CURVES), comparison.manifest.headline
    seconds = [max(entry["seconds"], 1e-3) for entry in entries]
    for entry, x, look in zip(entries, seconds, looks(entries), strict=True):
        canvas.axes.plot(
            [x, x], [entry[f"{headline}_low"], entry[f"{headline}_high"]], color=look["color"], alpha=0.4
        )
        canvas.plot(x, entry.value, entry.tagged, look, linestyle="", markersize=6)
        if look is CROWD_LOOK:
            canvas.axes.annotate(
                f"#{entry['rank']}", (x, entry.value), (3, 2), textcoords="offset points", size=7
            )
    canvas.axes.set(xscale="log", xlim=(min(seconds) / 3.2, max(seconds) * 3.2))
    canvas.axes.xaxis.set(
        major_locator=LogLocator(),
        minor_locator=NullLocator(),
        major_formatter=FuncFormatter(lambda x, _: f"{x:g}"),
    )
    return canvas.finish("time", "Time is summed over workers. The bars are 95% intervals.", entries)


def _has_degrees(comparison: Comparison, side: str) -> bool:
    return bool(comparison.ranked[0].ranks[f"{side}_degree"].any())


def _two_lines(name: str) -> str:
    if len(name) <= 24:
        return name
    cut = min(
        (n for n, letter in enumerate(name) if letter == " "),
        key=lambda n: abs(2 * n - len(name)),
        default=24,
    )
    return f"{shortened(name[:cut], 28)}\n{shortened(name[cut:].strip(), 28)}"
