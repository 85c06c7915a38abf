"""Reads a PDF or a photo as plain text, with a form feed between its pages."""

import re
import threading
from contextlib import closing
from itertools import pairwise
from typing import Any

import pypdfium2
from django.utils.translation import gettext as _

from knowledge.files import ocr
from knowledge.files.grids import listed
from knowledge.files.pdf import margins, pages
from knowledge.files.pdf.pages import Page
from knowledge.files.pdf.reading_order import Line, lines_of
from knowledge.files.reading import Reading, check_length, left_out_sentences, quoted
from knowledge.models import Layout
from knowledge.tenants.exceptions import UserError

MAX_PAGES = 2000
MAX_SCANNED_PAGES = 100  # Each takes a second or more.
STAMP_LENGTH = 40  # A scanner's stamp or a page number on a scan has fewer characters than this.
SCAN_PIXELS = 2100  # Along the longer side.
_pdfium_lock = threading.Lock()  # It is not thread-safe, even across documents.
_ENDS = re.compile(r"[。！？.!?][”」）)]?$|\.{4}|……|^[^，、；]*[元\d]$")
_BEGINS = re.compile(
    r"(?:问题?|答案?|[QA])\d* ?[:：]|[一二三四五六七八九十]+、|\d{1,2}(?:、|\.(?!\d))|[•●■◆【]"
)


def read(data: bytes) -> Reading:
    with _pdfium_lock:
        pdf = pypdfium2.PdfDocument(data)
    try:
        _check_size(pdf)
        found = [_page(pdf, number) for number in range(len(pdf))]
        scans = [number for number, page in enumerate(found) if _is_scan(page)]
        recognised = _recognise(pdf, scans, found) if ocr.is_installed() else []
    finally:
        with _pdfium_lock:
            pdf.close()
    if not any(page.fragments for page in found):
        if not ocr.is_installed():
            raise UserError(
                _("This PDF is a scan, with no text in it. Reading scans is not installed (the “ocr” extra).")
            )
        raise UserError(_("This PDF is a scan, and no text could be recognised in it."))
    left_out = _left_out(found, margins.remove(found))
    return Reading(_text(found), Layout.PAGED, left_out, [number + 1 for number in recognised])


def read_photo(data: bytes) -> Reading:
    page = pages.from_boxes(ocr.read_picture(data))
    if not page.fragments:
        raise UserError(_("No text could be recognised in this picture."))
    return Reading(_text([page]), Layout.PAGED, scanned_pages=[1])


def _check_size(pdf: Any) -> None:
    if len(pdf) > MAX_PAGES:
        raise UserError(_("This PDF has more than 2,000 pages. Split it."))
    characters = 0
    for number in range(len(pdf)):
        with _pdfium_lock, closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            characters += len("".join(text.get_text_range().split()))
        check_length(characters)


def _page(pdf: Any, number: int) -> Page:
    with _pdfium_lock, closing(pdf[number]) as page:
        return pages.from_pdf(page)


def _is_scan(page: Page) -> bool:
    length = sum(len(fragment.text) for fragment in page.fragments)
    return (page.is_mostly_picture and length < STAMP_LENGTH) or (not length and page.pictures > 0)


def _recognise(pdf: Any, scans: list[int], found: list[Page]) -> list[int]:
    """Replace the scanned pages with the text recognised in them, and return those that had any."""
    if len(scans) > MAX_SCANNED_PAGES:
        raise UserError(_("This PDF has more than 100 scanned pages. Split it."))
    recognised = []
    for number in scans:
        with _pdfium_lock, closing(pdf[number]) as page:
            picture = page.render(scale=SCAN_PIXELS / max(page.get_size())).to_pil().convert("RGB")
        scanned = pages.from_boxes(ocr.read_image(picture))
        scanned.height = picture.height
        if len("".join(fragment.text for fragment in scanned.fragments)) > len(
            pages.text_of(found[number].fragments)
        ):
            found[number] = scanned
            recognised.append(number)
    return recognised


def _left_out(found: list[Page], running: list[str]) -> list[str]:
    sentences = left_out_sentences(
        struck=[text for page in found for text in page.struck], pictures=sum(page.pictures for page in found)
    )
    if running:
        sentences.append(_("Headers, footers and page numbers: %s.") % quoted(running))
    if addresses := list(dict.fromkeys(address for page in found for address in page.addresses)):
        sentences.append(_("The addresses of links: %s.") % listed(addresses))
    if watermarks := quoted([page.watermark for page in found]):
        sentences.append(_("Watermarks: %s.") % watermarks)
    return sentences


def _text(found: list[Page]) -> str:
    """Join wrapped lines. A sentence that runs over the end of a page is finished on that page."""
    by_page = [lines_of(page) for page in found]
    texts = [_unwrapped(lines) for lines in by_page]
    for number, (lines, following) in enumerate(pairwise(by_page)):
        if lines and following and texts[number] and _goes_on(lines[-1], following[0]):
            rest = re.match(r"[^。！？\n]*[。！？]?[”」）]?", texts[number + 1])
            if rest and rest.end() < len(texts[number + 1].rstrip()):
                texts[number] = texts[number].rstrip() + _space_after(lines[-1]) + rest[0] + "\n"
                texts[number + 1] = texts[number + 1][rest.end() :].lstrip()
    return "\f".join(texts)


def _unwrapped(lines: list[Line]) -> str:
    ends = [_space_after(line) if _goes_on(line, following) else "\n" for line, following in pairwise(lines)]
    return "".join(line.text + end for line, end in zip(lines, [*ends, "\n"], strict=False))


def _goes_on(line: Line, following: Line) -> bool:
    is_same_type = abs(line.height - following.height) < 0.3 * line.height
    return line.is_full and is_same_type and not _ENDS.search(line.text) and not _BEGINS.match(following.text)


def _space_after(line: Line) -> str:
    return " " if re.search(r"[A-Za-z,;:]$", line.text) else ""
