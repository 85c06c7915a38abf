"""Reads and writes an article as a Markdown file: the answer is its body, and the rest is front matter."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePosixPath

import yaml
from django.utils.translation import gettext as _

from knowledge.files.charsets import decode
from knowledge.files.reading import left_out_sentences
from knowledge.files.rows import FileRows, Row
from knowledge.import_export.peers import PICTURE
from knowledge.import_export.tables import LOCKS
from knowledge.models import Values
from knowledge.text import markup

MAX_FILE_BYTES = 200_000
_NO_WRAPPING = 10**6  # A line width that YAML never reaches.


def read(path: str, data: bytes) -> FileRows[Row]:
    """Return the file's one article."""
    text = decode(data) if len(data) <= MAX_FILE_BYTES else None
    if text is None:
        return FileRows([Row(path, {}, _("This is not a short text file."))])
    front = markup.FRONT_MATTER.match(text)
    try:
        fields = _front_matter_fields(front[1] or "") if front else {}
    except (yaml.YAMLError, AttributeError, RecursionError):
        return FileRows([Row(path, {}, _("The front matter between the --- lines is not valid YAML."))])
    body = text[front.end() :] if front else text
    left_out = []
    if "key" not in fields:  # A file with a key is our own export, and is taken literally.
        comments, struck = markup.unseen_in(body)
        left_out = [
            f"{path}: {sentence}"
            for sentence in left_out_sentences(
                struck=struck, hidden=comments, pictures=len(PICTURE.findall(body))
            )
        ]
        body = markup.CALLOUT.sub("", markup.with_addresses(PICTURE.sub("", markup.as_seen(body))))
    return FileRows([Row(path, {"title": PurePosixPath(path).stem, **fields, "content": body})], left_out)


def _front_matter_fields(source: str) -> Values:
    # Every value stays text: a key of 007 or a tag of "no" must not turn into something else.
    fields = yaml.load(source, yaml.BaseLoader) or {}
    return {name: _field_value(name, value) for name, value in fields.items()}


def _field_value(name: str, value: object) -> object:
    """Convert a value of the front matter to the type that the article format expects."""
    if name == "locked" and isinstance(value, str):
        return LOCKS.get(value.lower(), value)
    if name in ("synonyms", "tags", "shops", "topics") and isinstance(value, str):
        return [value] if value else None
    return None if isinstance(value, dict) else value


def write(articles: Iterable[Values]) -> dict[str, bytes]:
    """Return each article's file by its path, in folders named for its categories."""
    files = {}
    for article in articles:
        front = {name: "" if value is None else value for name, value in article.items() if name != "content"}
        folders = [file_name(article[name]) for name in ("parent_category", "category") if article[name]]
        key_hash = sha256(article["key"].encode()).hexdigest()[:8]
        name = f"{file_name(article['title'])}-{key_hash}.md"
        front_matter = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=_NO_WRAPPING)
        text = f"---\n{front_matter}---\n\n{article['content']}\n"
        files["/".join([*folders, name])] = text.encode()
    return files


def file_name(text: str) -> str:
    return re.sub(r"\W+", "-", text)[:40].strip("-_") or "untitled"
