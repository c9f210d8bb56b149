"""A small copy of the figures' font. To embed the whole one takes a PDF longer than all its drawing."""

import atexit
import shutil
import string
import tempfile
from functools import cache
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

_USUAL_CHARACTERS = (
    f"{string.printable}\N{MINUS SIGN}\N{EN DASH}\N{PLUS-MINUS SIGN}\N{MULTIPLICATION SIGN}"
    "\N{MIDDLE DOT}\N{HORIZONTAL ELLIPSIS}\N{DAGGER}\N{DOUBLE DAGGER}"
)


def use_small_font(figure: Figure) -> None:
    """Unless the figure has a character that it lacks. The figure looks the same either way."""
    texts = figure.findobj(Text)
    if set("".join(text.get_text() for text in texts)) <= set(_USUAL_CHARACTERS):
        for text in texts:
            text.get_fontproperties().set_file(_small_font())


@cache
def _small_font() -> Path:
    """The file lasts as long as this process, since matplotlib keeps a font open."""
    folder = Path(tempfile.mkdtemp(prefix="mdabench-font-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    options = Options(glyph_names=True)
    options.drop_tables += ["FFTM", "MATH"]
    subsetter = Subsetter(options)
    subsetter.populate(text=_USUAL_CHARACTERS)
    with TTFont(str(findfont("DejaVu Sans")), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(folder / "small.ttf")
    return folder / "small.ttf"
