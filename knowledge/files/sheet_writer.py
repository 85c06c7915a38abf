"""Writes rows of text as CSV or as a workbook, in which no cell can run as a formula."""

import csv
import io
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter

from knowledge.files.spreadsheets import guard_formula

DEFAULT_COLUMN_WIDTH = 16


def to_csv(rows: list[list[Any]]) -> bytes:
    """Return the rows as CSV in UTF-8. It has a BOM, or Excel would take it for GBK."""
    text = io.StringIO()
    csv.writer(text).writerows([guard_formula(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def to_workbook(title: str, rows: list[list[str]], widths: dict[str, int] | None = None) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, header in enumerate(rows[0], 1):
        sheet.column_dimensions[get_column_letter(number)].width = (widths or {}).get(
            header, DEFAULT_COLUMN_WIDTH
        )
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            # Every cell is text, even after an equals sign.
            cell.data_type = "s"
            cell.number_format = "@"
            cell.alignment = wrapped
        sheet.append(cells)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
