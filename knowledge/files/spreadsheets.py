"""Reads CSV, TSV and workbooks as grids of the text that they show."""

import csv
import io
import re
from collections import Counter

from django.utils.translation import gettext as _

from knowledge.files import columns
from knowledge.files.charsets import decode
from knowledge.files.grids import HEADER_WITHIN, WPS_PICTURE, Grid, GridRow, Omissions, Omitted
from knowledge.files.rows import MAX_BYTES, row_name
from knowledge.files.workbooks import sheets
from knowledge.files.workbooks.appearance import MAX_COLUMNS
from knowledge.tenants.exceptions import UserError

DELIMITERS = ",\t;|，；"
DELIMITER_SAMPLE = 20_000  # Characters.
TAB_ADVANTAGE = 1.01  # Text is full of commas and has no tabs, so on a tie the tab wins.
_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_FORMULA = "'*[=+\\-@＝＋－＠]"

csv.field_size_limit(MAX_BYTES)


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def _unguard_formula(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def from_file(data: bytes) -> list[Grid]:
    """Read a workbook or delimited text.

    The content tells which it is, since some programs export text under a spreadsheet's name.
    """
    if is_workbook(data):
        return [grid.without_numbered_blanks() for grid in sheets.read(data)]
    if (text := decode(data)) is None:
        raise UserError(
            _("This is not text, or its encoding is unusual. Name the encoding, or save it again as UTF-8.")
        )
    return [from_text(text)]


def from_text(text: str) -> Grid:
    """Read delimited text. The delimiter is guessed, unless a first line such as `sep=;` declares it."""
    # A table that is copied from a chat assistant comes inside a code fence. Blank lines keep the rows' numbers.
    if fenced := re.fullmatch(r"```\w*(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1]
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
    return _grid(rows).without_numbered_blanks()


def _grid(rows: list[list[str]]) -> Grid:
    omissions = Omissions()
    emptied = set()
    for number, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells[:MAX_COLUMNS]):
            if WPS_PICTURE.match(cell):
                omissions.add_cell(Omitted.PICTURE, number, column)
                emptied.add((number, column))
                cells[column] = ""
    filled = [GridRow(number, cells) for number, cells in enumerate(rows, 1) if any(map(str.strip, cells))]
    return Grid("", filled, omissions.sentences(), emptied=emptied)


def _fitness(sample: str, delimiter: str) -> tuple[bool, bool, float]:
    """Score a delimiter. The right one shows a header, or at least gives every row the same width."""
    rows = [row for row in csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True) if row]
    has_header = any(
        columns.is_usable([columns.field_of(cell) for cell in row[:60]]) for row in rows[:HEADER_WITHIN]
    )
    widths = Counter(len(row) for row in rows if len(row) > 1)
    rows_of_usual_width = max(widths.values(), default=0)
    # The commas in an answer that runs over many lines must not outvote the tab before it.
    starts_with_tab = delimiter == "\t" and bool(re.match(r'[^\t\n,"]+\t *[^\s,"]', sample))
    advantage = TAB_ADVANTAGE if delimiter == "\t" else 1
    return has_header, starts_with_tab, rows_of_usual_width * advantage
