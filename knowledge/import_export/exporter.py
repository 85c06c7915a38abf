"""Writes a merchant's articles in forms that import back unchanged."""

from typing import Any

from knowledge.articles.serializers import ArticleFieldsSerializer
from knowledge.files.columns import EXPORTED, FOR_CHAINS
from knowledge.files.sheet_writer import to_csv, to_workbook
from knowledge.import_export import json_files, markdown_files, tables
from knowledge.import_export.article_files import pack
from knowledge.models import Article, Values

EXTENSIONS = {"xlsx": "xlsx", "csv": "csv", "jsonl": "jsonl", "markdown": "zip"}
COLUMN_WIDTHS = {"content": 60, "synonyms": 28, "boundary": 28}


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
    widths = {EXPORTED[name]: width for name, width in COLUMN_WIDTHS.items()}
    return to_csv(rows) if kind == "csv" else to_workbook("问答", rows, widths)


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
