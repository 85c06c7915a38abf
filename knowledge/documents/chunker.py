"""Cuts a text into passages along its headings and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from knowledge.models import Layout
from knowledge.text import markup

LONGEST = 500  # Characters; a code block, a callout or a table row may be longer.
MAX_HEADING = 200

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
    packed: list[Chunk] = []
    for block in _markdown_blocks(text) if layout == Layout.MARKDOWN else _plain_blocks(text, layout):
        last = packed[-1] if packed else None
        is_beside = last and (last.breadcrumb, last.page) == (block.breadcrumb, block.page)
        # A block id on a line of its own names the block before it.
        if (
            last
            and is_beside
            and (len(last.text) + len(block.text) < LONGEST or re.fullmatch(r"\^[\w-]+", block.text))
        ):
            gap = block.first_line - last.last_line
            header = block.header if gap > 1 else ""
            joint = "\n" * min(gap, 2) or " " * last.text[-1].isascii()
            packed[-1] = replace(
                last, text=last.text + joint + header + block.text, last_line=block.last_line
            )
        else:
            packed.append(replace(block, text=block.header + block.text))
    return packed


def _markdown_blocks(text: str) -> Iterator[Chunk]:
    lines, tokens = text.split("\n"), _BLOCKS.parse(text)
    headings: dict[int, str] = {}
    for i, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if (
            not token.map
            or (token.level and not is_item)
            or token.type.endswith("list_open")
            or token.type == "hr"
        ):
            continue
        start, end = token.map
        crumbs, block = tuple(headings.values()), "\n".join(lines[start:end]).rstrip()
        if token.type == "heading_open":
            level, name = int(token.tag[1]), markup.plain(tokens[i + 1].content)[:MAX_HEADING]
            headings = {above: crumb for above, crumb in headings.items() if above < level} | {level: name}
            following = tokens[i + 3 : i + 4]
            if name and all(t.type == "heading_open" and t.tag <= token.tag for t in following):
                yield Chunk(
                    tuple(headings.values()), name, start + 1, start + 1
                )  # It is all that its section says.
        elif token.type == "table_open" and end - start > 2:
            header = "\n".join([*lines[start : start + 2], ""])
            for row in range(start + 2, end):
                yield Chunk(crumbs, lines[row], row + 1 - 2 * (row == start + 2), row + 1, header=header)
        elif token.type == "paragraph_open" and len(block) > LONGEST:
            for number in range(start, end):
                yield from _pieces(Chunk(crumbs, lines[number], number + 1, number + 1))
        elif block:
            yield Chunk(crumbs, block, start + 1, start + 1 + block.count("\n"))


def _plain_blocks(text: str, layout: str) -> Iterator[Chunk]:
    crumbs: tuple[str, ...] = ()
    pages = enumerate(text.split("\f"), 1) if layout == Layout.PAGED else [(0, text)]
    for page, page_text in pages:
        for number, line in enumerate(map(str.strip, page_text.split("\n")), 1):
            if _NUMBERED_HEADING.fullmatch(line):
                crumbs = (line,)  # It stays in the text too: it may only be an item of a list.
            yield from _pieces(Chunk(crumbs, line, number, number, page or None))


def _pieces(line: Chunk) -> Iterator[Chunk]:
    for sentence in markup.sentences(line.text) if len(line.text) > LONGEST else [line.text.strip()]:
        for start in range(0, len(sentence), LONGEST):
            yield replace(line, text=sentence[start : start + LONGEST])
