"""Tables as a Word document: three rules each, Song and Times for text, and Hei for captions."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from trajopt.tables.notation import Span, parse, spans
from trajopt.tables.table import LONG, PAGE_WIDTH, TEXT_SIZE, WIDEST_GAP, Table
from trajopt.tables.text import Line, Math, Number, Piece, joined, pieces
from trajopt.wording import say

LATIN, SONG, HEI = "Times New Roman", "宋体", "黑体"
HEAVY, LIGHT = 12, 6  # rules, in eighths of a point
MARGIN = 0.15  # em, the least at each side of a cell
WIDER = 1.25


def to_docx(tables: Sequence[Table]) -> bytes:
    """Give tables as a Word file. Word numbers the captions, wherever they are pasted."""
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    document.core_properties.author = document.core_properties.comments = ""
    _set_style(document.styles["Normal"], SONG, TEXT_SIZE, (1.5, 1.5))
    _set_style(document.styles["Caption"], HEI, 10.5, (16, 4))
    _set_style(document.styles.add_style("Table Note", WD_STYLE_TYPE.PARAGRAPH), SONG, 8, (3, 0))
    for number, table in enumerate(tables, start=1):
        _add_caption(document, table, number)
        _add_table(document, table)
        if table.note:
            _write(document.add_paragraph(style="Table Note"), table.note, "center")
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _set_style(style: Any, chinese: str, size: float, spacing: tuple[float, float]) -> None:
    style.font.name, style.font.size, style.font.bold = LATIN, Pt(size), False
    style.font.color.rgb = RGBColor(0, 0, 0)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
    style.element.rPr.append(_element("lang", eastAsia="zh-CN"))
    style.paragraph_format.space_before, style.paragraph_format.space_after = map(Pt, spacing)
    style.paragraph_format.line_spacing = 1


def _add_caption(document: Document, table: Table, number: int) -> None:
    label = say("table.label", table.lang)
    paragraph = document.add_paragraph(f"{label} ", style="Caption")
    field = _element("fldSimple", instr=rf"SEQ {label} \* ARABIC")
    field.append(paragraph.add_run(str(number))._r)
    paragraph._p.append(field)
    _write(paragraph, ("  ", *pieces(table.caption)), "center")
    paragraph.paragraph_format.keep_with_next = True


def _add_table(document: Document, table: Table) -> None:
    # A font that stands in for a missing one may be wider, and a number must not wrap then.
    widths = [WIDER * width for width in table.widths]
    size = max(
        1.0, min(TEXT_SIZE, int(2 * PAGE_WIDTH / (sum(widths) + 2 * MARGIN * len(widths))) / 2)
    )
    gap = min(WIDEST_GAP, (PAGE_WIDTH / size - sum(widths)) / len(widths))
    grid = document.add_table(0, len(widths))
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt((width + gap) * size)
    margins = _element("tblCellMar")
    side = round(20 * size * max(MARGIN, 0.35 * gap - 0.2))  # twentieths of a point
    margins.extend(_element(edge, w=side, type="dxa") for edge in ("left", "right"))
    look = grid._tbl.tblPr.find(qn("w:tblLook"))
    look.addprevious(margins)
    grid._tbl.tblPr.find(qn("w:tblLayout")).addprevious(
        _rules("tblBorders", top=HEAVY, bottom=HEAVY)
    )

    heading = [joined(column.lines, "\n") for column in table.columns]
    for index, lines in enumerate((heading, *table.rows)):
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        if index == 0:
            row._tr.get_or_add_trPr().append(_element("tblHeader"))
        held = len(table.rows) <= LONG and (index < len(table.rows) or bool(table.note))
        for cell, column, line in zip(row.cells, table.columns, lines, strict=True):
            paragraph = cell.paragraphs[0]
            _write(paragraph, line, column.align, None if size == TEXT_SIZE else size)
            if held or index == 0:
                paragraph.paragraph_format.keep_with_next = True
            if index == 0:
                cell._tc.get_or_add_tcPr().append(_rules("tcBorders", top=HEAVY, bottom=LIGHT))
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER


def _write(paragraph: Paragraph, line: Line, align: str, size: float | None = None) -> None:
    paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, align.upper())
    for piece in pieces(line):
        for span in _spans(piece):
            run = paragraph.add_run(span.text)
            if span.italic:
                run.italic = True
            if span.script:
                setattr(run.font, "subscript" if span.script == "_" else "superscript", True)
            if isinstance(piece, Number) and piece.best:
                run.bold = True
            if size:
                run.font.size = Pt(size)


def _spans(piece: Piece) -> Iterator[Span]:
    if isinstance(piece, Math):
        yield from spans(parse(piece.latex))
    elif isinstance(piece, Number):
        mantissa, exponent = piece.parts
        yield Span(mantissa + (exponent and "×10"))
        if exponent:
            yield Span(exponent, script="^")
    elif piece:
        yield Span(piece)


def _rules(name: str, **weights: int) -> Any:
    rules = _element(name)
    rules.extend(
        _element(edge, val="single", sz=weight, space=0, color="000000")
        for edge, weight in weights.items()
    )
    return rules


def _element(name: str, **attributes: object) -> Any:
    values = {qn(f"w:{key}"): str(value) for key, value in attributes.items()}
    return OxmlElement(f"w:{name}", values)
