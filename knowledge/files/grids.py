"""Reads CSV, TSV and workbooks as plain grids of text."""

import csv
import io
import re
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from knowledge.files import columns
from knowledge.files.charsets import decode
from knowledge.files.rows import DAMAGED_ARCHIVE, MAX_BYTES, check_count, check_unpacked, row_name
from knowledge.tenants.exceptions import UserError

HEADER_WITHIN = 20  # A header is looked for in this many rows from the top.
MAX_CELLS = 5_000_000
DELIMITERS = ",\t;|，；"
DELIMITER_SAMPLE = 20_000  # Characters.
TAB_ADVANTAGE = 1.01  # Text is full of commas and has no tabs, so on a tie the tab wins.
_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>(?!</)')
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_FORMULA = "'*[=+\\-@＝＋－＠]"

csv.field_size_limit(MAX_BYTES)


class GridRow(NamedTuple):
    number: int  # As a spreadsheet shows it.
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    name: str
    rows: list[GridRow]  # Empty rows are left out.


def _grid(name: str, rows: list[list[str]]) -> Grid:
    return Grid(
        name, [GridRow(number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row))]
    )


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def _unguard_formula(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def from_file(data: bytes, *, as_shown: bool = False) -> list[Grid]:
    """Read a workbook or delimited text. With `as_shown`, numbers keep their leading zeros and percent signs.

    The content tells which it is, since some programs export text under a spreadsheet's name.
    """
    if is_workbook(data):
        sheets = from_workbook(data)
        return _as_shown(sheets, data) if as_shown else sheets
    if (text := decode(data)) is None:
        raise UserError(
            _("This is not text, or its encoding is unusual. Name the encoding, or save it again as UTF-8.")
        )
    return [from_text(text)]


def from_text(text: str) -> Grid:
    """Read delimited text. The delimiter is guessed, unless a first line such as `sep=;` declares it."""
    if declared := re.match(r'"?sep=(.)"?\n', text):
        text = text[declared.end() :]
        delimiter = declared[1]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _fitness(text[:DELIMITER_SAMPLE], candidate))
    rows: list[list[str]] = []
    try:
        for row in csv.reader(
            io.StringIO(text), delimiter=delimiter, strict=delimiter != "\t", skipinitialspace=True
        ):
            rows.append([_unguard_formula(cell) for cell in row])
    except csv.Error as error:
        problem = _("A quotation mark is not closed, or stands in the middle of a cell.")
        raise UserError(f"{row_name(len(rows) + 1)}: {problem}") from error
    return _grid("", rows)


def _fitness(sample: str, delimiter: str) -> tuple[bool, float]:
    """Score a delimiter. The right one shows a header, or at least gives every row the same width."""
    rows = [row for row in csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True) if row]
    has_header = any(
        columns.is_usable([columns.field_of(cell) for cell in row[:60]]) for row in rows[:HEADER_WITHIN]
    )
    widths = Counter(len(row) for row in rows if len(row) > 1)
    rows_of_usual_width = max(widths.values(), default=0)
    advantage = TAB_ADVANTAGE if delimiter == "\t" else 1
    return has_header, rows_of_usual_width * advantage


def from_workbook(data: bytes) -> list[Grid]:
    """Return a grid for each visible sheet."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_extent(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return [_grid(name, _cells(book.get_sheet_by_name(name))) for name in visible]
    except (CalamineError, *DAMAGED_ARCHIVE) as error:
        raise UserError(
            _("This spreadsheet is damaged or has a password. Save it again without one.")
        ) from error


def _as_shown(sheets: list[Grid], data: bytes) -> list[Grid]:
    """Rewrite the numbers in these grids as the workbook shows them, and return the grids.

    What is shown as 007 or 85% is stored as 7 or 0.85, and only openpyxl, the slower reader, sees formats.
    """
    # It reads xlsx alone, and fails in many ways on parts that the values do not need.
    with suppress(Exception):
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for grid in sheets:
            if grid.rows:
                _apply_number_formats(grid, book[grid.name])
    return sheets


def _apply_number_formats(grid: Grid, sheet: Any) -> None:
    texts = dict(grid.rows)
    for row in sheet.iter_rows(max_row=max(texts), max_col=max(map(len, texts.values()))):
        for cell in row:
            if not isinstance(cell.value, int | float):
                continue
            if re.fullmatch("0+", cell.number_format):
                texts[cell.row][cell.column - 1] = _cell_text(cell.value).zfill(len(cell.number_format))
            elif cell.number_format.endswith("%"):
                texts[cell.row][cell.column - 1] = f"{100 * cell.value:g}%"


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that is too large, before it is read.

    The reader fills in the whole rectangle, so one far-off cell would take gigabytes.
    """
    check_unpacked(archive)
    for name in archive.namelist():
        if "worksheets/" not in name:
            continue
        cells = _FILLED_CELL.findall(archive.read(name))
        if not cells:
            continue
        rows = {int(row) for _column, row in cells}
        check_count(len(rows) - HEADER_WITHIN)
        last_row = max(rows)
        last_column = max(
            {column.decode() for column, _row in cells}, key=lambda letters: (len(letters), letters)
        )
        if last_row * column_index_from_string(last_column) > MAX_CELLS:
            raise UserError(
                _("Something is written as far out as cell %s. Delete it.") % f"{last_column}{last_row}"
            )


def _cells(sheet: CalamineSheet) -> list[list[str]]:
    """Return a sheet's cells as text, with a merged cell repeated in each of its rows."""
    rows = [[_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, time) and not cell.second:
        return f"{cell.hour}:{cell.minute:02}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, date):
        return cell.isoformat()
    return str(cell).replace("\r\n", "\n").replace("\ufeff", "")
