"""Reads a file of articles. Its kind is told from its content, since names are often wrong."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from knowledge.files import columns, grids, sources
from knowledge.files.charsets import as_utf8, decode
from knowledge.files.rows import DAMAGED_ARCHIVE, MAX_BYTES, Row, check_count, check_size
from knowledge.import_export import json_files, markdown_files, tables
from knowledge.tenants.exceptions import UserError


@dataclass(frozen=True)
class Contents:
    rows: list[Row]
    left_out: list[str] = field(default_factory=list)  # Columns and sheets that were not understood.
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
    """A folder of Markdown files is read as an archive of them."""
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
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def read(name: str, data: bytes, mapping: list[str] | None = None, *, has_header: bool = True) -> Contents:
    """`mapping` names each column's field, for a table whose header does not."""
    check_size(len(data))
    if data.startswith(b"PK") and (notes := _markdown_archive(data)) is not None:
        return Contents(notes)
    if grids.is_workbook(data):
        return _tables(grids.from_workbook(data), mapping, has_header)
    text = decode(data)
    if text is None or data.startswith(b"%PDF"):
        raise UserError(
            _(
                "This kind of file cannot be read. Use xlsx, xls, CSV, TSV, JSON, JSON Lines or Markdown. If it is one of them, name its encoding."
            )
        )
    if json_files.is_json(name, text):
        return Contents(json_files.read(text))
    if name.lower().endswith(".md"):
        return Contents([markdown_files.read(name, data)])
    return _tables([grids.from_text(text)], mapping, has_header)


def _markdown_archive(data: bytes) -> list[Row] | None:
    """Read the Markdown files of a zip. Return None for a workbook, which is a zip as well."""
    try:
        if {"[Content_Types].xml", "mimetype"} & set(zipfile.ZipFile(io.BytesIO(data)).namelist()):
            return None
    except DAMAGED_ARCHIVE:
        return None
    notes = [file for file in sources.in_archive(data) if file.path.endswith(".md")]
    return [markdown_files.read(file.path, file.read()) for file in notes]


def _tables(found: list[grids.Grid], mapping: list[str] | None, has_header: bool) -> Contents:
    found = [grid for grid in found if grid.rows]
    check_count(sum(len(grid.rows) for grid in found) - grids.HEADER_WITHIN)
    if mapping and not columns.is_usable(mapping):
        raise UserError(_("Choose one column for the answer, and at least one for the question."))
    layouts = [
        tables.SheetLayout(mapping, tables.first_full_row(grid) + has_header)
        if mapping
        else tables.find_layout(grid)
        for grid in found
    ]
    if not mapping and any(layout and layout.skip for layout in layouts):
        # Beside sheets with a header, one without is a page of instructions.
        layouts = [layout if layout and layout.skip else None for layout in layouts]
    known = [(grid, layout) for grid, layout in zip(found, layouts, strict=True) if layout]
    if found and not known:
        raise UnclearColumns(_sample(found[0], tables.first_full_row(found[0])))
    rows = [row for grid, layout in known for row in tables.read(grid, layout, one_of_several=len(found) > 1)]
    check_count(len(rows))
    left_out = [grid.name for grid, layout in zip(found, layouts, strict=True) if not layout]
    for grid, layout in known:
        header = grid.rows[layout.skip - 1][1] if layout.skip else []
        left_out += [
            cell for cell, name in zip(header, layout.fields, strict=False) if cell.strip() and not name
        ]
    if not known:
        return Contents([])
    grid, layout = known[0]
    return Contents(
        rows, list(dict.fromkeys(left_out)), _sample(grid, max(layout.skip - 1, 0)), layout.fields
    )


def _sample(grid: grids.Grid, start: int) -> list[list[str]]:
    return [[cell[:40] for cell in cells[:30]] for _number, cells in grid.rows[start : start + 3]]
