"""Reads hours as owners write them: 每天17:00到次日01:00, 早9点半到晚上10点, 11-14点 17-21点."""

import re
from datetime import time

from knowledge.text.normalise import normalise

_TIME = re.compile(r"(凌晨|次日|早|上午|中午|下午|晚|夜)?[上间里]?(\d{1,2})(?:[:点时](\d\d|半)?)?")
_BY_DAY = re.compile("周|星期|礼拜|工作日|假|24 ?小时")
Shift = tuple[time, time]


def shifts(text: str) -> list[Shift]:
    """Empty when the text cannot be read for sure, as when it differs by day."""
    text, times = normalise(text), []
    for part, hour, minutes in _TIME.findall(text):
        hours = int(hour) + 12 * (
            (part in ("下午", "晚") and int(hour) <= 12) or (part == "中午" and int(hour) < 3)
        )
        minute = 30 if minutes == "半" else int(minutes or 0)
        if hours > 24 or minute > 59:
            return []
        times.append(time(hours % 24, minute))
    return [] if _BY_DAY.search(text) or len(times) % 2 else list(zip(times[::2], times[1::2], strict=True))


def next_start(all_shifts: list[Shift], now: time) -> time | None:
    """None during a shift."""
    if any(start <= now < end if start < end else not end <= now < start for start, end in all_shifts):
        return None
    return min((start for start, _end in all_shifts), key=lambda start: (start < now, start))
