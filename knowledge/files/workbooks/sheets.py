"""Turns each visible sheet of a workbook into a grid of the text that it shows."""

import io
import re
from datetime import date, datetime, time, timedelta
from typing import Any
from zipfile import ZipFile, is_zipfile

from django.utils.translation import gettext as _
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import from_excel
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from knowledge.files import number_formats
from knowledge.files.grids import HEADER_WITHIN, WPS_PICTURE, Grid, GridRow, Omissions, Omitted
from knowledge.files.rows import check_count, check_extent, check_unpacked
from knowledge.files.workbooks import formulas, ods, xls, xlsx
from knowledge.files.workbooks.appearance import Appearance, Position
from knowledge.tenants.exceptions import UserError
from knowledge.text.markup import with_address

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>(?!</)')
_PICTURE_FORMULA = re.compile(r"\b(?:DISPIMG|IMAGE)\(", re.IGNORECASE)


def read(data: bytes) -> list[Grid]:
    """Return a grid for each sheet. That of a hidden sheet has no rows, and says so."""
    try:
        looks = _appearances(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = []
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                look = looks.get(sheet.name) or Appearance()
                grids.append(_Sheet(book.get_sheet_by_name(sheet.name), look).grid())
            else:
                grids.append(Grid(sheet.name, [], [_("The sheet “%s” is hidden.") % sheet.name]))
    except UserError:
        raise
    except Exception as error:  # Each library fails in ways of its own.
        raise UserError(
            _("This spreadsheet is damaged or has a password. Save it again without one.")
        ) from error
    return grids


def _appearances(data: bytes) -> dict[str, Appearance]:
    if not is_zipfile(io.BytesIO(data)) or not data.startswith(b"PK"):
        return xls.appearances(data)
    archive = ZipFile(io.BytesIO(data))
    check_unpacked(archive)
    names = archive.namelist()
    if "word/document.xml" in names:
        raise UserError(_("This is a Word file. Add it under Documents, where it can be turned into drafts."))
    if "xl/workbook.bin" in names:
        raise UserError(_("Save this workbook as xlsx first."))
    if "content.xml" in names:
        return ods.appearances(archive)
    _check_size(archive)
    return xlsx.Workbook(archive).appearances()


def _check_size(archive: ZipFile) -> None:
    """Refuse a workbook that is too large, before it is read."""
    for name in archive.namelist():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
            rows = {int(row) for _column, row in cells}
            check_count(len(rows) - HEADER_WITHIN)
            letters = {column.decode() for column, _row in cells}
            check_extent(max(rows), max(map(column_index_from_string, letters)))


class _Sheet:
    def __init__(self, sheet: CalamineSheet, look: Appearance) -> None:
        self.sheet = sheet
        self.look = look
        self.values = {
            (row, column): value
            for row, values in enumerate(sheet.to_python(skip_empty_area=False))
            for column, value in enumerate(values)
            if value != ""
        }
        self.omissions = Omissions(sheet.name)
        self.bare: dict[Position, str] = {}
        self.emptied: set[Position] = set()

    def grid(self) -> Grid:
        self._follow_formulas()
        origins = self._origins()
        width = max((column for _row, column in origins), default=0) + 1
        rows: dict[int, list[str]] = {}
        for (row, column), origin in sorted(origins.items()):
            if row in self.look.hidden_rows:
                self.omissions.add(Omitted.HIDDEN_ROW, str(row + 1))
            elif column in self.look.hidden_columns:
                self.omissions.add(Omitted.HIDDEN_COLUMN, get_column_letter(column + 1))
            elif text := self._cell(origin, (row + 1, column)):
                rows.setdefault(row + 1, [""] * width)[column] = text
        filled = [GridRow(number, cells) for number, cells in rows.items() if any(map(str.strip, cells))]
        return Grid(self.sheet.name, filled, self.omissions.sentences(), self.bare, self.emptied)

    def _follow_formulas(self) -> None:
        for position, formula in self.look.formulas.items():
            if link := formulas.hyperlink(formula, lambda cell: _plain(self.values.get(cell, ""))):
                address, label = link
                self.look.links[position] = address
                self.look.errors.discard(position)
                if not self.values.get(position):
                    self.values[position] = label
            elif _PICTURE_FORMULA.search(formula):
                self.look.pictures.add(position)

    def _origins(self) -> dict[Position, Position]:
        """Return, for each cell that shows something, where that comes from. A merged cell fills all its rows."""
        origins = {cell: cell for cell in (*self.values, *self.look.pictures, *self.look.errors)}
        last_row = max((row for row, _column in origins), default=0)
        for (top, left), (bottom, _right) in self.sheet.merged_cell_ranges or []:
            if (top, left) in origins:
                origins |= {(row, left): (top, left) for row in range(top, min(bottom, last_row) + 1)}
        return origins

    def _cell(self, origin: Position, place: Position) -> str:
        """Return a cell's text, and note what it leaves out. `place` has the row's number, as in a grid."""
        value = self.values.get(origin, "")
        code = self.look.formats.get(origin, "")
        text = self.look.texts[origin] if origin in self.look.texts else _shown(value, code)
        text = text.replace("\r\n", "\n").replace("\ufeff", "")
        if omitted := self._omitted_from(origin, text):
            self.omissions.add_cell(omitted, *place)
            if omitted != Omitted.STRUCK or not text.strip():
                self.emptied.add(place)
                return ""
        linked = with_address(text, self.look.links.get(origin, ""))
        if moment := _moment(value, code):
            self.bare[place] = moment
        elif linked != text:
            self.bare[place] = text
        return linked

    def _omitted_from(self, cell: Position, text: str) -> Omitted | None:
        if cell in self.look.pictures or WPS_PICTURE.match(text):
            return Omitted.PICTURE
        if cell in self.look.errors:
            return Omitted.ERROR
        return Omitted.STRUCK if cell in self.look.struck else None


def _shown(value: Any, code: str) -> str:
    if isinstance(value, bool) or not code:
        return _plain(value)
    return number_formats.shown(value, code)


def _moment(value: Any, code: str) -> str:
    """Return a date or a time in full, whatever part of it the cell shows, or else an empty string."""
    is_serial = isinstance(value, int | float) and 0 <= value <= number_formats.LAST_DAY
    if is_serial and code and number_formats.is_date_format(code):
        value = from_excel(value)
    return _plain(value) if isinstance(value, date | time | timedelta) else ""


def _plain(value: Any) -> str:
    if isinstance(value, float):
        return number_formats.general(value)
    if isinstance(value, time) and not value.second:
        return f"{value.hour}:{value.minute:02}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date) else str(value)
