"""Reads and writes articles as JSON Lines, and reads JSON that holds a list of them."""

import json
import re
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from knowledge.files.rows import Row, check_count, row_name
from knowledge.import_export import peers
from knowledge.models import Values


def is_json(name: str, text: str) -> bool:
    return name.lower().endswith((".json", ".jsonl")) or bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def read(text: str, list_name: str = "articles") -> list[Row]:
    """Read the text as one JSON document, or else as JSON Lines. An object may hold the list as `list_name`."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        return _read_lines(text, error)
    if isinstance(document, dict):
        lists = (document[name] for name in (list_name, "results") if isinstance(document.get(name), list))
        document = next(lists, document)
    items = document if isinstance(document, list) else [document]
    check_count(len(items))
    return [_row_from_item(number, item) for number, item in enumerate(items, 1)]


def _read_lines(text: str, document_error: Exception) -> list[Row]:
    """Read JSON Lines. If the text starts like a single document, report that document's error instead."""
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    first_line = next(iter(lines.values()), "").strip()
    if first_line.startswith("[") or first_line == "{":
        return [_error_row(getattr(document_error, "lineno", 1), document_error)]
    check_count(len(lines))
    return [_row_from_line(number, line) for number, line in lines.items()]


def _row_from_line(number: int, line: str) -> Row:
    try:
        return _row_from_item(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return _error_row(number, error)


def _error_row(number: int, error: Exception) -> Row:
    return Row(row_name(number), {}, _("This is not valid JSON: %s") % getattr(error, "msg", error))


def _row_from_item(number: int, item: Any) -> Row:
    if isinstance(item, dict):
        return Row(row_name(number), peers.from_messages(item))
    return Row(row_name(number), {}, _("Each article must be a JSON object."))


def write(articles: Iterable[Values]) -> bytes:
    return "".join(json.dumps(article, ensure_ascii=False) + "\n" for article in articles).encode()
