"""The Chinese font as TrueType, for PDF files.

The font has PostScript outlines, which matplotlib embeds correctly only as Type 3, and publishers
refuse that. So the glyphs of a figure are redrawn with TrueType's quadratic curves.
"""

import functools
import tempfile
import zlib
from pathlib import Path
from typing import Any

import pylopdf_fonts_zh_cn
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib import font_manager

TOLERANCE = 1.0  # thousandths of an em


@functools.cache
def truetype_family(letters: frozenset[str]) -> str:
    """Give matplotlib a TrueType font with these letters, and give its family's name."""
    source, text = _source(), "".join(sorted(letters))
    family = f"Noto Serif SC {zlib.crc32(text.encode()):08X}"
    known = source.getBestCmap()
    names = {ord(letter): known[ord(letter)] for letter in text if ord(letter) in known}
    glyphs = {name: _glyph(name) for name in (".notdef", *names.values())}
    font = FontBuilder(source["head"].unitsPerEm, isTTF=True)
    font.updateHead(created=source["head"].created, modified=source["head"].modified)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: source["hmtx"][name] for name in glyphs})
    font.setupHorizontalHeader(ascent=source["hhea"].ascent, descent=source["hhea"].descent)
    font.setupNameTable(
        {"familyName": family, "styleName": "Regular", "psName": family.replace(" ", "")}
    )
    kept = ("sTypoAscender", "sTypoDescender", "sTypoLineGap", "sxHeight", "fsType")
    font.setupOS2(**{name: getattr(source["OS/2"], name) for name in kept})
    font.setupPost()
    file = Path(_folder().name, f"{family}.ttf")
    font.save(file)
    font_manager.fontManager.addfont(file)
    return family


@functools.cache
def _glyph(name: str) -> Any:
    pen = TTGlyphPen(None)
    _outlines()[name].draw(Cu2QuPen(pen, TOLERANCE, reverse_direction=True))
    return pen.glyph()


@functools.cache
def _outlines() -> Any:
    return _source().getGlyphSet()


@functools.cache
def _source() -> Any:
    return TTFont(pylopdf_fonts_zh_cn.serif_path())


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """It is removed when the program ends."""
    return tempfile.TemporaryDirectory(prefix="trajopt-fonts-", ignore_cleanup_errors=True)
