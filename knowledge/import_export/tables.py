"""Turns a grid into articles, whichever product or person laid it out."""

import re
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from knowledge.files import columns
from knowledge.files.columns import IGNORED, INDEXES, QUESTION
from knowledge.files.grids import HEADER_WITHIN, Grid
from knowledge.files.rows import Row, row_name
from knowledge.models import OnMatch, Status
from knowledge.text.normalise import alphanumeric, normalise

SEPARATORS = re.compile("[\n|｜；;、]")
TAG_SEPARATORS = re.compile("[\n|｜；;、,，]")
NO_TOPIC = "-"
LOCKS = {"": None, "是": True, "否": False, "true": True, "false": False}
# The words for each value of a field. The first word of each is what exports write.
WORDS: dict[str, dict[str, str]] = {
    "status": {
        Status.PUBLISHED: "使用中 已发布 发布 启用 已启用 上线 正常 有效 是",
        Status.DRAFT: "草稿 未发布 待发布",
        Status.ARCHIVED: "已下线 下线 停用 已停用 禁用 已归档 归档 否",
    },
    "on_match": {
        OnMatch.ANSWER: "直接回答",
        OnMatch.TICKET: "回答并跟进",
        OnMatch.HANDOFF: "转给人工 转人工",
    },
}
# Unrelated questions share these answers, so they join no rows.
_STANDS_ALONE = re.compile("(?:(?:不?(?:可以|能|行|支持|是|对|需要|用)|没?有|好)[的哦呢啊]*)?")
_UNNAMED_SHEET = re.compile(r"(?:sheet|工作表|表格?|问答)? ?\d*")


@dataclass(frozen=True)
class SheetLayout:
    fields: list[str]  # By column.
    skip: int  # Rows before the first article.


def find_layout(grid: Grid) -> SheetLayout | None:
    """Work out which column holds which field. Return None when that is unclear."""
    for position, row in enumerate(grid.rows[:HEADER_WITHIN]):
        fields = [columns.field_of(cell) for cell in row.cells]
        if columns.is_usable(fields):
            return SheetLayout(fields, position + 1)
    filled = sorted({i for row in grid.rows[:200] for i, cell in enumerate(row.cells) if cell.strip()})
    names_a_field = any(columns.field_of(cell) for row in grid.rows[:2] for cell in row.cells)
    if len(filled) == 2 and not names_a_field:  # RAGFlow: a question and an answer, with no header.
        question_column, answer_column = filled
        fields = [IGNORED] * (answer_column + 1)
        fields[question_column] = QUESTION
        fields[answer_column] = "content"
        return SheetLayout(fields, 0)
    return None


def first_full_row(grid: Grid) -> int:
    """Return the position where a header would be. Titles above it fill only one cell."""
    return next((i for i, row in enumerate(grid.rows) if sum(map(bool, row.cells)) > 1), 0)


def header_of(grid: Grid, layout: SheetLayout) -> list[str]:
    return grid.rows[layout.skip - 1].cells if layout.skip else []


def read(grid: Grid, layout: SheetLayout, *, one_of_several: bool) -> list[Row]:
    """Return the articles of a sheet. Rows that differ only in the question are one article."""
    name_is_category = "category" not in layout.fields and not _UNNAMED_SHEET.fullmatch(normalise(grid.name))
    header = header_of(grid, layout)
    place_prefix = f"{grid.name} " if one_of_several else ""
    rows: list[Row] = []
    by_answer: dict[str, Row] = {}
    for number, cells in grid.rows[layout.skip :]:
        if cells == header:
            continue
        row = Row(place_prefix + row_name(number), _fields(cells, layout.fields))
        if name_is_category:
            row.fields["category"] = grid.name
        if INDEXES not in layout.fields and any(map(str.strip, cells[len(layout.fields) :])):
            row.error = _(
                "It has more cells than there are columns. Put text with a comma in quotation marks."
            )
        if row.error or _STANDS_ALONE.fullmatch(alphanumeric(row.fields["content"])):
            rows.append(row)
            continue
        first = by_answer.setdefault(_answer_key(row), row)
        if first is row:
            rows.append(row)
        else:
            _merge_questions(row, into=first)
    return rows


def _answer_key(row: Row) -> str:
    """Return a key that rows share when they differ only in the question."""
    return repr([(name, value) for name, value in row.fields.items() if name not in ("title", "synonyms")])


def _merge_questions(row: Row, *, into: Row) -> None:
    questions = [row.fields.get("title"), *row.fields.get("synonyms", [])]
    synonyms = into.fields.setdefault("synonyms", [])
    synonyms.extend(question for question in questions if question and question != into.fields.get("title"))


def _fields(cells: list[str], layout: list[str]) -> dict[str, Any]:
    """Convert one row's cells to the article format. `layout` names the field of each column."""
    found: dict[str, Any] = {}
    questions: list[str] = []
    padded = cells + [""] * (len(layout) - len(cells))
    for field, cell in zip(layout, padded, strict=False):
        text = cell.strip()
        if field == QUESTION:
            questions += _split(text, re.compile("\n" if "title" in layout else "[\n|｜]"))
        elif field in ("synonyms", "tags", "shops"):
            separators = SEPARATORS if field == "synonyms" else TAG_SEPARATORS
            found.setdefault(field, []).extend(_split(cell, separators))
        elif field == "topics" and text == NO_TOPIC:
            found[field] = []
        elif field == "topics":
            found[field] = _split(text, TAG_SEPARATORS) or None
        elif field == "locked":
            found[field] = LOCKS.get(normalise(text), text)
        elif field in WORDS and text:
            known = (value for value, words in WORDS[field].items() if normalise(text) in words.split())
            found[field] = next(known, normalise(text))
        elif field not in (IGNORED, INDEXES, *WORDS):
            found[field] = text or found.get(field, "")
    if INDEXES in layout:  # FastGPT: one phrasing a cell, running past the header.
        repeats = {"", found["content"], *questions, "\n".join([*questions, found["content"]])}
        questions += [cell.strip() for cell in cells[layout.index(INDEXES) :] if cell.strip() not in repeats]
    if questions and not found.get("title"):
        found["title"] = questions.pop(0)
    if questions:
        found["synonyms"] = questions + found.get("synonyms", [])
    return found


def _split(cell: str, separators: re.Pattern[str]) -> list[str]:
    # Exports end a list with a line break when its items hold separators themselves.
    pieces = cell.split("\n") if cell.endswith("\n") else separators.split(cell)
    return [piece.strip() for piece in pieces if piece.strip()]
