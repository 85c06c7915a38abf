"""JSON Lines, or JSON with a list of articles."""

import json
import re
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from knowledge.files.rows import Row, check_count, row_name
from knowledge.models import Values


def is_json(name: str, text: str) -> bool:
    return name.lower().endswith((".json", ".jsonl")) or bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def read(text: str, list_name: str = "articles") -> list[Row]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if lines and (lines[0][1].lstrip().startswith("[") or lines[0][1].strip() == "{"):
            return [_unreadable(getattr(error, "lineno", 1), error)]
        check_count(len(lines))
        return [_line(number, line) for number, line in lines]
    if isinstance(document, dict):
        lists = (document[name] for name in (list_name, "results") if isinstance(document.get(name), list))
        document = next(lists, document)
    items = document if isinstance(document, list) else [document]
    check_count(len(items))
    return [_item(number, item) for number, item in enumerate(items, 1)]


def _line(number: int, line: str) -> Row:
    try:
        return _item(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return _unreadable(number, error)


def _unreadable(number: int, error: Exception) -> Row:
    return Row(row_name(number), {}, _("This is not valid JSON: %s") % getattr(error, "msg", error))


def _item(number: int, item: Any) -> Row:
    if isinstance(item, dict):
        return Row(row_name(number), item)
    return Row(row_name(number), {}, _("Each article must be a JSON object."))


def write(articles: Iterable[Values]) -> bytes:
    return "".join(json.dumps(article, ensure_ascii=False) + "\n" for article in articles).encode()
