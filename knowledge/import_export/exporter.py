"""Writes a merchant's articles in forms that import back unchanged."""

import csv
import io
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment

from knowledge.articles.serializers import ArticleFieldsSerializer
from knowledge.files.columns import EXPORTED, FOR_CHAINS
from knowledge.files.grids import guard_formula
from knowledge.import_export import json_files, markdown_files, tables
from knowledge.import_export.article_files import pack
from knowledge.models import Article, Values

EXTENSIONS = {"xlsx": "xlsx", "csv": "csv", "jsonl": "jsonl", "markdown": "zip"}


def articles() -> list[Values]:
    return list(
        ArticleFieldsSerializer(
            Article.objects.select_related("category__parent", "shop").order_by("pk"), many=True
        ).data
    )


def export(kind: str) -> bytes:
    if kind == "jsonl":
        return json_files.write(articles())
    if kind == "markdown":
        return pack(markdown_files.write(articles()))
    found = articles()
    names = [name for name in EXPORTED if name not in FOR_CHAINS or any(a[name] is not None for a in found)]
    rows = [
        [EXPORTED[name] for name in names],
        *([_cell(name, article[name]) for name in names] for article in found),
    ]
    return as_csv(rows) if kind == "csv" else _as_workbook(rows)


def _cell(name: str, value: Any) -> str:
    if name in tables.WORDS:
        return tables.WORDS[name][value].split()[0]
    if isinstance(value, bool):
        return "是" if value else "否"
    if name == "topics" and value == []:
        return tables.NO_TOPIC
    if isinstance(value, list):
        return "\n".join(value) + "\n" * any(tables.TAG_SEPARATORS.search(item) for item in value)
    return value or ""


def as_csv(rows: list[list[Any]]) -> bytes:
    """With a BOM, or Excel takes it for GBK."""
    csv.writer(text := io.StringIO()).writerows([guard_formula(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_workbook(rows: list[list[str]]) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("问答")
    sheet.freeze_panes = "A2"
    for letter, name in zip("ABCDEFGHIJKLMNOP", EXPORTED, strict=True):
        sheet.column_dimensions[letter].width = {"content": 60, "synonyms": 28, "boundary": 28}.get(name, 16)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format, cell.alignment = (
                "s",
                "@",
                wrapped,
            )  # Text, even after an equals sign.
        sheet.append(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()
