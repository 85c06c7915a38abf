"""One Markdown file an article: the answer as its body, the rest as front matter."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePosixPath

import yaml
from django.utils.translation import gettext as _

from knowledge.files.charsets import decode
from knowledge.files.rows import Row
from knowledge.import_export.tables import LOCKS
from knowledge.models import Values
from knowledge.text.markup import FRONT_MATTER

MAX_FILE = 200_000


def read(path: str, data: bytes) -> Row:
    text = decode(data) if len(data) <= MAX_FILE else None
    if text is None:
        return Row(path, {}, _("This is not a short text file."))
    front = FRONT_MATTER.match(text)
    try:
        # Every value stays text: a key of 007 or a tag of "no" must not turn into something else.
        fields = yaml.load(front[1] or "", yaml.BaseLoader) or {} if front else {}
        fields = {name: _plain(name, value) for name, value in fields.items()}
    except (yaml.YAMLError, AttributeError, RecursionError):
        return Row(path, {}, _("The front matter between the --- lines is not valid YAML."))
    return Row(
        path, {"title": PurePosixPath(path).stem, **fields, "content": text[front.end() if front else 0 :]}
    )


def _plain(name: str, value: object) -> object:
    if name == "locked" and isinstance(value, str):
        return LOCKS.get(value.lower(), value)
    if name in ("synonyms", "tags", "shops", "topics") and isinstance(value, str):
        return [value] if value else None
    return None if isinstance(value, dict) else value


def write(articles: Iterable[Values]) -> dict[str, bytes]:
    files = {}
    for article in articles:
        front = {name: "" if value is None else value for name, value in article.items() if name != "content"}
        folders = [file_name(article[name]) for name in ("parent_category", "category") if article[name]]
        name = f"{file_name(article['title'])}-{sha256(article['key'].encode()).hexdigest()[:8]}.md"
        text = f"---\n{yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=10**6)}---\n\n{article['content']}\n"
        files["/".join([*folders, name])] = text.encode()
    return files


def file_name(text: str) -> str:
    return re.sub(r"\W+", "-", text)[:40].strip("-_") or "untitled"
