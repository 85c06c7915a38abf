"""Reads a photo or a screenshot of a menu, by pairing each price with the name beside it or above it."""

import re
import unicodedata
from collections.abc import Iterator
from statistics import median

from django.utils.translation import gettext as _

from knowledge.files.ocr import TextBox, read_picture
from knowledge.menu import lines
from knowledge.menu.rows import SIZE_WORD, MenuRow
from knowledge.text.prices import read_sizes

SURE_FROM = 0.95
UNUSUAL_PRICE = 12  # Times the median, which is how a lost decimal point shows.
# In heights of a line of text.
SAME_ROW = 0.6
NAME_ABOVE = 7
_SIZE = re.compile(SIZE_WORD, re.IGNORECASE)
_NOT_A_NAME = re.compile(r"月售|已售|好评|选规格|起售|\d折|原价|^[+\d\W]*$")
_LEADER = re.compile(r"[.…·_—-]{2,}|…")


def read(data: bytes) -> list[MenuRow]:
    boxes = sorted(map(_tidied, read_picture(data)), key=lambda box: (box.middle, box.left))
    prices = [box for box in boxes if _is_price(box.text)]
    sizes = [box for box in boxes if _SIZE.fullmatch(box.text)]
    names = [box for box in boxes if box not in prices + sizes and not _NOT_A_NAME.search(box.text)]
    whole = {box: rows for box in names if (rows := list(lines.rows_in(box.text, "")))}
    paired: dict[TextBox, list[TextBox]] = {}
    for price in prices:
        if name := _name_beside(price, names) or _name_above(price, names, prices):
            paired.setdefault(name, []).append(price)
    headings = [box for box in names if box not in paired and box not in whole and len(box.text) <= 8]
    rows = []
    for name in names:
        found = list(_rows_of(name, paired[name], sizes)) if name in paired else whole.get(name, [])
        for row in found:
            row.place = _("Photo")
            row.section = _heading_of(name, headings)
            if min(box.score for box in [name, *paired.get(name, ())]) < SURE_FROM:
                row.doubt = _("The picture is unclear here.")
        rows += found
    _doubt_unusual_prices(rows)
    return rows


def _tidied(box: TextBox) -> TextBox:
    text = _LEADER.sub(" ", unicodedata.normalize("NFKC", box.text)).strip(" .·")
    return box._replace(text=re.sub(r"^[Y￥羊半](?=\d+(?:\.\d+)?$)", "¥", text))


def _is_price(text: str) -> bool:
    read = read_sizes(text)
    return read is not None and all(not size["name"] or _SIZE.fullmatch(size["name"]) for size in read[0])


def _name_beside(price: TextBox, names: list[TextBox]) -> TextBox | None:
    beside = [
        name
        for name in names
        if name.left < price.left and abs(name.middle - price.middle) < SAME_ROW * price.height
    ]
    return max(beside, key=lambda name: name.left, default=None)


def _name_above(price: TextBox, names: list[TextBox], prices: list[TextBox]) -> TextBox | None:
    """Return the name on a card, as apps show it: the first large line above the price, since the price before."""

    def is_above(box: TextBox) -> bool:
        is_aligned = box.left < price.right and price.left < box.right
        return is_aligned and SAME_ROW * price.height < price.middle - box.middle < NAME_ABOVE * price.height

    floor = max((other.middle for other in prices if is_above(other)), default=0)
    above = [name for name in names if is_above(name) and name.middle > floor]
    tallest = max((name.height for name in above), default=0)
    return next((name for name in reversed(above) if name.height > 0.88 * tallest), None)


def _rows_of(name: TextBox, prices: list[TextBox], sizes: list[TextBox]) -> Iterator[MenuRow]:
    """Yield a row for each price. A size's name stands just before the price, or at the head of its column."""
    for position, price in enumerate(sorted(prices, key=lambda box: box.left)):
        before = [
            box
            for box in sizes
            if name.left < box.left < price.left and abs(box.middle - price.middle) < SAME_ROW * price.height
        ]
        heads = [
            box
            for box in sizes
            if box.middle < price.middle and box.left < price.right and price.left < box.right
        ]
        size = max(before, key=lambda box: box.left) if before else next(reversed(heads), None)
        row = MenuRow("", name=name.text, size=size.text if size else "", price=price.text)
        if position and not size and not re.match(SIZE_WORD, price.text):
            return  # A second bare price is mostly the old one, struck through.
        if len(prices) > 1 and not size and not re.match(SIZE_WORD, price.text):
            row.doubt = _("Another number follows this price.")
        yield row


def _heading_of(name: TextBox, headings: list[TextBox]) -> str:
    above = [
        box
        for box in headings
        if box.middle < name.middle
        and box.height >= name.height
        and abs(box.left - name.left) < 4 * name.height
    ]
    return above[-1].text.strip("【】[]") if above else ""


def _doubt_unusual_prices(rows: list[MenuRow]) -> None:
    amounts = [(row, float(found[0])) for row in rows if (found := re.search(r"\d+(?:\.\d+)?", row.price))]
    usual = median(amount for _row, amount in amounts) if amounts else 0
    for row, amount in amounts:
        if amount > UNUSUAL_PRICE * usual or not amount:
            row.doubt = _("This price is far from the others.")
