"""Reads a document as text: Markdown where the format has structure, and plain text where it has none."""

import io
import re
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import mammoth
import pypdfium2
from bs4 import BeautifulSoup, Tag
from django.utils.translation import gettext as _
from markdownify import MarkdownConverter

from knowledge.files import grids
from knowledge.files.charsets import as_utf8, decode
from knowledge.files.rows import check_unpacked
from knowledge.files.sources import ARCHIVE, SourceFile
from knowledge.models import Layout
from knowledge.tenants.exceptions import UserError
from knowledge.web.fields import printable

MAX_CHARACTERS = 2_000_000
MAX_PAGES = 2000
MAX_COLSPAN = 50
MAX_CONTROL_CHARACTERS = 20  # A file with more of them near its start is not text.
# A line of a PDF fills the width when it is this share of the page's longest line, and this many characters.
FULL_LINE_SHARE = 0.85
MIN_FULL_LINE = 25
HEADER_SHARE = 0.7  # A header fills at least this share of the cells that the fullest row near it does.
TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".csv", ".tsv")
# Only a title names the document, so headings start at the second level.
WORD_STYLES = "p[style-name='Title'] => h1:fresh\n" + "\n".join(
    f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)
)
_pdfium_lock = threading.Lock()  # It is not thread-safe, even across documents.


def _read_text(data: bytes) -> str:
    text = decode(data)
    if text is None or len(re.findall("[\x01-\x08\x0e-\x1a]", text[:2000])) > MAX_CONTROL_CHARACTERS:
        raise UserError(
            _("This is not text, or its encoding is unusual. Name the encoding, or save it again as UTF-8.")
        )
    return text


class _Markdown(MarkdownConverter):
    def convert_table(self, table: Tag, *_args: Any, **_options: Any) -> str:
        """Convert a table to Markdown, with a cell that spans rows repeated in each."""
        return "\n\n".join(["", *_blocks(_html_grid(table)), ""])


def _html_grid(table: Tag) -> list[list[str]]:
    """Return the text of a table's cells, by row and column, without its empty rows."""
    rows: list[dict[int, str]] = [{} for _row in table.find_all("tr")]
    for number, row in enumerate(table.find_all("tr")):
        for cell in row.find_all(["td", "th"], recursive=False):
            left = next(column for column in count() if column not in rows[number])
            bottom = number + _span(cell, "rowspan")
            right = left + min(_span(cell, "colspan"), MAX_COLSPAN)
            for spanned in rows[number : bottom or None]:
                spanned |= dict.fromkeys(range(left, right), "")
                spanned[left] = _cell_text(cell)
    filled = [cells for cells in rows if any(cells.values())]
    return [[cells.get(column, "") for column in range(max(cells) + 1)] for cells in filled]


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, "1"))
    return int(value[:4]) if value.isdecimal() else 1


def _cell_text(cell: Tag) -> str:
    paragraphs = (part.get_text().strip() for part in cell("p") or [cell])
    return "\n".join(filter(None, paragraphs))


def _html_to_markdown(html: str) -> str:
    page = BeautifulSoup(html, "lxml")
    for hidden in page(["head", "script", "style", "template", "noscript", "img"]):
        hidden.extract()
    for line_break in page.select("td br"):
        line_break.replace_with("\n")
    converter = _Markdown(heading_style="ATX", escape_asterisks=False, escape_underscores=False)
    return converter.convert_soup(page).strip()


def _read_html(data: bytes) -> str:
    return _html_to_markdown(_read_text(data))


def _read_pdf(data: bytes) -> str:
    with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise UserError(_("This PDF has more than 2,000 pages. Split it."))
        pages = [_page_text(pdf, number) for number in range(len(pdf))]
    if not any(map(str.strip, pages)):
        raise UserError(_("This PDF is a scan, with no text in it. Run text recognition on it first."))
    return "\f".join(map(_unwrapped, pages))


def _page_text(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        return text.get_text_bounded().replace("\f", "")


def _unwrapped(page: str) -> str:
    """Join wrapped lines: one that fills the width and ends no sentence or price goes on in the next."""
    lines = page.splitlines()
    longest = max(map(len, lines), default=0)
    full_width = max(FULL_LINE_SHARE * longest, MIN_FULL_LINE)
    return "".join(line + _line_end(line, full_width) for line in lines)


def _line_end(line: str, full_width: float) -> str:
    if len(line) < full_width or re.search(r"[。！？.!?元\d]$|\.{4}|……", line):
        return "\n"
    return " " if line[-1].isascii() else ""


def _markdown_table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows))
    cells = [[cell.strip().replace("|", r"\|").replace("\n", "<br>") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])


def _read_word(data: bytes) -> str:
    check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
    converted = mammoth.convert_to_html(
        io.BytesIO(data), style_map=WORD_STYLES, convert_image=lambda _image: []
    )
    return _html_to_markdown(converted.value)


def _blocks(rows: list[list[str]]) -> Iterator[str]:
    """Yield any title lines above the header, and then the rest as a Markdown table."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[: grids.HEADER_WITHIN]]
    needed = max(2, HEADER_SHARE * max(filled, default=0))
    header = next((i for i, cells in enumerate(filled) if cells >= needed), None)
    yield from (" ".join(row).strip() for row in rows[:header])
    if header is not None:
        yield _markdown_table(rows[header:])


def _read_workbook(data: bytes) -> str:
    parts = []
    for grid in grids.from_file(data, as_shown=True):
        if not grid.rows:
            continue
        if grid.name:
            parts.append(f"## {grid.name}")
        parts.extend(_blocks([row.cells for row in grid.rows]))
    return "\n\n".join(parts)


def _refuse_format(data: bytes) -> str:
    raise UserError(_("Save this file as DOCX or PDF first, or pack it as a zip."))


READERS: dict[str, tuple[Callable[[bytes], str], Layout]] = {
    **dict.fromkeys((".md", ".markdown"), (_read_text, Layout.MARKDOWN)),
    ".txt": (_read_text, Layout.PLAIN),
    **dict.fromkeys((".html", ".htm"), (_read_html, Layout.MARKDOWN)),
    ".pdf": (_read_pdf, Layout.PAGED),
    ".docx": (_read_word, Layout.MARKDOWN),
    **dict.fromkeys(
        (".xlsx", ".xlsm", ".xls", ".et", ".ods", ".csv", ".tsv"), (_read_workbook, Layout.MARKDOWN)
    ),
    **dict.fromkeys(
        (".doc", ".wps", ".rtf", ".ppt", ".pptx", ".odt", ".mht", ".pages", ".rar", ".7z"),
        (_refuse_format, Layout.PLAIN),
    ),
}


def is_document(path: str) -> bool:
    return f".{path.rpartition('.')[2].lower()}" in READERS or bool(ARCHIVE.search(path))


def in_encoding(files: list[SourceFile], encoding: str) -> list[SourceFile]:
    """Return the files, with the text files among them read in the encoding that the user has named."""

    def converted(file: SourceFile) -> SourceFile:
        return SourceFile(file.path, lambda: as_utf8(file.read(), encoding))

    return [converted(file) if file.path.lower().endswith(TEXT_SUFFIXES) else file for file in files]


def unread_part(text: str, layout: str) -> str:
    """Return a warning about the pages that hold no text, or an empty string when there are none."""
    pages = [str(number) for number, page in enumerate(text.split("\f"), 1) if not page.strip()]
    if pages and layout == Layout.PAGED:
        return _("These pages hold no text, and may be scans: %s") % ", ".join(pages[:20])
    return ""


def read(path: str, data: bytes) -> tuple[str, Layout]:
    """Return a document's text and layout, or raise a UserError that says why it cannot be read."""
    if ARCHIVE.search(path):
        raise UserError(_("An archive inside a folder or another archive is not opened. Add it by itself."))
    reader, layout = READERS[PurePosixPath(path).suffix.lower()]
    try:
        text = printable(reader(data))
    except RecursionError as error:
        raise UserError(_("This file is nested too deeply.")) from error
    except UserError:
        raise
    except Exception as error:  # Each library fails in ways of its own, and one file must not stop the rest.
        raise UserError(_("This file is damaged or has a password. Save it again without one.")) from error
    check_length(text)
    return text, layout


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(_("This document has more than 2,000,000 characters. Split it."))
