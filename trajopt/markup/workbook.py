"""Tables as the sheets of an Excel workbook."""

import io
from collections.abc import Sequence
from datetime import datetime

import xlsxwriter

from trajopt.markup.table import Table, plain
from trajopt.markup.text import MISSING, Number

LONGEST_NAME = 31  # of a sheet, in Excel
WIDEST = 60  # characters of a column


def to_xlsx(tables: Sequence[Table]) -> bytes:
    """Give a sheet for each table: a row of headings, and then its rows.

    A number is a number with its decimals shown. All else is text, and never a formula. The caption
    and the note are a comment on the first cell, so that a sheet holds nothing but its table.
    """
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same tables, the same bytes
        bold = book.add_format({"bold": True})
        shown = [book.add_format({"num_format": f"{0:.{n}f}"}) for n in range(16)]
        for number, table in enumerate(tables, 1):
            is_long = len(table.name) > LONGEST_NAME
            sheet = book.add_worksheet(f"{table.name[:26]}~{number}" if is_long else table.name)
            for index, (column, width) in enumerate(zip(table.columns, table.widths, strict=True)):
                sheet.write_string(0, index, heading := plain(column.on_one_line), bold)
                sheet.set_column(index, index, min(max(2 * width, len(heading)) + 3, WIDEST))
            for row, cells in enumerate(table.rows, 1):
                for index, cell in enumerate(cells):
                    if isinstance(cell, Number):
                        decimals = len(cell.digits.partition(".")[2])
                        form = None if "e" in cell.digits else shown[min(decimals, 15)]
                        sheet.write_number(row, index, float(cell.digits), form)
                    elif cell != MISSING and (text := plain(cell)):
                        sheet.write_string(row, index, text)
            sheet.freeze_panes(1, 0)
            sheet.write_comment(0, 0, f"{plain(table.caption)}\n{plain(table.note)}".strip())
    return content.getvalue()
