"""Reads a document as text: Markdown where the format has structure, and plain text where it has none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from knowledge.files import html, markdown_tables, ocr, spreadsheets
from knowledge.files.charsets import as_utf8, decode
from knowledge.files.grids import left_out_of
from knowledge.files.pdf import reader as pdf
from knowledge.files.reading import Reading, check_length, left_out_sentences
from knowledge.files.sources import ARCHIVE, SourceFile
from knowledge.files.word import reader as word
from knowledge.models import Layout
from knowledge.tenants.exceptions import UserError
from knowledge.text import markup
from knowledge.web.fields import printable

MAX_CONTROL_CHARACTERS = 20  # A file with more of them near its start is not text.
TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".csv", ".tsv")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def _decoded(data: bytes) -> str:
    text = decode(data)
    if text is None or len(re.findall("[\x01-\x08\x0e-\x1a]", text[:2000])) > MAX_CONTROL_CHARACTERS:
        raise UserError(
            _("This is not text, or its encoding is unusual. Name the encoding, or save it again as UTF-8.")
        )
    return text


def _read_plain(data: bytes) -> Reading:
    return Reading(_decoded(data), Layout.PLAIN)


def _read_markdown(data: bytes) -> Reading:
    text = _decoded(data)
    check_length(len(text))
    comments, struck = markup.unseen_in(text)
    return Reading(text, Layout.MARKDOWN, left_out_sentences(struck=struck, hidden=comments))


def _read_html(data: bytes) -> Reading:
    return html.read(_decoded(data))


def _read_workbook(data: bytes) -> Reading:
    grids = spreadsheets.from_file(data)
    parts = []
    for grid in grids:
        if grid.rows and grid.name:
            parts.append(f"## {grid.name}")
        parts.extend(markdown_tables.blocks([row.cells for row in grid.rows]))
    return Reading("\n\n".join(parts), Layout.MARKDOWN, left_out_of(grids))


def _refuse_format(data: bytes) -> Reading:
    raise UserError(_("Save this file as DOCX or PDF first, or pack it as a zip."))


READERS: dict[str, Callable[[bytes], Reading]] = {
    **dict.fromkeys((".md", ".markdown"), _read_markdown),
    ".txt": _read_plain,
    **dict.fromkeys((".html", ".htm"), _read_html),
    ".pdf": pdf.read,
    **dict.fromkeys(PICTURE_SUFFIXES, pdf.read_photo),
    ".docx": word.read,
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".et", ".ods", ".csv", ".tsv"), _read_workbook),
    **dict.fromkeys(
        (".doc", ".wps", ".rtf", ".ppt", ".pptx", ".odt", ".mht", ".pages", ".rar", ".7z"), _refuse_format
    ),
}


def is_picture(path: str) -> bool:
    return path.lower().endswith(PICTURE_SUFFIXES)


def is_document(path: str) -> bool:
    return f".{path.rpartition('.')[2].lower()}" in READERS or bool(ARCHIVE.search(path))


def documents_among(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Return the files to read. Pictures beside Markdown notes are their attachments, and many are an album."""
    pictures = sum(is_picture(file.path) for file in files)
    has_notes = any(file.path.lower().endswith(".md") for file in files)
    reads_pictures = ocr.is_installed() and pictures <= pdf.MAX_SCANNED_PAGES and not has_notes
    return [
        file for file in files if is_document(file.path) and (reads_pictures or not is_picture(file.path))
    ]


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


def read(path: str, data: bytes) -> Reading:
    """Read a document, or raise a UserError that says why it cannot be read."""
    if ARCHIVE.search(path):
        raise UserError(_("An archive inside a folder or another archive is not opened. Add it by itself."))
    try:
        reading = READERS[PurePosixPath(path).suffix.lower()](data)
    except RecursionError as error:
        raise UserError(_("This file is nested too deeply.")) from error
    except UserError:
        raise
    except Exception as error:  # Each library fails in ways of its own, and one file must not stop the rest.
        raise UserError(_("This file is damaged or has a password. Save it again without one.")) from error
    check_length(len(reading.text))
    return replace(reading, text=printable(reading.text), left_out=list(map(printable, reading.left_out)))
