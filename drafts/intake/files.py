"""Reads drafts from a sheet or JSON, and exports drafts as folders of Markdown."""

from collections.abc import Iterable, Iterator

import yaml
from django.utils.translation import gettext as _

from drafts.intake.material import MAX_SOURCE, Material, MaterialFieldsSerializer
from drafts.models import Draft
from knowledge.files import columns, grids, spreadsheets
from knowledge.files.charsets import decode
from knowledge.files.rows import FileRows, Row, check_size, row_name
from knowledge.import_export import json_files
from knowledge.import_export.importer import refuse_errors
from knowledge.import_export.markdown_files import file_name
from knowledge.tenants.exceptions import UserError
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.web.fields import one_line, printable

_FIELDS = {"type": "type", "类型": "type", "source": "source", "来源": "source", "出处": "source"}
_ARTICLE_FIELDS = {"title": "title", "question": "title", "content": "content"}
MAX_HEADER_CELLS = 60


def read(name: str, data: bytes) -> FileRows[Material]:
    """Return the material in a file. An error in any row refuses the whole file."""
    check_size(len(data))
    text = decode(data) or ""
    if json_files.is_json(name, text):
        rows = json_files.read(text, "drafts")
        left_out = []
    else:
        all_grids = spreadsheets.from_file(data)
        rows = [row for grid in all_grids for row in _rows(grid)]
        left_out = grids.left_out_of(all_grids)
    if not rows:
        raise UserError(
            _("No drafts were found. The file needs a title (标题) and a content (内容) for each.")
        )
    materials = []
    for row in rows:
        serializer = MaterialFieldsSerializer(
            data={_field_of(header): value for header, value in row.fields.items()}
        )
        if serializer.is_valid():
            fields = serializer.validated_data
            source = fields["source"] or name[-MAX_SOURCE:]
            materials.append(Material(**fields | {"source": source}))
        else:
            row.error = row.error or printable(one_line(serializer.errors))
    refuse_errors(rows)
    headers = dict.fromkeys(header for row in rows for header in row.fields)
    unknown = [printable(header) for header in headers if header.strip() and not _field_of(header)]
    return FileRows(materials, left_out + grids.unknown_columns(unknown))


def _field_of(header: str) -> str:
    return _FIELDS.get(alphanumeric(normalise(header))) or _ARTICLE_FIELDS.get(columns.field_of(header), "")


def _rows(grid: grids.Grid) -> Iterator[Row]:
    """Yield the rows below the header, which is the first row that names a title and a content."""
    header: list[str] = []
    for number, cells in grid.rows:
        if any((number, i) in grid.emptied and _field_of(name) == "content" for i, name in enumerate(header)):
            continue  # It is named among what was left out.
        if header and cells != header:
            row = Row(row_name(number), dict(zip(header, cells, strict=False)))
            if any(cells[len(header) :]):
                row.error = _(
                    "It has more cells than the header. Put quotation marks around text that holds a comma."
                )
            yield row
        elif {"title", "content"} <= set(map(_field_of, cells[:MAX_HEADER_CELLS])):
            header = cells


def write(drafts: Iterable[Draft]) -> dict[str, bytes]:
    """Return the files of an export by their paths: a draft.md and a merge.md for each draft."""
    files = {}
    for draft in drafts:
        names = ("number", "title", "type", "source", "category", "synonyms")
        front_matter = {name: getattr(draft, name) for name in names} | {
            "tags": draft.all_tags,
            "related": [f"[[{related['title']}]]" for related in draft.related],
            "status": str(draft.fate),
            "created": draft.day,
        }
        header = yaml.safe_dump(front_matter, allow_unicode=True, sort_keys=False, width=10**6)
        folder = f"{draft.number}-{file_name(draft.title)}"
        files[f"{folder}/draft.md"] = f"---\n{header}---\n\n{draft.content}\n".encode()
        files[f"{folder}/merge.md"] = _advice_as_markdown(draft).encode()
    return files


def _advice_as_markdown(draft: Draft) -> str:
    target = f" → [[{draft.target}]]" if draft.target else ""
    lines = [
        f"# {draft.get_advised_display()}{target}",
        "",
        f"{draft.get_sureness_display()}：{draft.reason}",
        "",
    ]
    for number, candidate in enumerate(draft.candidates, 1):
        lines.append(f"{number}. [[{candidate['title']}]] {candidate['relevance']:.0%} {candidate['reason']}")
    return "\n".join(lines).rstrip() + "\n"
