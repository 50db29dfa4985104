import re
import xml.etree.ElementTree as ET

import pytest
import typst

from trajopt.markup.blocks import (
    Heading,
    NumberedFigure,
    Paragraph,
)
from trajopt.markup.text import Label, Math
from trajopt.markup.typst_report import typeset
from trajopt.wording import LANGUAGES, catalogue

STRICT = {"pdf_standards": ["a-2b"]}  # this standard forbids a missing glyph


def paragraph(*pieces):
    return Paragraph(pieces)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_word_and_symbol_of_the_catalogue_has_its_glyphs(lang, tmp_path):
    entries = catalogue(lang)
    letters = "".join(sorted(set("".join(entries.values())) - {"\n"}))
    formulas = {text for key, text in entries.items() if key.endswith(".symbol")}
    prose = (text for key, text in entries.items() if key.startswith(("report.", "table.")))
    formulas |= {part for text in prose for part in text.split("$")[1::2]}
    heading = Heading(1, "1", (letters,))
    blocks = [heading, paragraph(letters, "−…—", *map(Math, formulas))]
    assert typeset(blocks, "title", lang, tmp_path, **STRICT).startswith(b"%PDF")


def test_a_missing_glyph_would_be_noticed(tmp_path):
    with pytest.raises(typst.TypstError, match="could not be displayed"):
        typeset([paragraph("\u0378")], "title", "en", tmp_path, **STRICT)  # no font has this


def test_a_users_text_is_never_markup(tmp_path):
    text = '$a_b_c$#panic()<b>*x*@y//z"车位\\'
    picture = typeset([paragraph(text)], text, "en", tmp_path, format="svg")
    glyphs = [element for element in ET.fromstring(picture).iter() if element.tag.endswith("use")]
    assert len(glyphs) == len(text) + len("1")  # and the page's number


def test_text_fills_the_page_that_a_figure_does_not_fit(tmp_path):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="140mm"/>'
    (tmp_path / "tall.svg").write_text(picture, encoding="utf-8")
    figure = NumberedFigure(Label("Figure", 1, "fig:tall"), ("tall",), "tall.svg")
    blocks = [figure, figure, *[paragraph("word " * 80)] * 5]
    pdf = typeset(blocks, "title", "en", tmp_path)
    assert re.search(rb"/Count (\d+)", pdf)[1] == b"2"  # in their order, they would need three
