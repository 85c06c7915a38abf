"""Reads and writes a dish's sizes and prices. A price is exact text, such as "26.8", or None for the market price."""

import re
import unicodedata
from decimal import Decimal
from typing import TypedDict

MARKET_PRICE = "时价"
AMOUNT = r"\d{1,3}(?:,\d{3})+(?:\.\d{1,2})?|\d{1,6}(?:\.\d{1,2})?"
UNITS = "份个只串碗杯瓶罐盒斤两例位套根条块片张锅盘笼支袋打件桶听对扎壶箱把贯粒颗枚"
_PRICE = re.compile(
    rf"(?:[¥$]|rmb)? ?(?:(?P<amount>{AMOUNT})(?:块(?P<tenths>\d))?|(?P<market>时价|市价|面议|称重计价))"
    rf" ?(?:元|块钱?|rmb)?起?(?: ?[/每一] ?(?P<unit>\d*[{UNITS}]|\d+(?:g|克|ml)|kg)(?! ?[¥\d]))?",
    re.IGNORECASE,
)
# A size may begin with a number (12个, 500ml), but then a unit follows it.
_SIZE = rf"[^\d¥$/;、,| :]*(?:\d+(?:\.\d+)? ?(?:[{UNITS}寸人克]|ml|kg|[gl])[^\d¥$/;、,| :]*)?"
_SIZED = re.compile(rf"(?P<size>{_SIZE})[ :]*{_PRICE.pattern}(?![\d.])[ /;、,|\n]*", re.IGNORECASE)


class Size(TypedDict):
    name: str
    price: str | None


def plain(amount: Decimal) -> str:
    """Return an amount with no exponent and no trailing zeros."""
    return f"{amount.normalize():f}"


def read_sizes(text: str) -> tuple[list[Size], str] | None:
    """Return the sizes and the unit in a text such as ¥18, 26.8元/斤, 时价 or 小18/大24, or None if it is none."""
    text = unicodedata.normalize("NFKC", text).strip()
    sizes: list[Size] = []
    unit = ""
    position = 0
    while position < len(text):
        found = _PRICE.fullmatch(text) or _SIZED.match(text, position)
        if found is None:
            return None
        name = (found.groupdict().get("size") or "").strip("()[]【】")
        if name.endswith(("-", ".")) or (sizes and not name) or name in [size["name"] for size in sizes]:
            return None
        sizes.append({"name": name, "price": _price_of(found)})
        unit = found["unit"] or unit
        position = found.end()
    return (sizes, unit) if sizes else None


def _price_of(found: re.Match[str]) -> str | None:
    if found["market"]:
        return None
    return plain(Decimal(found["amount"].replace(",", "")) + Decimal(found["tenths"] or 0) / 10)


def write_size(size: Size) -> str:
    return f"{size['name']} {size['price'] or MARKET_PRICE}".strip()
