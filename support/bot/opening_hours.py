"""Reads hours as owners write them: 每天17:00到次日01:00, 早九点半到晚上十点, 11-14点 17-21点."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import combinations

from knowledge.text.normalise import normalise
from knowledge.text.numerals import value_of

DAY = 24 * 60  # Minutes.
_PART = "次日凌晨|第二天凌晨|凌晨|次日|第二天|早|上午|中午|下午|傍晚|晚|半夜|夜"
_HOUR = r"\d{1,2}|[零一二两三四五六七八九十]{1,3}"
_CLOCK = rf"({_PART})?[上间里晨]? ?({_HOUR})(?:([:点时])(\d\d|半|[一二三四五]?十五?(?=分))?分?)?"
_RANGE = re.compile(rf"(?<![\d.]){_CLOCK}(?:开门|开始)?,? ?(?:一直)?(?:营业|开)?[到至\-~—–]+ ?{_CLOCK}")
_LONE_TIME = re.compile(rf"({_PART})?[上间里晨]? ?({_HOUR})([:点])(\d\d|半)?")
WEEKDAYS = "一二三四五六日"
_DAY_OFF = re.compile("每?(?:周|星期|礼拜)([一二三四五六日天])(?:店休|休息|公休|不营业|闭店|歇业)")
_EVERY_DAY = re.compile("周一[到至-]周[日天]|全年无休|节假日(?:照常|不休|正常)")
# With any of these, the hours depend on the day, or a range may be a break.
_EXCEPTIONS = re.compile(r"周|星期|礼拜|工作日|假|春节|[夏冬]季|休|暂停|除|\d[月号日]|左右|不定|看情况")
_ALWAYS = re.compile("24 ?小时(?:营业|不打烊|$)|全天营业")
_AFTERNOON = ("下午", "傍晚", "晚", "夜")


@dataclass(frozen=True)
class Shift:
    """A stretch of the day, in minutes from midnight. It may run past midnight."""

    start: int
    end: int

    def __contains__(self, minute: int) -> bool:
        return (minute - self.start) % DAY < ((self.end - self.start) % DAY or DAY)


def shifts_in(text: str) -> list[Shift]:
    """Return the shifts that the text states, or none when it cannot be read for sure."""
    text = _EVERY_DAY.sub("", normalise(text))
    if _EXCEPTIONS.search(text):
        return []
    if _ALWAYS.search(text):
        return [] if _LONE_TIME.search(text) else [Shift(0, 0)]
    read = [_shift(*found.groups("")) for found in _RANGE.finditer(text) if found[3] or found[7]]
    shifts = [shift for shift in read if shift]
    overlap = any(one.start in other or other.start in one for one, other in combinations(shifts, 2))
    return [] if overlap or len(shifts) < len(read) else shifts


def is_open_on(text: str, now: datetime) -> bool | None:
    """As `is_open`, for hours that may also name a weekly day off, as 周一店休 does."""
    text = normalise(text)
    days_off = {WEEKDAYS.index(day.replace("天", "日")) for day in _DAY_OFF.findall(text)}
    # In the small hours, it may be either day's shift that counts.
    if days_off & {now.weekday(), (now - timedelta(hours=6)).weekday()}:
        return None
    return is_open(_DAY_OFF.sub("", text), now.time())


def is_open(text: str, now: time) -> bool | None:
    """Say whether the hours in this text include `now`. Return None where that is not certain."""
    shifts = shifts_in(text)
    minute = _minute_of(now)
    current = next((shift for shift in shifts if minute in shift), None)
    if current is None:
        return False if shifts else None
    # Another time within the shift may be the last order, after which "open" would mislead.
    for found in _LONE_TIME.finditer(_RANGE.sub(" ", normalise(text))):
        part, hour, _mark, minutes = found.groups("")
        other = _minutes(part, hour, minutes)
        readings = [] if other is None else [other, (other + DAY // 2) % DAY]
        if any(at in current and minute in Shift(at, current.end) for at in readings[: 1 if part else 2]):
            return None
    return True


def next_start(shifts: list[Shift], now: time) -> time | None:
    """Return when the next shift starts, or None during a shift."""
    minute = _minute_of(now)
    if any(minute in shift for shift in shifts):
        return None
    start = min((shift.start for shift in shifts), key=lambda start: (start - minute) % DAY)
    return time(*divmod(start, 60))


def _minute_of(moment: time) -> int:
    return moment.hour * 60 + moment.minute


def _shift(*groups: str) -> Shift | None:
    start_part, start_hour, start_mark, start_minutes, end_part, end_hour, end_mark, end_minutes = groups
    start = _minutes(start_part, start_hour, start_minutes)
    end = _minutes(end_part, end_hour, end_minutes)
    if start is None or end is None:
        return None
    end_is_plain = bool(end_part) or value_of(end_hour) > 12 or end_hour.startswith("0")
    start_is_plain = bool(start_part) or value_of(start_hour) > 12 or start_hour.startswith("0")
    if not end_is_plain:
        is_digital = start_mark == end_mark == ":" and not start_part and (end > start or start_is_plain)
        # 早上6点到10点 and 5点到11点 could each end in the morning or at night.
        return Shift(start, end) if is_digital else None
    # So could 5点到凌晨2点 start at dawn or at dusk.
    is_unclear = not start_is_plain and start_mark != ":" and value_of(start_hour) < 7
    return None if is_unclear else Shift(start, end)


def _minutes(part: str, hour: str, minutes: str) -> int | None:
    """Return the minutes from midnight, or None if this is no time of day."""
    hours = int(value_of(hour))
    minute = 30 if minutes == "半" else int(value_of(minutes or "0"))
    if hours > 24 or minute > 59:
        return None
    is_small_hours = part in ("晚", "夜") and hours < 5
    if hours == 12 and ("凌晨" in part or part in ("晚", "夜", "半夜")):
        hours = 0
    elif (part in _AFTERNOON and hours < 12 and not is_small_hours) or (part == "中午" and hours < 3):
        hours += 12
    return (hours * 60 + minute) % DAY
