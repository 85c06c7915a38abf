"""Turns a grid into articles, whichever product or person laid it out."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.utils.translation import gettext as _

from knowledge.files import columns
from knowledge.files.columns import IGNORED, INDEXES, QUESTION
from knowledge.files.grids import HEADER_WITHIN, Grid, GridRow, Omissions, Omitted, listed
from knowledge.files.rows import FileRows, Row, row_name
from knowledge.import_export import peers
from knowledge.models import OnMatch, Status, Values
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
LONGEST_HEADER = 12  # Characters.
_HEADER_WORD = re.compile(
    "问|答|回复|回应|怎么[回说]|话术|咨询|说法|内容|说明|口径|ask|query|reply|response|prompt|input|output",
    re.IGNORECASE,
)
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
    top_cells = [cell for row in grid.rows[:2] for cell in row.cells if not peers.has_prefix(cell)]
    names_a_field = any(map(columns.field_of, top_cells))
    if len(filled) == 2 and not names_a_field:  # RAGFlow: a question and an answer, with no header.
        question_column, answer_column = filled
        full_rows = [row.cells for row in grid.rows[:200] if len(row.cells) > answer_column]
        pairs = [(cells[question_column].strip(), cells[answer_column].strip()) for cells in full_rows]
        if _may_have_header([pair for pair in pairs if all(pair)]):
            return None
        fields = [IGNORED] * (answer_column + 1)
        fields[question_column] = QUESTION
        fields[answer_column] = "content"
        return SheetLayout(fields, 0)
    return None


def _may_have_header(pairs: list[tuple[str, str]]) -> bool:
    """Say whether the first of these questions and answers may be two column names that ShopKB does not know."""

    def is_article(question: str, answer: str) -> bool:
        is_sentence = len(answer) > LONGEST_HEADER or re.search(r"[。，！,\d]", answer)
        return bool(is_sentence or re.search("[?？吗么呢]$", question) or _STANDS_ALONE.fullmatch(answer))

    if not pairs or all(map(peers.has_prefix, pairs[0])):
        return False
    first, *rest = pairs
    question, answer = (re.sub(r"[(（].*", "", cell) for cell in first)
    are_numbered_names = question.rstrip("0123456789") == answer.rstrip("0123456789")  # Such as 列1 and 列2.
    if are_numbered_names or (
        _HEADER_WORD.search(question) and _HEADER_WORD.search(answer) and len(answer) <= LONGEST_HEADER
    ):
        return True
    others_are_articles = 2 * sum(is_article(*pair) for pair in rest) > len(rest)
    return not is_article(question, answer) and (others_are_articles or bool(_HEADER_WORD.search(answer)))


def first_full_row(grid: Grid) -> int:
    """Return the position where a header would be. Titles above it fill only one cell."""
    return next((i for i, row in enumerate(grid.rows) if sum(map(bool, row.cells)) > 1), 0)


def header_of(grid: Grid, layout: SheetLayout) -> list[str]:
    return grid.rows[layout.skip - 1].cells if layout.skip else []


def read(grid: Grid, layout: SheetLayout, *, one_of_several: bool) -> FileRows[Row]:
    """Return the articles of a sheet. Rows that differ only in the question are one article."""
    name_is_category = "category" not in layout.fields and not _UNNAMED_SHEET.fullmatch(normalise(grid.name))
    header = header_of(grid, layout)
    place_prefix = f"{grid.name} " if one_of_several else ""
    body = grid.rows[layout.skip :] if header or grid.name else peers.with_answers_whole(grid.rows)
    rows: list[Row] = []
    skipped = []
    omissions = Omissions()
    for number, cells in body:
        if cells == header:
            continue
        row = Row(
            place_prefix + row_name(number),
            _fields(_cells_to_use(grid, number, cells, layout), layout.fields),
        )
        if "key" not in layout.fields:  # A file with keys is our own export, and is taken literally.
            peers.tidy(row.fields, header)
            if peers.PICTURE.search(row.fields["content"]):
                omissions.add(Omitted.PICTURE, row.place)
                row.fields["content"] = peers.PICTURE.sub("", row.fields["content"]).strip()
                if not row.fields["content"]:
                    continue
        if _is_emptied(grid, number, layout, row.fields) or peers.is_plain_text(row.fields, header):
            skipped.append(row.place)
            continue
        if name_is_category:
            row.fields["category"] = row.sheet_category = grid.name
        if INDEXES not in layout.fields and any(map(str.strip, cells[len(layout.fields) :])):
            row.error = _(
                "It has more cells than there are columns. Put text with a comma in quotation marks."
            )
        rows.append(row)
    left_out = [_("Rows that are skipped, having no question or no answer: %s.") % listed(skipped)]
    return FileRows(joined_by_answer(rows), omissions.sentences() + (left_out if skipped else []))


def _cells_to_use(grid: Grid, number: int, cells: list[str], layout: SheetLayout) -> list[str]:
    """Only what people read keeps a link's address, and a date as it is shown."""
    used = grid.bare_cells(GridRow(number, cells))
    for column, field in enumerate(layout.fields[: len(cells)]):
        if field in ("content", "boundary"):
            used[column] = cells[column]
    return used


def _is_emptied(grid: Grid, number: int, layout: SheetLayout, fields: Values) -> bool:
    """Say whether the row lacks its question or its answer because that is a picture, or is struck through."""
    emptied = {field for column, field in enumerate(layout.fields) if (number, column) in grid.emptied}
    has_question = fields.get("title") or fields.get("synonyms")
    return "content" in emptied or bool(emptied & {"title", QUESTION, "synonyms"} and not has_question)


def joined_by_answer(rows: list[Row]) -> list[Row]:
    """Make one article of the rows that differ only in the question."""
    joined = []
    by_answer: dict[str, Row] = {}
    for row in rows:
        stands_alone = row.error or _STANDS_ALONE.fullmatch(
            alphanumeric(str(row.fields.get("content") or ""))
        )
        first = row if stands_alone else by_answer.setdefault(_answer_key(row), row)
        if first is row:
            joined.append(row)
        else:
            _merge_questions(row, into=first)
    return joined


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
        indexes = (
            cell.strip() for field, cell in zip_longest(layout, padded, fillvalue=INDEXES) if field == INDEXES
        )
        questions += [index for index in indexes if index not in repeats and not index.isdecimal()]
    if questions and not found.get("title"):
        found["title"] = questions.pop(0)
    if questions:
        found["synonyms"] = questions + found.get("synonyms", [])
    return found


def _split(cell: str, separators: re.Pattern[str]) -> list[str]:
    # Exports end a list with a line break when its items hold separators themselves.
    pieces = cell.split("\n") if cell.endswith("\n") else separators.split(cell)
    return [piece.strip() for piece in pieces if piece.strip()]
