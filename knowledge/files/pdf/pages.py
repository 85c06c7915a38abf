"""Gathers the characters of a PDF's page into fragments of text, each with its place."""

import ctypes
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pypdfium2 import raw

from knowledge.files.ocr import TextBox

# In heights of a character. A wider gap is between two cells or two columns.
WIDEST_GAP = 0.9
THICKEST_RULE = 2.5  # Points.
LONGEST_ADDRESS = 2000
SLANT = 10  # Degrees. Text that leans more against the rest of its page is a watermark.


@dataclass
class Fragment:
    """Text on one line, with no wide gap in it. Heights are counted from the top of the page."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    order: int = 0  # In which the file draws it.


class Rule(NamedTuple):
    """A horizontal line: a table's border, an underline, or a line through text."""

    middle: float
    left: float
    right: float


@dataclass
class Page:
    fragments: list[Fragment]
    height: float
    rules: list[Rule] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)
    watermark: str = ""
    addresses: list[str] = field(default_factory=list)  # Of its links.
    pictures: int = 0
    is_mostly_picture: bool = False


def from_boxes(boxes: list[TextBox]) -> Page:
    """Return the page that text recognition has found."""
    boxes = sorted(boxes, key=lambda box: box.middle)
    fragments = [Fragment(box.text, box.left, box.right, box.middle, box.height) for box in boxes]
    return Page(fragments, height=max((box.middle + box.height for box in boxes), default=0) * 1.05)


def from_pdf(source: Any) -> Page:
    left, bottom, right, top = source.get_bbox()
    page = Page([], top - bottom)
    for drawn in source.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        x0, y0, x1, y1 = drawn.get_bounds()
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            page.pictures += 1
            page.is_mostly_picture |= (x1 - x0) * (y1 - y0) > 0.4 * (right - left) * page.height
        elif y1 - y0 <= THICKEST_RULE and not drawn.level:
            page.rules.append(Rule(top - (y0 + y1) / 2, x0, x1))
    page.rules.sort()
    page.addresses = list(_addresses(source))
    with closing(source.get_textpage()) as text:
        characters = list(_characters(text, (left, bottom, right, top)))
    if characters:
        _gather(characters, page, (left, bottom, right, top))
    return page


def _addresses(source: Any) -> Iterator[str]:
    position = ctypes.c_int(0)
    link = raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(source.raw, ctypes.byref(position), ctypes.byref(link)):
        buffer = ctypes.create_string_buffer(LONGEST_ADDRESS)
        raw.FPDFAction_GetURIPath(source.pdf.raw, raw.FPDFLink_GetAction(link), buffer, LONGEST_ADDRESS)
        if buffer.value:
            yield buffer.value.decode(errors="replace")


class _Character(NamedTuple):
    text: str
    follows_space: bool
    angle: int
    box: tuple[float, float, float, float]


def _characters(text: Any, page_box: tuple[float, float, float, float]) -> Iterator[_Character]:
    left, bottom, right, top = page_box
    handle = text.raw
    box = raw.FS_RECTF()
    matrix = raw.FS_MATRIX()
    follows_space = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = "-" if code in (2, 0xFFFE) else chr(code)  # Pdfium's marks for a hyphen that ends a line.
        if letter.isspace() or not code:
            follows_space = True
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, ctypes.byref(box))
        raw.FPDFText_GetMatrix(handle, index, ctypes.byref(matrix))
        if box.right >= left and box.left <= right and box.top >= bottom and box.bottom <= top:
            angle = round(math.degrees(math.atan2(matrix.b, matrix.a)))
            yield _Character(letter, follows_space, angle, (box.left, box.bottom, box.right, box.top))
        follows_space = False


def _gather(characters: list[_Character], page: Page, page_box: tuple[float, float, float, float]) -> None:
    """Fill in the page's fragments, with the page turned so that most of its text is upright."""
    turns = Counter(round(letter.angle / 90) % 4 for letter in characters if not _is_slanted(letter.angle))
    turn = max(turns, key=turns.__getitem__, default=0)
    page_top = _turned(page_box, turn)[3]
    if turn:
        page.height = page_top - _turned(page_box, turn)[1]
        page.rules = []
    last = None
    was_struck = False
    for character in characters:
        if turns and _is_slanted(character.angle):
            page.watermark += character.text
            continue
        left, bottom, right, top = _turned(character.box, turn)
        letter = Fragment(character.text, left, right, page_top - (top + bottom) / 2, max(top - bottom, 1))
        is_next = last is not None and _continues(last, letter)
        is_struck = _is_struck(letter, page.rules)
        if is_struck:
            page.struck.append((page.struck.pop() if was_struck else "") + letter.text)
            letter.text = ""
        was_struck = is_struck
        if last and is_next:
            last.text += f" {letter.text}" if character.follows_space else letter.text
            last.right = max(last.right, right)
        else:
            letter.order = len(page.fragments) + 1
            page.fragments.append(last := letter)
    for fragment in page.fragments:
        # Pdfium may give a character outside the basic plane as its two halves.
        whole = fragment.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        fragment.text = " ".join(whole.split())
    page.fragments = [fragment for fragment in page.fragments if fragment.text]


def _is_slanted(angle: int) -> bool:
    return SLANT < angle % 90 < 90 - SLANT


def _turned(box: tuple[float, float, float, float], quarter_turns: int) -> tuple[float, float, float, float]:
    for _turn in range(quarter_turns):
        left, bottom, right, top = box
        box = bottom, -right, top, -left
    return box


def _continues(fragment: Fragment, letter: Fragment) -> bool:
    height = max(fragment.height, letter.height)
    is_level = abs(fragment.middle - letter.middle) < height / 2
    return is_level and -height < letter.left - fragment.right < WIDEST_GAP * height


def _is_struck(letter: Fragment, rules: list[Rule]) -> bool:
    reach = 0.2 * letter.height
    centre = (letter.left + letter.right) / 2
    first = bisect_left(rules, (letter.middle - reach,))
    last = bisect_right(rules, (letter.middle + reach,))
    return any(rule.left < centre < rule.right for rule in rules[first:last])


def rows_of(fragments: list[Fragment]) -> list[list[Fragment]]:
    """Group fragments into rows from the top, each from left to right."""
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.middle):
        first = rows[-1][0] if rows else None
        if first and fragment.middle - first.middle < max(first.height, fragment.height) / 2:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]


def text_of(row: list[Fragment]) -> str:
    return " ".join(fragment.text for fragment in row)
