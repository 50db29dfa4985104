"""From blocks to a Word file. Equations are Word's own, and each caption's number is a field."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_BREAK
from docx.shared import Pt

from trajopt.markup import word
from trajopt.markup.blocks import (
    KEYWORDS,
    Abstract,
    Algorithm,
    Block,
    Commands,
    Heading,
    NumberedEquation,
    NumberedFigure,
    NumberedList,
    NumberedTable,
    Paragraph,
    References,
    Sequel,
    Title,
    indented,
)
from trajopt.markup.table import PAGE_WIDTH
from trajopt.markup.text import pieces
from trajopt.markup.word import HEAVY, HEI, LIGHT, SONG, TEXT, element, write
from trajopt.markup.word_math import display_math

NUMBER_WIDTH = 42.0  # points, of the cell beside an equation
STYLES = {  # the Chinese font, the size, and the space above and below; in points
    "Title": (HEI, 18, (0, 8)),
    "Subtitle": (SONG, 13, (0, 12)),
    "Unnumbered Heading": (HEI, 14, (16, 8)),
    "Reference": (SONG, 9.5, (0, 3)),
    "Heading 1": (HEI, 14, (16, 8)),
    "Heading 2": (HEI, 12, (12, 6)),
    "Appendix 1": (HEI, 14, (16, 8)),
    "Appendix 2": (HEI, 12, (12, 6)),
    "Body Text": (SONG, TEXT, (6, 4)),
    "Numbered Item": (SONG, TEXT, (0, 2)),
    "Figure": (SONG, TEXT, (10, 0)),
    "Pseudocode": (SONG, 9.5, (1, 1)),
    "Command": (SONG, 8, (1, 1)),
}
HEADINGS, ITEMS = 90, 91  # the numbers of our lists, above those in the library's template


def to_word(blocks: Sequence[Block], title: str, lang: str, files: Mapping[str, bytes]) -> bytes:
    """Give the content of `report.docx`. `files` has the PNG of each figure."""
    document = word.new_document()
    document.core_properties.title = title[:255]
    _set_styles(document, lang)
    footer = document.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    word.add_field(footer, "PAGE", "1")
    for block in blocks:
        if isinstance(block, NumberedFigure):
            _figure(document, block, files[block.file.removesuffix("pdf") + "png"])
        else:
            _WRITERS[type(block)](document, block)
    return word.content_of(document)


def _set_styles(document: Document, lang: str) -> None:
    styles = {name: word.set_style(document, name, *look) for name, look in STYLES.items()}
    for name in (name for name, (font, _, _) in STYLES.items() if font == HEI):
        styles[name].font.bold = lang != "zh"
        styles[name].paragraph_format.keep_with_next = True
    for depth, name in enumerate(("Appendix 1", "Appendix 2")):  # for the table of contents
        styles[name].element.pPr.append(element("outlineLvl", val=depth))
    styles["Command"].font.name = "Consolas"
    for name in ("Body Text", "Numbered Item"):
        styles[name].paragraph_format.line_spacing = 1.2 if lang == "zh" else 1.05
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    styles["Body Text"].paragraph_format.first_line_indent = Pt(2 * TEXT * (lang == "zh"))
    _add_list(document, HEADINGS, {"Heading 1": "%1", "Heading 2": "%1.%2"})
    _add_list(document, ITEMS, {"Numbered Item": "(%1)"})


def _add_list(document: Document, number: int, levels: Mapping[str, str]) -> None:
    """Have Word number the paragraphs of these styles, each by its pattern."""
    definition = element("abstractNum", abstractNumId=number)
    for depth, (name, pattern) in enumerate(levels.items()):
        style, level = document.styles[name], element("lvl", ilvl=depth)
        values = {"start": 1, "numFmt": "decimal", "pStyle": style.style_id, "suff": "space"}
        level.extend(element(k, val=v) for k, v in (values | {"lvlText": pattern}).items())
        definition.append(level)
        _number(style.element, number, depth)
    numbering, used = document.part.numbering_part.element, element("num", numId=number)
    used.append(element("abstractNumId", val=number))
    numbering.insert(0, definition)
    numbering.append(used)


def _number(owner: Any, number: int, depth: int = 0) -> None:
    numbering = owner.get_or_add_pPr().get_or_add_numPr()
    numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = depth, number


def _title(document: Document, block: Title) -> None:
    write(document.add_paragraph(style="Title"), block.text, "center")
    write(document.add_paragraph(style="Subtitle"), block.name, "center")


def _abstract(document: Document, block: Abstract) -> None:
    write(document.add_paragraph(style="Unnumbered Heading"), block.label, "center")
    for text in block.paragraphs:
        write(document.add_paragraph(style="Body Text"), text)
    if block.keywords:
        paragraph = document.add_paragraph(style="Body Text")
        paragraph.paragraph_format.first_line_indent = Pt(0)
        write(paragraph, (*block.keywords_label, "\N{EM SPACE}"))
        for run in paragraph.runs:
            run.bold = True
        write(paragraph, block.keywords)
        paragraph.add_run().add_break(WD_BREAK.PAGE)


def _references(document: Document, block: References) -> None:
    write(document.add_paragraph(style="Unnumbered Heading"), block.label)
    for number, entry in enumerate(block.entries, 1):
        write(document.add_paragraph(style="Reference"), (f"[{number}] ", *entry))


def _heading(document: Document, block: Heading) -> None:
    kind = "Appendix" if block.appendix else "Heading"
    paragraph = document.add_paragraph(style=f"{kind} {block.level}")
    if block.appendix:
        paragraph.add_run(f"{block.number}  ")
    write(paragraph, block.text)


def _paragraph(document: Document, block: Paragraph) -> None:
    paragraph = document.add_paragraph(style="Body Text")
    write(paragraph, block.text)
    if isinstance(block, Sequel):
        paragraph.paragraph_format.first_line_indent = Pt(0)
    if block.leads:
        paragraph.paragraph_format.keep_with_next = True


def _list(document: Document, block: NumberedList) -> None:
    restarted = document.part.numbering_part.element.add_num(ITEMS)
    restarted.add_lvlOverride(0).add_startOverride(1)
    for entry in block.entries:
        paragraph = document.add_paragraph(style="Numbered Item")
        _number(paragraph._p, restarted.numId)
        write(paragraph, entry)


def _equation(document: Document, block: NumberedEquation) -> None:
    """In a table without rules: beside a number in its own paragraph, Word would shrink it."""
    grid = word.add_grid(document, [PAGE_WIDTH - NUMBER_WIDTH, NUMBER_WIDTH])
    formula, number = grid.add_row().cells
    formula.paragraphs[0]._p.append(display_math(block.equation.lines))
    formula.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    number.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
    write(number.paragraphs[0], "(", "right")
    word.add_number(number.paragraphs[0], block.label)
    write(number.paragraphs[0], ")")


def _figure(document: Document, block: NumberedFigure, picture: bytes) -> None:
    paragraph = document.add_paragraph(style="Figure")
    shape = paragraph.add_run().add_picture(io.BytesIO(picture))
    shape._inline.attrib.update({"distL": "0", "distR": "0"})  # LibreOffice would add a margin
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = True
    caption = document.add_paragraph(style="Caption")
    word.write_caption(caption, block.label, block.caption)
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(3), Pt(10)


def _table(document: Document, block: NumberedTable) -> None:
    word.add_table(document, block.table, block.label)


def _algorithm(document: Document, block: Algorithm) -> None:
    document.add_paragraph(style="Pseudocode")  # or Word would join it to a table above
    grid = word.add_grid(document, [PAGE_WIDTH], ruled=True)
    head, body = (grid.add_row().cells[0] for _ in range(2))
    head._tc.get_or_add_tcPr().append(word.rules("tcBorders", top=HEAVY, bottom=LIGHT))
    caption = head.paragraphs[0]
    caption.style = "Caption"
    word.write_caption(caption, block.label, block.caption, "left")
    caption.paragraph_format.space_before = Pt(3)
    for number, line in enumerate(block.lines, start=1):
        paragraph = body.add_paragraph() if number > 1 else body.paragraphs[0]
        paragraph.style = "Pseudocode"
        depth, step = indented(line)
        layout = paragraph.paragraph_format
        layout.left_indent = Pt(20 + 14 * depth)
        layout.first_line_indent = Pt(-20 - 14 * depth)
        paragraph.add_run(f"{number}:\t")
        for piece in pieces(step):
            parts = re.split(KEYWORDS, piece) if isinstance(piece, str) else [piece]
            for index, part in enumerate(parts):
                if index % 2:
                    paragraph.add_run(str(part).lower()).bold = True
                else:
                    write(paragraph, part)
    for paragraph in (caption, *body.paragraphs[:-1]):
        paragraph.paragraph_format.keep_with_next = True


def _commands(document: Document, block: Commands) -> None:
    for entry in block.entries:
        _paragraph(document, Sequel(entry.title, leads=True))
        for command in entry.commands:
            write(document.add_paragraph(style="Command"), command)


_WRITERS: dict[type[Block], Callable[[Document, Any], None]] = {
    Title: _title,
    Abstract: _abstract,
    References: _references,
    Heading: _heading,
    Paragraph: _paragraph,
    Sequel: _paragraph,
    NumberedList: _list,
    NumberedEquation: _equation,
    NumberedTable: _table,
    Algorithm: _algorithm,
    Commands: _commands,
}
