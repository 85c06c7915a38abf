"""Drafts from a sheet or JSON, and drafts as folders of Markdown."""

from collections.abc import Iterable, Iterator

import yaml
from django.utils.translation import gettext as _

from drafts.intake.material import Material, MaterialFieldsSerializer
from drafts.models import Draft
from knowledge.files import columns, grids
from knowledge.files.charsets import decode
from knowledge.files.rows import Row, check_size, row_name
from knowledge.import_export import json_files
from knowledge.import_export.importer import refuse_errors
from knowledge.import_export.markdown_files import file_name
from knowledge.tenants.exceptions import UserError
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.web.fields import one_line, printable

_FIELDS = {"type": "type", "类型": "type", "source": "source", "来源": "source", "出处": "source"}
_ARTICLE_FIELDS = {"title": "title", "question": "title", "content": "content"}


def read(name: str, data: bytes) -> list[Material]:
    """A file with an error gives nothing."""
    check_size(len(data))
    if json_files.is_json(name, text := decode(data) or ""):
        rows = json_files.read(text, "drafts")
    else:
        rows = [row for grid in grids.from_file(data) for row in _rows(grid)]
    if not rows:
        raise UserError(
            _("No drafts were found. The file needs a title (标题) and a content (内容) for each.")
        )
    materials = []
    for row in rows:
        checked = MaterialFieldsSerializer(
            data={_field_of(header): value for header, value in row.fields.items()}
        )
        if checked.is_valid():
            materials.append(
                Material(
                    **checked.validated_data | {"source": checked.validated_data["source"] or name[-500:]}
                )
            )
        else:
            row.error = row.error or printable(one_line(checked.errors))
    refuse_errors(rows)
    return materials


def _field_of(header: str) -> str:
    return _FIELDS.get(alphanumeric(normalise(header))) or _ARTICLE_FIELDS.get(columns.field_of(header), "")


def _rows(grid: grids.Grid) -> Iterator[Row]:
    header: list[str] = []
    for number, cells in grid.rows:
        if header and cells != header:
            error = _(
                "It has more cells than the header. Put quotation marks around text that holds a comma."
            )
            yield Row(
                row_name(number), dict(zip(header, cells, strict=False)), error * any(cells[len(header) :])
            )
        elif {"title", "content"} <= set(map(_field_of, cells[:60])):
            header = cells


def write(drafts: Iterable[Draft]) -> dict[str, bytes]:
    files = {}
    for draft in drafts:
        names = ("number", "title", "type", "source", "category", "synonyms")
        front = {name: getattr(draft, name) for name in names} | {
            "tags": draft.all_tags,
            "related": [f"[[{related['title']}]]" for related in draft.related],
            "status": str(draft.fate),
            "created": draft.day,
        }
        header = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=10**6)
        folder = f"{draft.number}-{file_name(draft.title)}"
        files[f"{folder}/draft.md"] = f"---\n{header}---\n\n{draft.content}\n".encode()
        files[f"{folder}/merge.md"] = _advice(draft).encode()
    return files


def _advice(draft: Draft) -> str:
    target = f" → [[{draft.target}]]" if draft.target else ""
    lines = [
        f"# {draft.get_advised_display()}{target}",
        "",
        f"{draft.get_sureness_display()}：{draft.reason}",
        "",
    ]
    lines += [
        f"{n}. [[{c['title']}]] {c['relevance']:.0%} {c['reason']}" for n, c in enumerate(draft.candidates, 1)
    ]
    return "\n".join(lines).rstrip() + "\n"
