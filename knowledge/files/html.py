"""Reads HTML as the Markdown that a browser would show."""

import re
from contextlib import suppress
from itertools import count
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter
from soupsieve import SelectorSyntaxError

from knowledge.files import markdown_tables
from knowledge.files.reading import Reading, left_out_sentences
from knowledge.models import Layout
from knowledge.text.markup import with_address

MAX_COLSPAN = 50
MAX_STYLE_RULES = 50
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = ["p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"]
# The tags that a rich-text editor leaves in a cell. Anything else in angle brackets is the author's text.
_FORMATTING = re.compile(r"</(?:p|div|span|b|strong|i|em|u|s|del|font|a|li|h[1-6])>|<br ?/?>", re.IGNORECASE)


def read(html: str) -> Reading:
    page = BeautifulSoup(html, "lxml")
    left_out = _remove_unseen(page)
    for table in page("table"):
        cells = [cell for row in _own_rows(table) for cell in row(["td", "th"], recursive=False)]
        if len(cells) == 1:  # It only draws a frame.
            table.replace_with(cells[0])
            cells[0].name = "div"
    converter = _Markdown(heading_style="ATX", escape_asterisks=False, escape_underscores=False)
    return Reading(converter.convert_soup(page).strip(), Layout.MARKDOWN, left_out)


def without_formatting(text: str) -> str:
    """Return what a cell from a rich-text editor shows. Any other text is returned as it is."""
    if not _FORMATTING.search(text):
        return text
    page = BeautifulSoup(text, "html.parser")
    _remove_unseen(page)
    return _text_of(page)


def _remove_unseen(page: BeautifulSoup) -> list[str]:
    """Remove what a reader does not take as the page's text, and return sentences that name it."""
    _apply_style_sheets(page)
    for raised in page("sup"):  # 15 with a footnote's mark is not 151.
        if raised.get_text().isdecimal():
            raised.string = raised.get_text().translate(_SUPERSCRIPTS)
    for element in page(["head", "script", "style", "template", "noscript"]):
        element.extract()
    hidden = [*page(style=_HIDDEN_STYLE), *page(hidden=True)]
    struck = [*page(["s", "del", "strike"]), *page(style=re.compile("line-through"))]
    pictures = page("img")
    sentences = left_out_sentences(
        struck=[element.get_text() for element in struck], hidden=len(hidden), pictures=len(pictures)
    )
    for element in hidden + struck + pictures:
        if element.name in ("td", "th"):
            element.clear()  # The cells beside it keep their columns.
        else:
            element.extract()
    return sentences


def _apply_style_sheets(page: BeautifulSoup) -> None:
    """Copy the rules that hide or strike text onto the elements that they select."""
    sheets = re.sub(
        r"@media[^{]*+\{(?:[^{}]*+\{[^{}]*+\})*+", "", " ".join(style.get_text() for style in page("style"))
    )
    rules = [rule.partition("{") for rule in sheets.split("}")]
    wanted = [
        (selector, style)
        for selector, _brace, style in rules
        if _HIDDEN_STYLE.search(style) or "line-through" in style
    ]
    for selector, style in wanted[:MAX_STYLE_RULES]:
        with suppress(SelectorSyntaxError, NotImplementedError):
            for element in page.select(selector):
                element["style"] = f"{element.get('style', '')};{style}"


class _Markdown(MarkdownConverter):
    def convert_table(self, table: Tag, *_args: Any, **_options: Any) -> str:
        """Convert a table to Markdown, with a cell that spans rows repeated in each."""
        rows = _own_rows(table)
        if table.find_parent("table") or not rows:
            return ""  # It is read as the text of the cell that holds it.
        is_marked = not rows[0].find("td", recursive=False)
        return "\n\n".join(["", *markdown_tables.blocks(_grid(rows), has_marked_header=is_marked), ""])


def _own_rows(table: Tag) -> list[Tag]:
    return [row for row in table("tr") if row.find_parent("table") is table]


def _grid(table_rows: list[Tag]) -> list[list[str]]:
    """Return the text of a table's cells, by row and column, without its empty rows."""
    rows: list[dict[int, str]] = [{} for _row in table_rows]
    for number, row in enumerate(table_rows):
        for cell in row(["td", "th"], recursive=False):
            left = next(column for column in count() if column not in rows[number])
            bottom = number + _span(cell, "rowspan")
            right = left + min(_span(cell, "colspan"), MAX_COLSPAN)
            text = _text_of(cell)
            for spanned in rows[number : bottom or None]:
                spanned |= dict.fromkeys(range(left, right), "")
                spanned[left] = text
    filled = [cells for cells in rows if any(cells.values())]
    return [[cells.get(column, "") for column in range(max(cells) + 1)] for cells in filled]


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, "1"))
    return int(value[:4]) if value.isdecimal() else 1


def _text_of(element: Tag) -> str:
    """Return an element's text with its links' addresses. Each paragraph, or row of a table, is a line."""
    lines = "".join(map(_inline_text, element.children)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _inline_text(node: Any) -> str:
    if not isinstance(node, Tag):
        return node.get_text()
    if node.name == "br":
        return "\n"
    if node.name in ("td", "th"):
        return f"{' '.join(_text_of(node).split())} "
    text = "".join(map(_inline_text, node.children))
    if node.name == "a":
        return with_address(text, str(node.get("href", "")))
    return f"\n{text}\n" if node.name in _BLOCKS else text
