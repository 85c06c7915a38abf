"""Reads the amounts and times in a clause, so that 半小时 equals 30分钟 and 两块五 equals 2.5元."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.text.numerals import NUMBER, value_of

MONEY = "money"
OPENS = "opens"
CLOSES = "closes"
CLOCK = "clock"  # A time of day that is not known to be either.
HALF_A_DAY = 720  # Minutes. People leave out "in the evening", so 10点 equals 22:00.

# For each unit: what it measures, and its size.
_UNITS: dict[str, tuple[str, float]] = {
    "元|块钱?": (MONEY, 1),
    "毛钱?|角": (MONEY, 0.1),
    "秒钟?": ("duration", 1 / 60),
    "分钟": ("duration", 1),
    "刻钟": ("duration", 15),
    "小时|钟头": ("duration", 60),
    "整?天|日|工作日": ("duration", 1440),
    "周|星期|礼拜": ("duration", 7 * 1440),
    "月(?![\\d底初中])": ("duration", 30 * 1440),
    "季度": ("duration", 90 * 1440),
    "年": ("duration", 360 * 1440),
    "公里|千米|km": ("distance", 1000),
    "米(?![饭线粉])": ("distance", 1),
    "公斤|千克|kg": ("weight", 1000),
    "斤": ("weight", 500),
    "两": ("weight", 50),
    "克|g": ("weight", 1),
    "毫升|ml": ("volume", 1),
    "升(?!级)": ("volume", 1000),
    "度|°c": ("temperature", 1),
    "%": ("share", 1),
    "折": ("discount", 1),
    "号": ("day", 1),
    "积?分": ("points", 1),
    "人|位": ("people", 1),
    "份|单|桌|箱": ("orders", 1),
    "个|只|串|片|颗|根|块|枚|套|条|张|勺|瓶|袋": ("pieces", 1),
    "次|遍|回": ("times", 1),
    "倍": ("multiple", 1),
    "周?岁": ("age", 1),
    "[大千]卡|kcal": ("energy", 1),
}
_DAY_PART = "(?:凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|次日|[早晚])*"
_TIME = rf"{_DAY_PART}(?:\d{{1,2}}:\d\d|{NUMBER}点(?:半|{NUMBER}分?)?钟?)"
_PATTERN = re.compile(
    rf"(?P<offer>充值?|满|买够)(?P<threshold>{NUMBER})[元块]?立?[减送赠](?P<gain>{NUMBER})[元块]?"
    rf"|(?P<time>(?<![差多少早晚快慢][一])(?!一点(?![半\d钟])){_TIME})(?: ?[-~—–到至]+ ?(?P<until>{_TIME}))?"
    rf"|(?P<date>{NUMBER}月(?:{NUMBER}[日号])?(?<!半月)|初{NUMBER})"
    rf"|(?<=[每次个]月)(?P<day>{NUMBER})[日号]"
    r"|每(?:周|星期)(?P<weekday>[一二三四五六日天])(?![、和到至及次]|周)"
    r"|每(?P<every>天|周|月|季度|年)(?=.{0,6}一[次遍回])|(?P<half_price>半价)"
    r"|(?P<each>[二三四五六七八九]?十[一二三四五六七八九])(?=一[斤杯份碗张个只盒])"
    rf"|(?<![周第\d.a-z])(?<!星期)(?P<low>{NUMBER})(?:[-~到至](?P<high>{NUMBER}))?(?P<half>个半)?"
    r"(?:个(?=[小钟工星月礼季]))?多? ?"
    rf"(?P<unit>{'|'.join(_UNITS)})(?P<tenths>(?<=块)[1-9一二三四五六七八九](?:(?![\d\u4e00-\u9fff])|(?=一.)))?"
    r"|(?<![\d.a-z-])(?P<bare>[¥]?\d{1,4}(?:\.\d\d?)?)(?![\d.a-z:-]|/\d)(?=$|[一起才就不免的零备押升再/ ])"
    r"|(?P<spelled>[一二两三四五六七八九]?[十百][一二三四五六七八九十]*)(?=$|[才就起的零备])"
    r"|(?P<free>免费|不另?[要收加][钱费]|不[收设]取?(?=.{0,3}[费消]|[押定]金)|免(?=.{1,2}费|押金))"
    r"|(?<![不用需免])(?P<charged>(?:要|需|另外?)[收付加][钱费]|补差价)"
)
_BOUND_BEFORE = re.compile("(?:不到|不?满|超过|超出|每)$")
_BOUND_AFTER = re.compile("[以之]?[内外]|以[上下]|[以之]?[前后]")
_OPENING = re.compile("开门|开始|开卖|开张|到岗|到店|上班|起")
_CLOSING = re.compile("打烊|关门|闭店|收摊|截止|停止|结束|下班|最晚|[到至]$")


class Measure(NamedTuple):
    kind: str
    low: float
    high: float
    bound: str = ""  # The 内 of 3公里内, which may only say where the rest of the clause holds.

    def overlaps(self, other: "Measure") -> bool:
        return self.low <= other.high and other.low <= self.high


def split_measures(clause: str) -> tuple[list[Measure], str]:
    """Return the measures in a normalised clause, and its other words."""
    measures = [measure for found in _PATTERN.finditer(clause) for measure in _measures(found, clause)]
    return measures, _PATTERN.sub(lambda found: f" {found['offer'] or ''} ", clause)


def _measures(found: re.Match[str], clause: str) -> Iterator[Measure]:
    before = clause[: found.start()]
    after = clause[found.end() :]
    bound = _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after)
    side = "" if not bound else "below" if re.search("不|内|下|前", bound[0]) else "above"
    if found["offer"]:
        kind = "top-up" if found["offer"].startswith("充") else "spend"
        yield _exactly(f"{kind} {value_of(found['threshold']):g}", value_of(found["gain"]))
    elif found["until"]:
        yield _exactly(OPENS, _minutes(found["time"]))
        yield _exactly(CLOSES, _minutes(found["until"]))
    elif found["time"]:
        closes = _CLOSING.search(before) or _CLOSING.search(after)
        kind = CLOSES if closes else OPENS if _OPENING.search(clause) else CLOCK
        yield _exactly(kind, _minutes(found["time"]), side)
    elif found["date"]:
        numbers = [value_of(number) for number in re.findall(NUMBER, found["date"])]
        yield _exactly("date", sum(number * 100**place for place, number in enumerate(numbers[::-1])), "on")
    elif found["day"]:
        yield _exactly("day", value_of(found["day"]))
    elif found["free"]:
        yield _exactly(MONEY, 0)
    elif found["weekday"]:
        yield _exactly("weekday", value_of(found["weekday"]) or 7)
    elif found["charged"]:
        yield Measure(MONEY, 0.01, math.inf)
    elif found["half_price"]:
        yield _exactly("discount", 0.5)
    elif found["every"]:
        yield _exactly(*_meaning_of(found["every"]))
    elif amount := found["bare"] or found["spelled"] or found["each"]:
        yield _exactly(MONEY, value_of(amount.lstrip("¥")), side)
    else:
        yield from _with_unit(found, side)


def _meaning_of(unit: str) -> tuple[str, float]:
    return next(meaning for units, meaning in _UNITS.items() if re.fullmatch(units, unit))


def _with_unit(found: re.Match[str], side: str) -> Iterator[Measure]:
    kind, size = _meaning_of(found["unit"])
    if kind == "discount":
        digits = "".join(f"{value_of(digit):g}" for digit in found["low"] if digit not in ".十")
        yield _exactly(kind, float(f"0.{digits.replace('.', '')}"))
        return
    extra = value_of(found["tenths"]) / 10 if found["tenths"] else 0.5 if found["half"] else 0
    low = value_of(found["low"])
    high = value_of(found["high"] or found["low"])
    if re.fullmatch("[一二两三四五六七八九]{2}", found["low"]):  # 三四天 is three or four.
        low, high = map(value_of, found["low"])
    if high > 1 or kind not in ("pieces", "orders", "people", "times"):  # 一份 and 一个 count nothing.
        yield Measure(kind, round((low + extra) * size, 3), round((high + extra) * size, 3), side)


def _exactly(kind: str, value: float, side: str = "") -> Measure:
    return Measure(kind, value, value, side)


def _minutes(time: str) -> float:
    hour, _mark, minute = re.split("([:点])", re.sub(_DAY_PART, "", time), maxsplit=1)
    minutes = 30 if minute.startswith("半") else value_of(minute.rstrip("分钟") or "0")
    return (60 * value_of(hour) + minutes) % HALF_A_DAY
