"""Makes sure that every character of a user's text is set, or is named as missing.

TeX drops a character that its font lacks. So each unusual one is taken from our own font, of which
a small part is saved beside the document.
"""

import io
import re
from functools import cache
from pathlib import PurePosixPath

import pylopdf_fonts_zh_cn
from fontTools import subset
from fontTools.ttLib import TTFont

FONT_FILE = "characters.otf"
BEGIN = r"\begin{document}"
# Typst's own fonts have these alphabets, scripts and mathematical signs.
_IN_TYPST = re.compile("[\0-\u05f4\u1e00-\u1fff\u2070-\u208e\u2190-\u22ff]")
_PUNCTUATION = "–—‘’“”…、。，：；？！（）《》"  # every TeX font for these languages has them


def with_characters(name: str, document: str, *inputs: str) -> dict[str, bytes]:
    """Give a LaTeX document's file by its `name`, and the font for its unusual characters.

    `inputs` are the texts of the files that it reads.
    """
    unusual = sorted(filter(_is_unusual, set("".join([document, *inputs]))))
    if not unusual:
        return {name: document.encode()}
    lines, files = [r"\usepackage{fontspec,newunicodechar}"], {}
    if known := [letter for letter in unusual if ord(letter) in _in_our_font()]:
        lines.append(rf"\newfontface\unusual{{{FONT_FILE}}}[Path=./]")
        files[str(PurePosixPath(name).with_name(FONT_FILE))] = _font_of(known)
    for letter in unusual:
        glyph = rf'\leavevmode{{\unusual\XeTeXglyph\XeTeXcharglyph"{ord(letter):04X}\relax}}'
        meaning = glyph if letter in known else f"{{{code_point(letter)}}}"
        lines.append(rf"\newunicodechar{{{letter}}}{{{meaning}}}")
    return {name: document.replace(BEGIN, "\n".join([*lines, BEGIN]), 1).encode(), **files}


def with_missing_named(text: str) -> str:
    """Replace each character that the PDF's fonts lack by its number."""
    if text.isascii():
        return text
    missing = {c for c in text if ord(c) not in _in_our_font() and not _IN_TYPST.match(c)}
    return "".join(code_point(letter) if letter in missing else letter for letter in text)


def code_point(letter: str) -> str:
    """Name a character that no font has."""
    return f"[U+{ord(letter):04X}]"


def _is_unusual(letter: str) -> bool:
    """Whether it is outside Western letters and the common Chinese characters."""
    if letter.isascii() or letter in _PUNCTUATION or "À" <= letter <= "ÿ":
        return False
    return not ("\u4e00" <= letter <= "\u9fff" and letter.encode("gb2312", errors="ignore"))


@cache
def _in_our_font() -> frozenset[int]:
    return frozenset(TTFont(pylopdf_fonts_zh_cn.serif_path(), lazy=True).getBestCmap())


def _font_of(letters: list[str]) -> bytes:
    font = TTFont(pylopdf_fonts_zh_cn.serif_path(), recalcTimestamp=False)
    cutter, content = subset.Subsetter(subset.Options(layout_features=[])), io.BytesIO()
    cutter.populate(text="".join([" ", *letters]))
    cutter.subset(font)
    font.save(content)
    return content.getvalue()
