"""A file's bytes as text: Markdown where the format has structure, and plain text where it has none."""

import io
import re
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

import docx
import pypdfium2
from bs4 import BeautifulSoup
from django.utils.translation import gettext as _
from docx.opc.exceptions import OpcError
from docx.table import Table
from docx.text.paragraph import Paragraph
from markdownify import MarkdownConverter

from knowledge.documents.sources import ARCHIVE
from knowledge.exchange import grids
from knowledge.exchange.rows import DAMAGED_ARCHIVE, check_unpacked
from knowledge.models import Layout
from knowledge.tenants.fields import printable
from knowledge.tenants.refusals import Refusal
from knowledge.text.decoding import decode

MAX_CHARACTERS = 2_000_000
MAX_PAGES = 2000
_pdfium = threading.Lock()  # It is not thread-safe, even across documents.


def _damaged() -> Refusal:
    return Refusal(_("This file is damaged or has a password. Save it again without one."))


def _text(data: bytes) -> str:
    text = decode(data)
    if text is None or len(re.findall("[\x01-\x08\x0e-\x1a]", text[:2000])) > 20:
        raise Refusal(_("This is not text. Save it again as UTF-8."))
    return text


def _html(data: bytes) -> str:
    page = BeautifulSoup(_text(data), "lxml")
    for hidden in page(["head", "script", "style", "template", "noscript", "img"]):
        hidden.extract()
    options: dict[str, Any] = {
        "escape_asterisks": False,
        "escape_underscores": False,
        "table_infer_header": True,
    }
    return MarkdownConverter(heading_style="ATX", **options).convert_soup(page).strip()


def _pdf(data: bytes) -> str:
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Refusal(_("This file is too long. Split it."))
            pages = [_page_text(pdf, number) for number in range(len(pdf))]
    except pypdfium2.PdfiumError as error:
        raise _damaged() from error
    if not any(map(str.strip, pages)):
        raise Refusal(_("This PDF is a scan, with no text in it. Run text recognition on it first."))
    return "\f".join(map(_unwrapped, pages))


def _page_text(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        return text.get_text_bounded().replace("\f", "")


def _unwrapped(page: str) -> str:
    """A line that fills the width and ends no sentence goes on in the next."""
    lines = page.splitlines()
    full = max(0.85 * max(map(len, lines), default=0), 25)
    return "".join(
        line + ("\n" if len(line) < full or re.search("[。！？.!?]$", line) else " " * line[-1].isascii())
        for line in lines
    )


def _table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows))
    cells = [[cell.strip().replace("|", r"\|").replace("\n", "<br>") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])


def _word(data: bytes) -> str:
    try:
        check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        return "\n\n".join(
            filter(None, map(_word_block, docx.Document(io.BytesIO(data)).iter_inner_content()))
        )
    except (OpcError, KeyError, SyntaxError, *DAMAGED_ARCHIVE) as error:
        raise _damaged() from error


def _word_block(block: Paragraph | Table) -> str:
    if isinstance(block, Table):
        rows = [[cell.text for cell in row.cells] for row in block.rows]
        return _table(rows) if rows else ""
    text, style = block.text.strip(), (block.style and block.style.name) or ""
    if text and (heading := re.fullmatch(r"(?i:title|heading|标题) ?([1-9]?)", style)):
        return f"{'#' * min(int(heading[1] or 0) + 1, 6)} {' '.join(text.split())}"
    return f"- {text}" if text and style.startswith("List") else text


def _sheet(grid: grids.Grid) -> Iterator[str]:
    rows = [cells for _number, cells in grid.rows]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    header = next((i for i, count in enumerate(filled[: grids.HEADER_WITHIN]) if count > 1), None)
    if rows and grid.name:
        yield f"## {grid.name}"
    yield from (" ".join(row).strip() for row in rows[:header])
    if header is not None:
        yield _table(rows[header:])


def _workbook(data: bytes) -> str:
    return "\n\n".join(part for grid in grids.from_file(data) for part in _sheet(grid))


def _old_format(data: bytes) -> str:
    raise Refusal(_("Save this file as DOCX or PDF first."))


READERS: dict[str, tuple[Callable[[bytes], str], Layout]] = {
    **dict.fromkeys((".md", ".markdown"), (_text, Layout.MARKDOWN)),
    ".txt": (_text, Layout.PLAIN),
    **dict.fromkeys((".html", ".htm"), (_html, Layout.MARKDOWN)),
    ".pdf": (_pdf, Layout.PAGED),
    ".docx": (_word, Layout.MARKDOWN),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".csv", ".tsv"), (_workbook, Layout.MARKDOWN)),
    **dict.fromkeys((".doc", ".wps", ".rtf", ".ppt", ".pptx"), (_old_format, Layout.PLAIN)),
}


def is_document(path: str) -> bool:
    return f".{path.rpartition('.')[2].lower()}" in READERS or bool(ARCHIVE.search(path))


def read(path: str, data: bytes) -> tuple[str, Layout]:
    if ARCHIVE.search(path):
        raise Refusal(_("An archive inside a folder or another archive is not opened. Add it by itself."))
    reader, layout = READERS[PurePosixPath(path).suffix.lower()]
    try:
        text = printable(reader(data))
    except RecursionError as error:
        raise Refusal(_("This file is nested too deeply.")) from error
    if len(text) > MAX_CHARACTERS:
        raise Refusal(_("This file is too long. Split it."))
    return text, layout
