"""Tables as a Word document: three rules each, Song and Times for text, and Hei for captions."""

import io
import zlib
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph

from trajopt.markup.notation import parse, spans
from trajopt.markup.table import LONG, PAGE_WIDTH, TEXT_SIZE, WIDEST_GAP, Table
from trajopt.markup.text import Label, Line, Math, Number, joined, pieces
from trajopt.markup.word_math import inline_math
from trajopt.wording import say

LATIN, SONG, HEI = "Times New Roman", "宋体", "黑体"
TEXT = 10.5  # points
HEAVY, LIGHT = 12, 6  # rules, in eighths of a point
MARGIN = 0.15  # em, the least at each side of a cell
WIDER = 1.25
WORD_2013 = 15  # a file for an older Word opens in compatibility mode


def to_docx(tables: Sequence[Table]) -> bytes:
    """Give tables as a Word file. Word numbers the captions, wherever they are pasted."""
    document = new_document()
    for number, table in enumerate(tables, start=1):
        add_table(document, table, Label(say("table.label", table.lang), number, table.name))
    return content_of(document)


def new_document() -> Document:
    """Give an empty A4 document with the styles of tables."""
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    document.core_properties.author = document.core_properties.comments = ""
    settings = document.settings.element
    settings.remove(settings.find(qn("w:zoom")))  # the template's is not valid
    [mode] = settings.xpath("//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), str(WORD_2013))
    for key, link in list(document.part.rels.items()):  # Word 2010's second copy of the styles
        if link.reltype.endswith("stylesWithEffects"):
            del document.part.rels[key]
    set_style(document, "Normal", SONG, TEXT, (1.5, 1.5))
    set_style(document, "Caption", HEI, 10, (14, 4))
    set_style(document, "Table Text", SONG, TEXT_SIZE, (1.5, 1.5))
    set_style(document, "Table Note", SONG, 8, (3, 0))
    return document


def content_of(document: Document) -> bytes:
    """Give the bytes of a document's file."""
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def set_style(
    document: Document, name: str, chinese: str, size: float, spacing: tuple[float, float]
) -> Any:
    """Give the paragraph style of this name, made plain. Size and spacing are in points."""
    styles = document.styles
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:numPr"):
        inherited.getparent().remove(inherited)
    style.font.name, style.font.size = LATIN, Pt(size)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
    style.element.rPr.append(element("lang", eastAsia="zh-CN"))
    style.paragraph_format.space_before, style.paragraph_format.space_after = map(Pt, spacing)
    style.paragraph_format.line_spacing = 1
    return style


def add_grid(document: Document, widths: Sequence[float], ruled: bool = False) -> Any:
    """Add a table with no rows yet, whose columns have these widths in points."""
    grid = document.add_table(0, len(widths))
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt(width)
    if ruled:
        layout = grid._tbl.tblPr.find(qn("w:tblLayout"))
        layout.addprevious(rules("tblBorders", top=HEAVY, bottom=HEAVY))
    return grid


def add_table(document: Document, table: Table, label: Label) -> None:
    """Add a three-line table, with its caption and note."""
    caption = document.add_paragraph(style="Caption")
    write_caption(caption, label, table.caption)
    caption.paragraph_format.keep_with_next = True
    # A font that stands in for a missing one may be wider, and a number must not wrap then.
    widths = [WIDER * width for width in table.widths]
    size = max(
        1.0, min(TEXT_SIZE, int(2 * PAGE_WIDTH / (sum(widths) + 2 * MARGIN * len(widths))) / 2)
    )
    gap = min(WIDEST_GAP, (PAGE_WIDTH / size - sum(widths)) / len(widths))
    grid = add_grid(document, [(width + gap) * size for width in widths], ruled=True)
    margins = element("tblCellMar")
    side = round(20 * size * max(MARGIN, 0.35 * gap - 0.2))  # twentieths of a point
    margins.extend(element(edge, w=side, type="dxa") for edge in ("left", "right"))
    grid._tbl.tblPr.find(qn("w:tblLook")).addprevious(margins)

    heading = [joined(column.lines, "\n") for column in table.columns]
    style = document.styles["Table Text"].style_id
    pattern = None  # copying a row of plain numbers is ten times quicker than building one
    for index, lines in enumerate((heading, *table.rows)):
        numbers = _plain_numbers(lines) if len(table.rows) > LONG else None
        if numbers and pattern is not None:
            grid._tbl.append(copy := deepcopy(pattern))
            for text, number in zip(copy.iter(qn("w:t")), numbers, strict=True):
                text.text = number
            continue
        row = grid.add_row()
        pattern = row._tr if numbers else pattern
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        if index == 0:
            row._tr.get_or_add_trPr().append(element("tblHeader"))
        held = len(table.rows) <= LONG and (index < len(table.rows) or bool(table.note))
        for cell, column, line in zip(row.cells, table.columns, lines, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by its name, each cell would search all styles
            write(paragraph, line, column.align)
            for run in paragraph.runs if size != TEXT_SIZE else ():
                run.font.size = Pt(size)
            if held or index == 0:
                paragraph.paragraph_format.keep_with_next = True
            if index == 0:
                cell._tc.get_or_add_tcPr().append(rules("tcBorders", top=HEAVY, bottom=LIGHT))
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
    if table.note:
        write(document.add_paragraph(style="Table Note"), table.note, "center")


def _plain_numbers(lines: Sequence[Line]) -> list[str] | None:
    """Give the texts of a row that has only numbers, none of them bold or with an exponent."""
    parts = [line.parts for line in lines if isinstance(line, Number) and not line.best]
    texts = [mantissa for mantissa, exponent in parts if mantissa and not exponent]
    return texts if len(texts) == len(lines) else None


def write_caption(paragraph: Paragraph, label: Label, text: Line, align: str = "center") -> None:
    """Write a caption, whose number Word keeps up to date."""
    paragraph.add_run(f"{label.word} ")
    add_number(paragraph, label)
    write(paragraph, ("  ", *pieces(text)), align)


def add_number(paragraph: Paragraph, label: Label) -> None:
    """Add the label's number as a counting field, inside the bookmark that references name."""
    mark = _bookmark(label)
    paragraph._p.append(element("bookmarkStart", id=mark, name=f"_Ref{mark}"))
    add_field(paragraph, rf"SEQ {label.word} \* ARABIC", str(label.number))
    paragraph._p.append(element("bookmarkEnd", id=mark))


def add_field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    """Add a field, which reads `shown` until Word updates it."""
    field = element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def write(paragraph: Paragraph, line: Line, align: str | None = None) -> None:
    """Add a line of text, numbers, mathematics and references to the paragraph."""
    if align:
        paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, align.upper())
    for piece in pieces(line):
        if isinstance(piece, Math):
            _write_math(paragraph, piece.latex)
        elif isinstance(piece, Label):
            before, after = piece.around
            paragraph.add_run(before)
            add_field(paragraph, rf"REF _Ref{_bookmark(piece)} \h", str(piece.number))
            paragraph.add_run(after)
        elif isinstance(piece, Number):
            mantissa, exponent = piece.parts
            paragraph.add_run(mantissa + (exponent and "×10")).bold = piece.best or None
            if exponent:
                paragraph.add_run(exponent).font.superscript = True
        elif piece:
            paragraph.add_run(piece)


def rules(name: str, **weights: int) -> Any:
    """Give the borders of a table or a cell: a weight for each edge."""
    borders = element(name)
    borders.extend(
        element(edge, val="single", sz=weight, space=0, color="000000")
        for edge, weight in weights.items()
    )
    return borders


def element(tag: str, /, **attributes: object) -> Any:
    """Give an element of Word's markup."""
    values = {qn(f"w:{key}"): str(value) for key, value in attributes.items()}
    return OxmlElement(f"w:{tag}", values)


def _write_math(paragraph: Paragraph, latex: str) -> None:
    """A symbol is text with scripts, which keeps a table's alignment; more is an equation."""
    nodes = parse(latex)
    is_symbol = all(node.text in ("_", "^") for node in nodes[1:]) and not nodes[0].command
    if not is_symbol:
        paragraph._p.append(inline_math(latex))
        paragraph.add_run("\N{ZERO WIDTH SPACE}")  # alone in a cell, Word would centre it
        return
    for span in spans(nodes):
        run = paragraph.add_run(span.text)
        run.italic = span.italic or None
        if span.script:
            setattr(run.font, "subscript" if span.script == "_" else "superscript", True)


def _bookmark(label: Label) -> int:
    """A number of the label's own, as Word's names for bookmarks are short and plain."""
    return zlib.crc32(f"{label.word} {label.number}".encode()) % 10**9
