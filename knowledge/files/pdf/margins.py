"""Drops running headers, running footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from knowledge.files.pdf.pages import Fragment, Page, rows_of, text_of

MARGIN = 0.12  # Of a page's height.
NARROW_MARGIN = 0.065  # A word processor puts no body text this near the edge.
MARGIN_ROWS = 3
SET_APART = 1.5  # A gap before the body, against the usual distance between its lines.
FROM_SHARE = 0.4  # Of the pages. Odd and even pages may have different headers.
_PAGE_NUMBER = re.compile(
    r"第 ?[\d一二三四五六七八九十]{1,4} ?页|页码|\bpage \d|^[-—–·] ?\d{1,4} ?[-—–·]$|^\d{1,4} ?(?:/|of) ?\d{1,4}$",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\d{1,4}|[ivx]{1,5}")
LONGEST_PAGE_NUMBER = 20  # Characters.


def remove(pages: list[Page]) -> list[str]:
    """Remove them from the pages, and return their texts."""
    candidates = [
        (number, edge, row) for number, page in enumerate(pages) for edge, row in _margin_rows(page)
    ]
    pages_with: dict[tuple[str, str], set[int]] = defaultdict(set)
    for number, edge, row in candidates:
        for form in _forms(text_of(row), number):
            pages_with[edge, form].add(number)
    with_text = sum(bool(page.fragments) for page in pages)

    def is_running(number: int, edge: str, row: list[Fragment]) -> bool:
        # A header that names the chapter is on every page of that chapter.
        return any(
            len(pages_with[edge, form]) >= max(2, FROM_SHARE * with_text)
            or {number, number + 1, number + 2} <= pages_with[edge, form]
            or {number, number - 1, number - 2} <= pages_with[edge, form]
            or {number - 1, number, number + 1} <= pages_with[edge, form]
            for form in _forms(text_of(row), number)
        )

    running = [
        row for number, edge, row in candidates if is_running(number, edge, row) or _has_page_number(row)
    ]
    dropped = {id(fragment) for row in running for fragment in row}
    kept = [[fragment for fragment in page.fragments if id(fragment) not in dropped] for page in pages]
    if not any(kept):  # With no body, they are the body.
        return []
    for page, fragments in zip(pages, kept, strict=True):
        page.fragments = fragments
    return list({re.sub(r"\d+", "", text_of(row)): text_of(row) for row in reversed(running)}.values())[::-1]


def _margin_rows(page: Page) -> Iterator[tuple[str, list[Fragment]]]:
    """Yield the rows near the top and the bottom that stand apart from the body, each with its edge."""
    rows = rows_of(page.fragments)
    for edge, from_edge in (("top", rows), ("bottom", rows[::-1])):
        depths = [abs(row[0].middle - (0 if edge == "top" else page.height)) for row in from_edge]
        last = -1
        for position, depth in enumerate(depths[:MARGIN_ROWS]):
            if depth > MARGIN * page.height:
                break
            following = depths[position + 1 : position + 3]
            gap = following[0] - depth if following else page.height
            height = from_edge[position][0].height
            usual = min(following[1] - following[0], 2 * height) if len(following) > 1 else 1.5 * height
            if depth < NARROW_MARGIN * page.height or gap > SET_APART * usual:
                last = position
        yield from ((edge, row) for row in from_edge[: last + 1])


def _forms(text: str, page_number: int) -> Iterator[str]:
    """Yield the text, and then the text with each of its numbers counted from this page's number."""
    yield text
    for found in re.finditer(r"\d{1,4}(?![\d.元块])", text):
        yield f"{text[: found.start()]}{{{int(found[0]) - page_number}}}{text[found.end() :]}"


def _has_page_number(row: list[Fragment]) -> bool:
    texts = [fragment.text for fragment in row]
    is_named = any(_PAGE_NUMBER.search(text) and len(text) <= LONGEST_PAGE_NUMBER for text in texts)
    return (is_named and "。" not in text_of(row)) or bool(_BARE_NUMBER.fullmatch(text_of(row)))
