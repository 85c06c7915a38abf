"""Writes a merchant's articles in forms that import back unchanged."""

import csv
import io
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter

from knowledge.articles.serializers import ArticleFieldsSerializer
from knowledge.files.columns import EXPORTED, FOR_CHAINS
from knowledge.files.grids import guard_formula
from knowledge.import_export import json_files, markdown_files, tables
from knowledge.import_export.article_files import pack
from knowledge.models import Article, Values

EXTENSIONS = {"xlsx": "xlsx", "csv": "csv", "jsonl": "jsonl", "markdown": "zip"}
COLUMN_WIDTHS = {"content": 60, "synonyms": 28, "boundary": 28}
DEFAULT_COLUMN_WIDTH = 16


def articles() -> list[Values]:
    """Return all the merchant's articles, in the article format."""
    queryset = Article.objects.select_related("category__parent", "shop").order_by("pk")
    return list(ArticleFieldsSerializer(queryset, many=True).data)


def export(kind: str) -> bytes:
    if kind == "jsonl":
        return json_files.write(articles())
    if kind == "markdown":
        return pack(markdown_files.write(articles()))
    rows = _table(articles())
    return as_csv(rows) if kind == "csv" else _as_workbook(rows)


def _table(exported: list[Values]) -> list[list[str]]:
    """Return a header and a row for each article. A chain's columns are left out when nothing uses them."""
    names = [
        name
        for name in EXPORTED
        if name not in FOR_CHAINS or any(article[name] is not None for article in exported)
    ]
    rows = [[EXPORTED[name] for name in names]]
    for article in exported:
        rows.append([_cell(name, article[name]) for name in names])
    return rows


def _cell(name: str, value: Any) -> str:
    if name in tables.WORDS:
        return tables.WORDS[name][value].split()[0]
    if isinstance(value, bool):
        return "是" if value else "否"
    if name == "topics" and value == []:
        return tables.NO_TOPIC
    if isinstance(value, list):
        text = "\n".join(value)
        if any(tables.TAG_SEPARATORS.search(item) for item in value):
            text += "\n"  # This tells the importer to split at line breaks only.
        return text
    return value or ""


def as_csv(rows: list[list[Any]]) -> bytes:
    """Return the rows as CSV in UTF-8. It has a BOM, or Excel would take it for GBK."""
    text = io.StringIO()
    csv.writer(text).writerows([guard_formula(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_workbook(rows: list[list[str]]) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("问答")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(EXPORTED, 1):
        sheet.column_dimensions[get_column_letter(number)].width = COLUMN_WIDTHS.get(
            name, DEFAULT_COLUMN_WIDTH
        )
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            # Every cell is text, even after an equals sign.
            cell.data_type = "s"
            cell.number_format = "@"
            cell.alignment = wrapped
        sheet.append(cells)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
