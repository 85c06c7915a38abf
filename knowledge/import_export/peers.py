"""The habits of other products' files: FastGPT, MaxKB, Dify and RAGFlow."""

import re
from typing import Any

from knowledge.files.grids import GridRow
from knowledge.files.html import without_formatting
from knowledge.models import Values
from knowledge.text import markup

TITLE_LENGTH = 30  # Of a title that is made from an answer.
PICTURE = re.compile(
    r"!\[\[[^\[\]\n]{1,300}\.(?:png|jpe?g|gif|webp)[^\[\]\n]{0,20}\]\]|!\[[^\[\]\n]{0,300}\]\([^()\n]{1,500}\)"
)
_QUESTION_PREFIX = re.compile(r"(?:问题|问|question|q|user)(\s*[:：]\s*|\s+)", re.IGNORECASE)
_ANSWER_PREFIX = re.compile(r"(答案|回答|答|answer|assistant|a)(\s*[:：]\s*|\s+)", re.IGNORECASE)
_MAXKB_TITLE = re.compile(r"\W*(?:分段|章节|章節|section )(?:标题|標題|title)", re.IGNORECASE)


def has_prefix(cell: str) -> bool:
    found = _QUESTION_PREFIX.match(cell) or _ANSWER_PREFIX.match(cell)
    return bool(found and cell[found.end() :].strip())


def with_answers_whole(rows: list[GridRow]) -> list[GridRow]:
    """In RAGFlow's text files, a line with no delimiter continues the answer above it."""
    joined: list[GridRow] = []
    for number, cells in rows:
        is_question = cells[0].strip().endswith(("?", "？")) or _QUESTION_PREFIX.match(cells[0])
        if len(cells) == 1 and joined and len(joined[-1].cells) == 2 and not is_question:
            joined[-1].cells[1] += f"\n{cells[0]}"
        else:
            joined.append(GridRow(number, list(cells)))
    return joined


def tidy(fields: Values, header: list[str]) -> None:
    """Remove what another product or an editor has added around the question and the answer."""
    for name in ("title", "content"):
        if isinstance(fields.get(name), str):
            fields[name] = without_formatting(fields[name])
    if isinstance(fields.get("synonyms"), list):
        fields["synonyms"] = [
            without_formatting(one) if isinstance(one, str) else one for one in fields["synonyms"]
        ]
    title = fields.get("title") or ""
    content = fields.get("content") or ""
    if not (isinstance(title, str) and isinstance(content, str)):
        return
    _remove_prefixes(fields, title, content)
    if title.startswith("#"):  # MaxKB keeps a Markdown heading as it was.
        fields["title"] = re.sub("^#{1,6} ", "", title)
    if title and not content and _is_fastgpt(header) and fields.get("synonyms"):
        # FastGPT keeps a piece of plain text in `q`, and the ways to find it in its indexes.
        fields["content"] = title
        fields["title"] = fields["synonyms"].pop(0)
    elif content and not (title or fields.get("synonyms")) and any(map(_MAXKB_TITLE.match, header)):
        fields["title"] = next(iter(markup.sentences(content)), content)[:TITLE_LENGTH].rstrip("。")


def _remove_prefixes(fields: Values, title: str, content: str) -> None:
    """One of “Q ” and “A:” may be the text itself, as in “Q 弹” or “A: 牛肉面”, so those go only as a pair."""
    asked = _QUESTION_PREFIX.match(title)
    answered = _ANSWER_PREFIX.match(content)
    if asked and (answered or asked[1].strip()):
        fields["title"] = title[asked.end() :]
    if answered and (asked or (answered[2].strip() and answered[1].lower() != "a")):
        fields["content"] = content[answered.end() :]


def _is_fastgpt(header: list[str]) -> bool:
    return [cell.strip().lower() for cell in header[:2]] == ["q", "a"]


def is_plain_text(fields: Values, header: list[str]) -> bool:
    """Say whether this is FastGPT's piece of text with no answer, and with no way to ask for it."""
    return _is_fastgpt(header) and not fields.get("content")


def from_messages(item: dict[str, Any]) -> dict[str, Any]:
    """Convert an annotation as Dify exports it, a list of chat messages, to the article format."""
    messages = item.get("messages")
    if "content" in item or not isinstance(messages, list):
        return item
    said: dict[str, Any] = {}
    for message in messages:
        if isinstance(message, dict) and "assistant" not in said:
            said[str(message.get("role"))] = message.get("content")
    rest = {name: value for name, value in item.items() if name != "messages"}
    return rest | {"title": said.get("user") or "", "content": said.get("assistant") or ""}
