"""Finds the small words that change an answer: codes, quantities, bounds and negation."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.text.numerals import NUMBER, value_of

_CODE = re.compile(
    r"(?<![a-z\d])(?:([a-z]{1,2})-?(\d{1,3})(?![a-z\d])|([a-h])(?=[套餐款区])|(?<=套餐)([a-h])(?![a-z\d]))"
)
_NUMBERED = re.compile(
    rf"({NUMBER})号(?=套|餐|锅|杯|盒|桶|店)|套餐({NUMBER})(?![\d.元块份个人共下般起样直点])"
)
_UNITS = {
    "公里": "公里|千米|km",
    "米": "米(?![饭线粉])",
    "人": "个?人|位",
    "寸": "英?寸",
    "斤": "斤",
    "元": "元|块钱?",
    "天": "天",
    "岁": "岁",
    "楼": "楼|层",
    "杯": "杯",
    "串": "串",
}
_AT_MOST_BEFORE = "不超过|不到|不满|没到|未满|少于|低于|小于|最多"
_AT_LEAST_BEFORE = "超过|超出|大于|高于|至少|最少|满"
_QUANTITY = re.compile(
    rf"(?:(?P<at_most>{_AT_MOST_BEFORE})|(?P<at_least>{_AT_LEAST_BEFORE}))?了?"
    rf"(?P<first>{NUMBER}|[单双](?=人))(?:[-~到至](?P<last>{NUMBER}))?多?"
    rf"(?P<unit>{'|'.join(_UNITS.values())})"
    r"(?:(?P<within>[以之]?内|以下|范围内)|(?P<beyond>[以之开]外|外(?![卖送带])|以上)|(?P<name>[餐份套]))?"
)
_THRESHOLD = re.compile(rf"满({NUMBER})(?=元?(?:立?减|送|打|免))")
# 三四个人 means three or four.
_TWO_DIGITS = re.compile("[一二两三四五六七八九]{2}")
_TASTE = "[辣甜咸麻冰]"
_SEASONING = "[辣糖盐油醋葱姜蒜冰酱奶蛋肉]"
_THING = rf"(?P<thing>{_SEASONING}|(?![了的吗么呢不我你太这那再给点钱])[\u4e00-\u9fff]{{2}})"
# 能不能 and 辣不辣 ask; they deny nothing.
_EITHER_OR = re.compile(r"([\u4e00-\u9fff])[不没]\1")
_WITHOUT = [
    re.compile(rf"(?:不要|不用|不想|不能|别)给?我?(?:[放加吃要搁]|太|那么)?{_THING}"),
    re.compile(rf"不[放加含带吃搁]{_THING}"),
    re.compile(rf"[免无去](?P<thing>{_SEASONING}|香菜)"),
    re.compile(rf"(?:不太?|怕)(?P<thing>{_TASTE})"),
    re.compile(rf"(?:没有?|未|非(?!常)|不是){_THING}"),
]
_WITH = [
    re.compile(rf"(?:多[放加给要来]?|[加放含带])一?[点些]?{_THING}"),
    re.compile(rf"(?P<thing>{_TASTE})(?:一?点)?的"),
    re.compile(rf"(?:[要特超很最重全]|变态)(?P<thing>{_TASTE}|糖)"),
    re.compile(rf"已经?{_THING}"),
    re.compile("(?P<thing>接单|出餐|发货)(?:[之以]?后|了(?![吗么没]))"),
    re.compile("(?P<thing>会员|学生|新客)"),
]


@dataclass(frozen=True)
class Quantity:
    """A number with its unit, as the range that it allows."""

    unit: str
    low: float
    high: float
    # 4人餐 and 3公里内 define a thing. The 4 in "我们4个人" is only one customer's example.
    is_defining: bool

    def overlaps(self, other: "Quantity") -> bool:
        return self.unit == other.unit and self.low <= other.high and other.low <= self.high


@dataclass(frozen=True)
class Qualifiers:
    codes: frozenset[str]
    quantities: tuple[Quantity, ...]
    wanted: frozenset[str]  # 多放香菜 wants 香菜.
    unwanted: frozenset[str]  # 别放香菜 does not.

    def __bool__(self) -> bool:
        return bool(self.codes or self.quantities or self.wanted or self.unwanted)


def qualifiers(normalised: str) -> Qualifiers:
    """Return the qualifiers of a normalised text."""
    rest = _EITHER_OR.sub(" ", normalised)
    unwanted = set()
    for pattern in _WITHOUT:
        unwanted |= {found["thing"] for found in pattern.finditer(rest)}
        rest = pattern.sub(" ", rest)
    wanted = {found["thing"] for pattern in _WITH for found in pattern.finditer(rest)}
    return Qualifiers(
        frozenset(codes_in(normalised)),
        tuple(_quantities(normalised)),
        frozenset(wanted),
        frozenset(unwanted),
    )


def codes_in(normalised: str) -> Iterator[str]:
    """Yield the codes that name a product, such as a3 in A3套餐 and 2 in 二号套餐."""
    for found in _CODE.finditer(normalised):
        yield "".join(filter(None, found.groups()))
    for found in _NUMBERED.finditer(normalised):
        yield f"{value_of(found[1] or found[2]):g}"


def _quantities(text: str) -> Iterator[Quantity]:
    for found in _THRESHOLD.finditer(text):
        yield Quantity("满", value_of(found[1]), value_of(found[1]), is_defining=False)
    for found in _QUANTITY.finditer(_THRESHOLD.sub(" ", text)):
        unit = next(name for name, pattern in _UNITS.items() if re.fullmatch(pattern, found["unit"]))
        first = found["first"]
        if _TWO_DIGITS.fullmatch(first):
            low = value_of(first[0])
            high = value_of(first[1])
        else:
            low = value_of(first)
            high = value_of(found["last"] or first)
        if unit == "米":
            unit = "公里"
            low /= 1000
            high /= 1000
        if found["at_most"] or found["within"]:
            yield Quantity(unit, 0, high, is_defining=True)
        elif found["at_least"] or found["beyond"]:
            # 3公里外 begins just past the 3 at which 3公里内 ends.
            yield Quantity(unit, math.nextafter(low, math.inf), math.inf, is_defining=True)
        elif high != 1 or unit in ("人", "公里"):  # 多少钱一斤 is about no particular amount.
            yield Quantity(unit, low, high, is_defining=unit == "寸" or bool(found["name"]))
