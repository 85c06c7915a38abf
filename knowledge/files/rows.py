"""The row that file readers give to importers, and the limits on a file's size."""

import zlib
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _

from knowledge.tenants.exceptions import UserError

MAX_BYTES = 20 * 1024 * 1024
MAX_UNPACKED = 10 * MAX_BYTES
MAX_ROWS = 50_000
# What zipfile raises for a damaged or encrypted archive.
DAMAGED_ARCHIVE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Row:
    """One item read from a file. `place` is where a person finds it; `fields` are in the article format."""

    place: str
    fields: dict[str, Any]
    error: str = ""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(_("The file is larger than 20 MB. Split it."))


def check_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise UserError(_("The file has more than 50,000 rows. Split it."))


def row_name(number: int) -> str:
    return _("Row %d") % number


def check_unpacked(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise UserError(_("Unpacked, the file is larger than 200 MB. Split it."))
