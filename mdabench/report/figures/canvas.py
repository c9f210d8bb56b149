"""One look for all figures, and their files."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mdabench.analysis.sections import Row, Section
from mdabench.report import wording
from mdabench.report.figures.font import use_small_font
from mdabench.report.pictures import Picture

STYLE: dict[str, Any] = {
    "text.parse_math": False,  # A name with dollar signs is a name.
    "font.size": 9,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a9099",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#eceef1",
    "xtick.major.size": 0,
    "xtick.major.pad": 7,  # clears the lowest label of the other axis
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
}
# Okabe and Ito's palette for colour-blind readers; the markers and dashes repeat the distinction.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "osD^vP"
DASHES = ["-", "-", "-", "-.", "-.", "-."]
YARDSTICK_LOOK = {"color": "#222222", "linestyle": ":", "marker": "X", "zorder": 4}
CROWD_LOOK = {"color": "#b9bec6", "linestyle": "-", "marker": ".", "linewidth": 0.8, "zorder": 2}
MUTED = "#5c6470"

# Inches. Fixed margins spare each figure the trial drawing that an automatic layout needs.
WIDTH, LEFT, RIGHT, ABOVE, BELOW = 4.2, 0.68, 0.2, 0.6, 0.5
HEIGHT, LINE = 2.5, 0.17


def looks(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """Colours for the best few, given alphabetically so that a method keeps its colour; grey for the rest."""
    coloured = sorted([row.label for row in rows if not row.is_yardstick][: len(COLOURS)])
    styles = [
        {"color": colour, "marker": marker, "linestyle": dashes, "zorder": 3}
        for colour, marker, dashes in zip(COLOURS, MARKERS, DASHES, strict=True)
    ]
    by_label = dict(zip(coloured, styles, strict=False))
    return [YARDSTICK_LOOK if e.is_yardstick else by_label.get(e.label, CROWD_LOOK) for e in rows]


def shortened(text: str, width: int) -> str:
    """Cut in the middle: settings differ at the end."""
    return text if len(text) <= width else f"{text[: width - 13]}\N{HORIZONTAL ELLIPSIS}{text[-12:]}"


def named(*rows: Row) -> str:
    """A label short enough for a figure, with all of its marks."""
    return shortened(rows[0].label, 48) + wording.tags(rows)


class Canvas:
    """One set of axes under a title, with a legend and the key to the marks beneath."""

    def __init__(self, section: Section, title: str, x: str, y: str) -> None:
        self.title, self.subtitle = title, wording.title(section)
        self.figure = Figure()
        self.axes: Axes = self.figure.add_axes((0, 0, 1, 1), xlabel=x, ylabel=y)
        self.legend: list[tuple[Artist, str]] = []
        self.crowd: list[Artist] = []

    def plot(self, x: Any, y: Any, name: str, look: dict[str, Any], **changes: Any) -> None:
        (line,) = self.axes.plot(x, y, **look | changes)
        if look is CROWD_LOOK:
            self.crowd.append(line)
        else:
            self.legend.append((line, textwrap.fill(name, 54)))

    def finish(
        self,
        name: str,
        caption: str,
        rows: Sequence[Row],
        *,
        height: float = HEIGHT,
        left: float = LEFT,
        right: float = RIGHT,
        below: float = BELOW,
    ) -> Picture:
        legend = self.legend + [(line, f"{len(self.crowd)} more") for line in self.crowd[:1]]
        columns = 2 if all(len(text) <= 22 for _, text in legend) else 1
        lines = sum(text.count("\n") + 1 for _, text in legend)
        key = textwrap.wrap(wording.mark_key(rows), 70)
        foot = LINE * (len(key) + 0.5)
        bottom = foot + LINE * -(-lines // columns) + below
        total = bottom + height + ABOVE
        figure, inches = self.figure, self.figure.dpi_scale_trans
        figure.set_size_inches(WIDTH, total)
        self.axes.set_position((left / WIDTH, bottom / total, 1 - (left + right) / WIDTH, height / total))
        figure.text(0.1, total - 0.22, self.title, size=min(11, 490 / len(self.title)), transform=inches)
        figure.text(
            0.1,
            total - 0.4,
            self.subtitle,
            color=MUTED,
            size=min(8, 500 / len(self.subtitle)),
            transform=inches,
        )
        figure.text(0.1, 0.08, "\n".join(key), color=MUTED, size=7, transform=inches)
        if legend:
            handles, texts = zip(*legend, strict=True)
            anchor = 0.02, (bottom - below + 0.05) / total
            figure.legend(
                handles, texts, ncols=columns, loc="upper left", bbox_to_anchor=anchor, labelspacing=0.4
            )
        use_small_font(figure)
        png, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=220)
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        return Picture(name, self.title, caption, png.getvalue(), pdf.getvalue())
