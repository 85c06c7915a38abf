"""A sheet as plain text, with sentences that name whatever was left out of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple, Self

from django.utils.translation import gettext_lazy as _
from openpyxl.utils import get_column_letter

HEADER_WITHIN = 20  # A header is looked for in this many rows from the top.
MAX_NAMED = 20
# What WPS saves as the value of a cell that holds a picture, in CSV too.
WPS_PICTURE = re.compile(r'\s*=?@?(?:_xlfn\.)?DISPIMG\("ID_')
SERIAL_HEADER = re.compile(r"序号|序號|编号|行号|序|no\.?|id|#", re.IGNORECASE)


class GridRow(NamedTuple):
    number: int  # As a spreadsheet shows it.
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """Hidden rows and empty rows are left out. A hidden column is blank, so the others keep their places."""

    name: str
    rows: list[GridRow]
    left_out: list[str] = field(default_factory=list)
    # Cells are given by their row's number and their column's index.
    bare: dict[tuple[int, int], str] = field(default_factory=dict)
    emptied: set[tuple[int, int]] = field(default_factory=set)  # All that these held was left out.

    def bare_cells(self, row: GridRow) -> list[str]:
        """Return a row for use as data: its links have no addresses, and its dates are in full."""
        return [self.bare.get((row.number, column), cell) for column, cell in enumerate(row.cells)]

    def as_data(self) -> Self:
        return replace(self, rows=[GridRow(row.number, self.bare_cells(row)) for row in self.rows], bare={})

    def without_numbered_blanks(self) -> Self:
        """Drop the rows that hold only a serial number: a template numbers rows that nobody has filled in."""
        for row in self.rows[:HEADER_WITHIN]:
            for column, cell in enumerate(row.cells):
                if SERIAL_HEADER.fullmatch(cell.strip()):
                    return self._without_numbers_in(column)
        is_numbered = sum(_is_serial(row.cells[0]) for row in self.rows) > len(self.rows) / 2
        return self._without_numbers_in(0) if is_numbered else self

    def _without_numbers_in(self, column: int) -> Self:
        def is_blank(cells: list[str]) -> bool:
            return all(not cell.strip() or (i == column and _is_serial(cell)) for i, cell in enumerate(cells))

        kept = [row for row in self.rows if not is_blank(row.cells)]
        return replace(self, rows=kept) if kept else self


def _is_serial(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[(（]?\d{1,5}[.、)）]?\s*", cell))


def left_out_of(grids: Iterable[Grid]) -> list[str]:
    return [sentence for grid in grids for sentence in grid.left_out]


def unknown_columns(headers: list[str]) -> list[str]:
    return [_("Columns or keys that are not used: %s.") % listed(headers)] if headers else []


class Omitted(Enum):
    HIDDEN_ROW = _("Hidden rows: %s.")
    HIDDEN_COLUMN = _("Hidden columns: %s.")
    STRUCK = _("Text that is struck through: %s.")
    PICTURE = _("Pictures in cells: %s.")
    ERROR = _("Formulas with an error, or with no saved result: %s.")


class Omissions:
    """Collects the places of what a sheet leaves out, by kind."""

    def __init__(self, sheet: str = "") -> None:
        self.prefix = f"{sheet}: " if sheet else ""
        self.places: dict[Omitted, dict[str, None]] = {}

    def add(self, kind: Omitted, place: str) -> None:
        self.places.setdefault(kind, {})[place] = None

    def add_cell(self, kind: Omitted, number: int, column: int) -> None:
        place = {"row": number, "column": get_column_letter(column + 1)}
        self.add(kind, _("row %(row)d, column %(column)s") % place)

    def sentences(self) -> list[str]:
        return [self.prefix + kind.value % listed(list(places)) for kind, places in self.places.items()]


def listed(names: list[str]) -> str:
    """Join the first few names, and say how many there are when some are not shown."""
    shown = "、".join(names[:MAX_NAMED])
    return (
        shown
        if len(names) <= MAX_NAMED
        else _("%(some)s… (%(count)d in all)") % {"some": shown, "count": len(names)}
    )
