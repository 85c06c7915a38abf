"""A file's bytes as text: Markdown where the format has structure, and plain text where it has none."""

import io
import re
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain, count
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
TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".csv", ".tsv")
# Only a title names the document, so headings start at the second level.
WORD_STYLES = "p[style-name='Title'] => h1:fresh\n" + "\n".join(
    f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)
)
_pdfium = threading.Lock()  # It is not thread-safe, even across documents.


def _text(data: bytes) -> str:
    text = decode(data)
    if text is None or len(re.findall("[\x01-\x08\x0e-\x1a]", text[:2000])) > 20:
        raise UserError(
            _("This is not text, or its encoding is unusual. Name the encoding, or save it again as UTF-8.")
        )
    return text


class _Markdown(MarkdownConverter):
    def convert_table(self, table: Tag, *_args: Any, **_options: Any) -> str:
        """As a grid, with a cell that spans rows repeated in each."""
        rows: list[dict[int, str]] = [{} for _row in table.find_all("tr")]
        for number, row in enumerate(table.find_all("tr")):
            for cell in row.find_all(["td", "th"], recursive=False):
                left = next(column for column in count() if column not in rows[number])
                down, across = (str(cell.get(name, "1")) for name in ("rowspan", "colspan"))
                for below in rows[number : number + (int(down[:4]) if down.isdecimal() else 1) or None]:
                    below |= dict.fromkeys(
                        range(left, left + min(int(across[:4]) if across.isdecimal() else 1, 50)), ""
                    )
                    below[left] = "\n".join(
                        filter(None, (part.get_text().strip() for part in cell("p") or [cell]))
                    )
        grid = [[row.get(column, "") for column in range(max(row) + 1)] for row in rows if any(row.values())]
        return "\n\n".join(["", *_blocks(grid), ""])


def _markdown(html: str) -> str:
    page = BeautifulSoup(html, "lxml")
    for hidden in page(["head", "script", "style", "template", "noscript", "img"]):
        hidden.extract()
    for line_break in page.select("td br"):
        line_break.replace_with("\n")
    return (
        _Markdown(heading_style="ATX", escape_asterisks=False, escape_underscores=False)
        .convert_soup(page)
        .strip()
    )


def _html(data: bytes) -> str:
    return _markdown(_text(data))


def _pdf(data: bytes) -> str:
    with _pdfium, closing(pypdfium2.PdfDocument(data)) as pdf:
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
    """A line that fills the width and ends no sentence or price goes on in the next."""
    lines = page.splitlines()
    full = max(0.85 * max(map(len, lines), default=0), 25)
    return "".join(
        line
        + (
            "\n"
            if len(line) < full or re.search(r"[。！？.!?元\d]$|\.{4}|……", line)
            else " " * line[-1].isascii()
        )
        for line in lines
    )


def _table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows))
    cells = [[cell.strip().replace("|", r"\|").replace("\n", "<br>") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])


def _word(data: bytes) -> str:
    check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
    return _markdown(
        mammoth.convert_to_html(
            io.BytesIO(data), style_map=WORD_STYLES, convert_image=lambda _image: []
        ).value
    )


def _blocks(rows: list[list[str]]) -> Iterator[str]:
    """A table, after any title lines above its header."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    full = max(2, 0.7 * max(filled[: grids.HEADER_WITHIN], default=0))
    header = next((i for i, cells in enumerate(filled[: grids.HEADER_WITHIN]) if cells >= full), None)
    yield from (" ".join(row).strip() for row in rows[:header])
    if header is not None:
        yield _table(rows[header:])


def _workbook(data: bytes) -> str:
    sheets = [grid for grid in grids.from_file(data, as_shown=True) if grid.rows]
    parts = (
        [f"## {grid.name}"] * bool(grid.name) + [*_blocks([row for _number, row in grid.rows])]
        for grid in sheets
    )
    return "\n\n".join(chain.from_iterable(parts))


def _old_format(data: bytes) -> str:
    raise UserError(_("Save this file as DOCX or PDF first, or pack it as a zip."))


READERS: dict[str, tuple[Callable[[bytes], str], Layout]] = {
    **dict.fromkeys((".md", ".markdown"), (_text, Layout.MARKDOWN)),
    ".txt": (_text, Layout.PLAIN),
    **dict.fromkeys((".html", ".htm"), (_html, Layout.MARKDOWN)),
    ".pdf": (_pdf, Layout.PAGED),
    ".docx": (_word, Layout.MARKDOWN),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".et", ".ods", ".csv", ".tsv"), (_workbook, Layout.MARKDOWN)),
    **dict.fromkeys(
        (".doc", ".wps", ".rtf", ".ppt", ".pptx", ".odt", ".mht", ".pages", ".rar", ".7z"),
        (_old_format, Layout.PLAIN),
    ),
}


def is_document(path: str) -> bool:
    return f".{path.rpartition('.')[2].lower()}" in READERS or bool(ARCHIVE.search(path))


def in_encoding(files: list[SourceFile], encoding: str) -> list[SourceFile]:
    """Have the text files among these read in the encoding that the user has named."""

    def converted(file: SourceFile) -> SourceFile:
        return SourceFile(file.path, lambda: as_utf8(file.read(), encoding))

    return [converted(file) if file.path.lower().endswith(TEXT_SUFFIXES) else file for file in files]


def unread_part(text: str, layout: str) -> str:
    pages = [str(number) for number, page in enumerate(text.split("\f"), 1) if not page.strip()]
    return (
        _("These pages hold no text, and may be scans: %s") % ", ".join(pages[:20])
        if pages and layout == Layout.PAGED
        else ""
    )


def read(path: str, data: bytes) -> tuple[str, Layout]:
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
