"""Finds a document's headings: by their styles, by bold type, or by numbers such as 一、 and （一）."""

import re
from typing import Any

from knowledge.files.word.styles import Styles, W, text_of, value_of
from knowledge.text.numerals import value_of as value_of_numeral

DEEPEST = 6
LONGEST = 40  # Characters.
LONGEST_NUMBERED = 24
_NUMERAL = "[一二三四五六七八九十]{1,3}"
# From the highest level down.
_NUMBERS = [
    re.compile(rf"第(?:{_NUMERAL}|\d+)(?:章|部分|篇)"),
    re.compile(rf"第(?:{_NUMERAL}|\d+)节"),
    re.compile(rf"{_NUMERAL}[、.．]"),
    re.compile(rf"[(（]{_NUMERAL}[)）]"),
]
# A sentence, an answer or a price is often bold for emphasis.
_NO_HEADING = re.compile(r"[。！!；;，,]$|[。；]|^(?:答案?|A\d*) ?[:：]|[:：].*\d|\d[元块]?$|[¥￥]")
_QUESTION_MARK = re.compile(r"[?？]$")
Rank = tuple[int, int]  # The lower, the higher the heading.


def levels(body: Any, styles: Styles) -> dict[Any, int]:
    """Return the level of each paragraph that is a heading. Level 1 is the document's title."""
    blocks = [block for block in _blocks(body) if text_of(block).strip()]
    found = {block: level for block in blocks if (level := _styled_level(block, styles))}
    ranks: list[Rank | None] = [
        (-1, found[block]) if block in found else _rank(block, styles) for block in blocks
    ]
    _drop_out_of_sequence(blocks, ranks)
    typed = {}
    for position, (block, rank) in enumerate(zip(blocks[:-1], ranks, strict=False)):
        following = ranks[position + 1]
        # A heading has something under it. Several like paragraphs in a row are a list.
        if (
            block in found
            or not rank
            or (rank[0] < len(_NUMBERS) and ranks[position - 1 : position] == [rank])
        ):
            continue
        if following is None or following > rank:
            typed[block] = rank
        elif (
            position == 0 and rank[0] == len(_NUMBERS) and following[0] <= rank[0] and 1 not in found.values()
        ):
            found[block] = 1
    order = sorted(set(typed.values()))
    below_styled = max([1, *found.values()]) + 1
    return found | {block: min(below_styled + order.index(rank), DEEPEST) for block, rank in typed.items()}


def _drop_out_of_sequence(blocks: list[Any], ranks: list[Rank | None]) -> None:
    """A 一、 that follows 四、 starts a list under that heading, and is no heading itself."""
    last: dict[int, float] = {}  # By the kind of number.
    for position, (block, rank) in enumerate(zip(blocks, ranks, strict=True)):
        if not rank or rank[0] >= len(_NUMBERS):
            continue
        found = re.search(rf"{_NUMERAL}|\d+", text_of(block)) if rank[0] >= 0 else None
        number = value_of_numeral(found[0]) if found else 0
        if found and number <= last.get(rank[0], 0):
            ranks[position] = None
        else:
            last = {kind: value for kind, value in last.items() if kind < rank[0]} | {rank[0]: number}


def _blocks(parent: Any) -> list[Any]:
    """Return the paragraphs and tables, also those inside content controls."""
    blocks = []
    for element in parent:
        blocks += [element] if element.tag in (f"{W}p", f"{W}tbl") else _blocks(element)
    return blocks


def _styled_level(block: Any, styles: Styles) -> int | None:
    for style in styles.lineage(value_of(block, "pPr/pStyle")):
        name = (value_of(style, "name") or "").lower()
        if name == "title":
            return 1
        if found := re.fullmatch(r"(?:heading|标题) ?([1-9])", name):
            return min(int(found[1]) + 1, DEEPEST)
    outline = int(styles.of_paragraph(block, "pPr/outlineLvl") or 9)  # 9 means body text.
    return min(outline + 2, DEEPEST) if outline < 9 and len(text_of(block)) <= LONGEST else None


def _rank(block: Any, styles: Styles) -> Rank | None:
    text = text_of(block).strip()
    if block.tag != f"{W}p" or len(text) > LONGEST or _NO_HEADING.search(text):
        return None
    runs = [run for run in block.iter(f"{W}r") if re.search(r"\w", text_of(run))]
    is_bold = bool(runs) and all(styles.is_on(run, "b") for run in runs if run.get("label") is None)
    kind = next((kind for kind, number in enumerate(_NUMBERS) if number.match(text)), None)
    if kind is not None and (is_bold or len(text) <= LONGEST_NUMBERED or _QUESTION_MARK.search(text)):
        return kind, 0
    if is_bold:
        # Larger type is a higher heading, and among equals a question stands below a topic.
        size = int(float(styles.of_run(runs[-1], "sz") or 21))
        return len(_NUMBERS), -2 * size + bool(_QUESTION_MARK.search(text))
    return None
