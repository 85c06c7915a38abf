"""Reads a file of articles. Its kind is told from its content, since names are often wrong."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from knowledge.files import columns, grids, sources, spreadsheets
from knowledge.files.charsets import as_utf8, decode
from knowledge.files.rows import DAMAGED_ARCHIVE, MAX_BYTES, Row, check_count, check_size
from knowledge.import_export import json_files, markdown_files, peers, tables
from knowledge.models import Values
from knowledge.tenants.exceptions import UserError
from knowledge.web.fields import printable

# How much of a table is shown to the person who names its columns.
SAMPLE_ROWS = 3
SAMPLE_COLUMNS = 30
SAMPLE_CELL_LENGTH = 40
API_ONLY_KEYS = ("id", "version", "hits", "useful", "not_useful", "updated_at")  # Nothing is lost with these.


@dataclass(frozen=True)
class Contents:
    rows: list[Row]
    left_out: list[str] = field(default_factory=list)  # Sentences that name it.
    # The first rows of a table, and what each column was taken for.
    sample: list[list[str]] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)


class UnclearColumns(UserError):
    def __init__(self, sample: list[list[str]]) -> None:
        super().__init__(
            _("It is unclear which columns hold the question and the answer: %s") % "、".join(sample[0])[:200]
        )
        self.sample = sample


def load(path: Path, encoding: str = "") -> bytes:
    """Return a file's bytes. A folder of Markdown files is returned as a zip of them."""
    if not path.is_dir():
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        check_size(len(data))
        return as_utf8(data, encoding)
    files = sorted(file for file in path.rglob("*.md") if file.is_file())
    check_count(len(files))
    check_size(sum(file.stat().st_size for file in files))
    return pack({file.relative_to(path).as_posix(): as_utf8(file.read_bytes(), encoding) for file in files})


def pack(files: dict[str, bytes]) -> bytes:
    """Return a zip of these files."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def read(name: str, data: bytes, mapping: list[str] | None = None, *, has_header: bool = True) -> Contents:
    """Read the articles in a file. `mapping` names each column's field, for a table whose header does not."""
    check_size(len(data))
    if data.startswith(b"PK"):
        notes = _markdown_archive(data)
        if notes is not None:
            return notes
    if spreadsheets.is_workbook(data):
        return _read_tables(spreadsheets.from_file(data), mapping, has_header)
    text = decode(data)
    if text is None or data.startswith(b"%PDF"):
        raise UserError(
            _(
                "This kind of file cannot be read. Use xlsx, xls, CSV, TSV, JSON, JSON Lines or Markdown. If it is one of them, name its encoding."
            )
        )
    if json_files.is_json(name, text):
        return _read_json(text)
    if name.lower().endswith(".md"):
        return _read_notes([sources.held(name, data)])
    return _read_tables([spreadsheets.from_text(text)], mapping, has_header)


def _read_json(text: str) -> Contents:
    rows = json_files.read(text)
    for row in rows:
        if "key" not in row.fields:
            row.fields = _with_own_names(row.fields)
            peers.tidy(row.fields, header=[])
    if '"messages"' in text and all(row.fields.keys() == {"title", "content"} for row in rows):
        rows = tables.joined_by_answer(rows)  # Dify has an annotation for each way to ask.
    return Contents(rows, _unknown_keys(rows))


def _with_own_names(fields: Values) -> Values:
    """Rename a question and an answer that are under a name which a column may have, such as q and a."""
    renamed = dict(fields)
    for name in fields.keys() - columns.EXPORTED.keys():
        own = {columns.QUESTION: "title", "title": "title", "content": "content"}.get(columns.field_of(name))
        if own and own not in renamed:
            renamed[own] = renamed.pop(name)
    return renamed


def _unknown_keys(rows: list[Row]) -> list[str]:
    keys = dict.fromkeys(printable(str(key))[:SAMPLE_CELL_LENGTH] for row in rows for key in row.fields)
    return grids.unknown_columns(
        [key for key in keys if key not in columns.EXPORTED and key not in API_ONLY_KEYS]
    )


def _read_notes(files: list[sources.SourceFile]) -> Contents:
    notes = [
        markdown_files.read(file.path, file.read()) for file in files if file.path.lower().endswith(".md")
    ]
    rows = [row for note in notes for row in note.rows]
    left_out = [sentence for note in notes for sentence in note.left_out][: grids.MAX_NAMED]
    if others := [file.path for file in files if not file.path.lower().endswith(".md")]:
        left_out.append(_("Files that are not Markdown: %s.") % grids.listed(others))
    return Contents(rows, left_out + _unknown_keys(rows))


def _markdown_archive(data: bytes) -> Contents | None:
    """Read the Markdown files of a zip. Return None for a workbook, which is a zip as well."""
    try:
        if {"[Content_Types].xml", "mimetype"} & set(zipfile.ZipFile(io.BytesIO(data)).namelist()):
            return None
    except DAMAGED_ARCHIVE:
        return None
    return _read_notes(sources.in_archive(data))


def _read_tables(sheets: list[grids.Grid], mapping: list[str] | None, has_header: bool) -> Contents:
    left_out = grids.left_out_of(sheets)
    sheets = [grid for grid in sheets if grid.rows]
    check_count(sum(len(grid.rows) for grid in sheets) - grids.HEADER_WITHIN)
    layouts = _mapped_layouts(sheets, mapping, has_header) if mapping else _detected_layouts(sheets)
    if not sheets:
        return Contents([], left_out)
    known = [(grid, layout) for grid, layout in zip(sheets, layouts, strict=True) if layout]
    if not known:
        raise UnclearColumns(_sample(sheets[0], tables.first_full_row(sheets[0])))

    rows = []
    for grid, layout in known:
        articles = tables.read(grid, layout, one_of_several=len(sheets) > 1)
        rows += articles.rows
        left_out += articles.left_out
    check_count(len(rows))

    if unclear := [grid.name for grid, layout in zip(sheets, layouts, strict=True) if not layout]:
        left_out.append(_("Sheets with no question and answer columns: %s.") % grids.listed(unclear))
    ignored = dict.fromkeys(header for grid, layout in known for header in _ignored_headers(grid, layout))
    left_out += grids.unknown_columns(list(ignored))
    first_grid, first_layout = known[0]
    sample = _sample(first_grid, max(first_layout.skip - 1, 0))
    return Contents(rows, left_out, sample, first_layout.fields)


def _mapped_layouts(
    sheets: list[grids.Grid], mapping: list[str], has_header: bool
) -> list[tables.SheetLayout | None]:
    """Return each sheet's layout, with the columns that a person has named."""
    if not columns.is_usable(mapping):
        raise UserError(_("Choose one column for the answer, and at least one for the question."))
    header_rows = 1 if has_header else 0
    return [tables.SheetLayout(mapping, tables.first_full_row(grid) + header_rows) for grid in sheets]


def _detected_layouts(sheets: list[grids.Grid]) -> list[tables.SheetLayout | None]:
    """Return each sheet's layout, or None for a sheet that is not understood."""
    layouts = [tables.find_layout(grid) for grid in sheets]
    if any(layout and layout.skip for layout in layouts):
        # Beside sheets with a header, one without is a page of instructions.
        return [layout if layout and layout.skip else None for layout in layouts]
    return layouts


def _ignored_headers(grid: grids.Grid, layout: tables.SheetLayout) -> list[str]:
    header = tables.header_of(grid, layout)
    return [
        cell
        for cell, name in zip(header, layout.fields, strict=False)
        if cell.strip() and not name and not grids.SERIAL_HEADER.fullmatch(cell.strip())
    ]


def _sample(grid: grids.Grid, start: int) -> list[list[str]]:
    rows = grid.rows[start : start + SAMPLE_ROWS]
    return [[cell[:SAMPLE_CELL_LENGTH] for cell in row.cells[:SAMPLE_COLUMNS]] for row in rows]
