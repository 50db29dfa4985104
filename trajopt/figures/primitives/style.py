"""One look for everything that is drawn: sizes, colours and fonts.

The colours are Okabe and Ito's, which colour-blind readers can tell apart. Whatever differs in
colour also differs in dash, marker or lightness, for printing in grey.
"""

import functools
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
import numpy as np
import pylopdf_fonts_zh_cn
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.colors import ListedColormap
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

WIDTHS = {"column": 85 / 25.4, "page": 160 / 25.4}  # inches; A4 with 25 mm margins
TEXT, SMALL = 9.0, 8.0  # points

BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
BROWN = "#7A5420"  # for kerbs
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, SILVER, PALE = "#1A1A1A", "#6B6B6B", "#B4B4B4", "#E2E2E2"

# Viridis without its yellow end, which is too pale on white.
SHADES = ListedColormap(matplotlib.colormaps["viridis"](np.linspace(0.85, 0, 256)))

FORWARD: dict[str, Any] = {"color": BLUE, "linestyle": "-"}
REVERSE: dict[str, Any] = {"color": RED, "linestyle": (0, (3.2, 1.1))}
LIMIT: dict[str, Any] = {"color": GREY, "linestyle": (0, (4, 2)), "linewidth": 0.7}

_COLOURS = (BLUE, RED, GREEN, INK, PURPLE, ORANGE, SKY, GREY)
_DASHES = ("-", (0, (4, 1.3)), (0, (5, 1.2, 1, 1.2)), (0, (1, 1.2)), (0, (8, 1.5)))
MARKERS = "os^DvPX*"

# Times for Latin letters and Song for Chinese, as in the text of most papers.
LATIN, CHINESE, SPARE = "STIXGeneral", "Noto Serif SC", "DejaVu Sans"
FONTS = [LATIN, CHINESE, SPARE]

_SETTINGS: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": TEXT,
    "mathtext.fontset": "stix",
    "text.color": INK,
    "text.hinting": "no_hinting",
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.labelpad": 2.5,
    "axes.titlesize": TEXT,
    "axes.titlepad": 4.0,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.dpi": 150,
    "figure.titlesize": TEXT,
    "figure.labelsize": TEXT,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.0,
    "lines.markeredgewidth": 0.7,
    "patch.linewidth": 0.6,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.borderaxespad": 0.3,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.35,
    "savefig.dpi": 300,
    "svg.hashsalt": "trajopt",
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {
            "labelsize": SMALL,
            "color": INK,
            "major.size": 2.5,
            "major.width": 0.6,
            "major.pad": 2.0,
            "minor.size": 1.3,
            "minor.width": 0.4,
        }.items()
    },
}


def styled() -> AbstractContextManager[None]:
    """Use our matplotlib settings in place of the user's, until the block ends."""
    _register_font()
    return matplotlib.style.context(["default", _SETTINGS])


def restyle(ax: Axes) -> None:
    """Give our look to axes that were made outside `styled`."""
    ticks = {name: _SETTINGS[f"xtick.major.{name}"] for name in ("size", "width", "pad")}
    grid = {f"grid_{name}": _SETTINGS[f"grid.{name}"] for name in ("color", "linewidth")}
    ax.tick_params(**ticks, **grid)
    ax.spines[:].set_linewidth(_SETTINGS["axes.linewidth"])
    ax.set_axisbelow(True)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontsize(TEXT)
        axis.labelpad = _SETTINGS["axes.labelpad"]


def series(index: int) -> dict[str, Any]:
    """Give the colour and dash of one of several curves: `ax.plot(x, y, **series(2))`."""
    return {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


def plain(text: str) -> str:
    """Escape a user's text for a label, so that dollar signs stay dollar signs."""
    return text.replace("$", r"\$")


def text_width(text: str) -> float:
    """Measure one line of plain text at the usual size, in points."""
    font = font_manager.FontProperties(family=FONTS, size=TEXT)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def needs_chinese_font(text: str) -> bool:
    """Whether `text` has a character that the Latin font lacks."""
    return not text.isascii() and not _latin_characters().issuperset(text)


def pin_fonts(text: Text) -> None:
    """Fix the fonts on `text` itself, so that they hold wherever it is saved later."""
    words = text.get_text()
    # Beside mathematics matplotlib uses the first font alone, with no fallback.
    mixed = text.get_parse_math() and is_math_text(words) and needs_chinese_font(words)
    text.set_fontfamily([CHINESE, LATIN, SPARE] if mixed else FONTS)
    text.set_math_fontfamily("stix")


@functools.cache
def _register_font() -> None:
    font_manager.fontManager.addfont(pylopdf_fonts_zh_cn.serif_path())


@functools.cache
def _latin_characters() -> frozenset[str]:
    font = font_manager.get_font(font_manager.findfont(LATIN))
    return frozenset(map(chr, font.get_charmap())) | {"\n"}
