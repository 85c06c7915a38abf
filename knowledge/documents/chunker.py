"""Cuts a text into passages along its headings and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from knowledge.models import Layout
from knowledge.text import markup

LONGEST = 500  # Characters; a code block, a callout or a table row may be longer.
MAX_HEADING = 200
TABLE_HEADER_LINES = 2  # The column names, and the line of dashes under them.
HEADING_TOKENS = 3  # A heading is parsed as its opening, its text and its closing.

_BLOCKS = (
    MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "text_join", "reference"])
)
_NUMBERED_HEADING = re.compile(
    r"(?:第[\d一二三四五六七八九十]+[章节]|[一二三四五六七八九十]+、)[^。，；：\d]{1,8}|【[^】]{2,30}】"
)


@dataclass(frozen=True)
class Chunk:
    breadcrumb: tuple[str, ...]
    text: str
    first_line: int
    last_line: int
    page: int | None = None
    header: str = ""  # Of a table: a passage that starts with one of its rows repeats it.


def chunks(text: str, layout: str) -> list[Chunk]:
    """Cut the text into blocks, and join short neighbours under one heading into one chunk."""
    blocks = _markdown_blocks(text) if layout == Layout.MARKDOWN else _plain_blocks(text, layout)
    packed: list[Chunk] = []
    for block in blocks:
        if packed and _belongs_with(packed[-1], block):
            packed[-1] = _joined(packed[-1], block)
        else:
            packed.append(replace(block, text=block.header + block.text))
    return packed


def _belongs_with(last: Chunk, block: Chunk) -> bool:
    if last.breadcrumb != block.breadcrumb or last.page != block.page:
        return False
    # A block id on a line of its own names the block before it.
    return len(last.text) + len(block.text) < LONGEST or bool(re.fullmatch(r"\^[\w-]+", block.text))


def _joined(last: Chunk, block: Chunk) -> Chunk:
    gap = block.first_line - last.last_line
    header = block.header if gap > 1 else ""
    if gap > 0:
        separator = "\n" * min(gap, 2)
    elif last.text[-1].isascii():
        separator = " "
    else:
        separator = ""
    return replace(last, text=last.text + separator + header + block.text, last_line=block.last_line)


def _markdown_blocks(text: str) -> Iterator[Chunk]:
    lines = text.split("\n")
    tokens = _BLOCKS.parse(text)
    headings: dict[int, str] = {}  # By level.
    for i, token in enumerate(tokens):
        if not (token.map and _starts_block(token)):
            continue
        start, end = token.map
        crumbs = tuple(headings.values())
        block = "\n".join(lines[start:end]).rstrip()
        if token.type == "heading_open":
            level = int(token.tag[1])
            name = markup.plain(tokens[i + 1].content)[:MAX_HEADING]
            headings = {above: crumb for above, crumb in headings.items() if above < level}
            headings[level] = name
            if name and _section_is_empty(tokens, i):
                # The heading is all that its section says.
                yield Chunk(tuple(headings.values()), name, start + 1, start + 1)
        elif token.type == "table_open" and end - start > TABLE_HEADER_LINES:
            yield from _table_rows(crumbs, lines, start, end)
        elif token.type == "paragraph_open" and len(block) > LONGEST:
            for number in range(start, end):
                yield from _pieces(Chunk(crumbs, lines[number], number + 1, number + 1))
        elif block:
            yield Chunk(crumbs, block, start + 1, start + 1 + block.count("\n"))


def _starts_block(token: Token) -> bool:
    """Return whether the token starts a top-level block. Each item of a list is a block of its own."""
    if token.type == "list_item_open" and token.level == 1:
        return True
    return token.level == 0 and not token.type.endswith("list_open") and token.type != "hr"


def _section_is_empty(tokens: list[Token], heading_at: int) -> bool:
    """Return whether a heading ends the text, or is followed at once by one of its level or above."""
    next_at = heading_at + HEADING_TOKENS
    if next_at >= len(tokens):
        return True
    following = tokens[next_at]
    return following.type == "heading_open" and following.tag <= tokens[heading_at].tag


def _table_rows(crumbs: tuple[str, ...], lines: list[str], start: int, end: int) -> Iterator[Chunk]:
    """Yield a chunk for each row of a table. The lines of the first one include the header."""
    first_row = start + TABLE_HEADER_LINES
    header = "\n".join([*lines[start:first_row], ""])
    for row in range(first_row, end):
        first_line = start + 1 if row == first_row else row + 1
        yield Chunk(crumbs, lines[row], first_line, row + 1, header=header)


def _plain_blocks(text: str, layout: str) -> Iterator[Chunk]:
    crumbs: tuple[str, ...] = ()
    pages = enumerate(text.split("\f"), 1) if layout == Layout.PAGED else [(0, text)]
    for page, page_text in pages:
        for number, line in enumerate(map(str.strip, page_text.split("\n")), 1):
            if _NUMBERED_HEADING.fullmatch(line):
                crumbs = (line,)  # It stays in the text too: it may only be an item of a list.
            yield from _pieces(Chunk(crumbs, line, number, number, page or None))


def _pieces(line: Chunk) -> Iterator[Chunk]:
    """Yield a short line whole, and a long one in sentences of at most LONGEST characters."""
    sentences = markup.sentences(line.text) if len(line.text) > LONGEST else [line.text.strip()]
    for sentence in sentences:
        for start in range(0, len(sentence), LONGEST):
            yield replace(line, text=sentence[start : start + LONGEST])
