"""The row that file readers give to importers, and the limits on a file's size."""

import zlib
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from knowledge.tenants.exceptions import UserError

T = TypeVar("T")
MAX_BYTES = 20 * 1024 * 1024
MAX_UNPACKED = 10 * MAX_BYTES
MAX_ROWS = 50_000
MAX_CELLS = 5_000_000
# What zipfile raises for a damaged or encrypted archive.
DAMAGED_ARCHIVE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Row:
    """One item read from a file. `place` is where a person finds it; `fields` are in the article format."""

    place: str
    fields: dict[str, Any]
    error: str = ""
    sheet_category: str = ""  # Set when its category is only the name of its sheet.


@dataclass(frozen=True)
class FileRows(Generic[T]):
    """What a file holds, and sentences that name what was left out of it."""

    rows: list[T]
    left_out: list[str] = field(default_factory=list)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(_("The file is larger than 20 MB. Split it."))


def check_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise UserError(_("The file has more than 50,000 rows. Split it."))


def check_extent(rows: int, columns: int) -> None:
    """Refuse a sheet with a far-off cell. The reader fills in the whole rectangle, which would take gigabytes."""
    if rows * columns > MAX_CELLS:
        raise UserError(
            _("Something is written as far out as cell %s. Delete it.")
            % f"{get_column_letter(columns)}{rows}"
        )


def row_name(number: int) -> str:
    return _("Row %d") % number


def check_unpacked(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise UserError(_("Unpacked, the file is larger than 200 MB. Split it."))
