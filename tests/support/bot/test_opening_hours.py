from datetime import datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.bot.opening_hours import is_open, is_open_on


@pytest.mark.parametrize(
    ("hours", "now", "answer"),
    [
        ("每天17:00营业到次日03:00。", "02:59", True),
        ("每天17:00营业到次日03:00。", "03:00", False),
        ("早上九点半到晚上十点", "09:15", False),
        ("下午5点到凌晨2点", "01:00", True),
        ("10:30-14:00，17:00-21:00", "15:00", False),
        ("周一至周日 10:00-22:00", "12:00", True),
        ("24小时营业", "04:00", True),
        ("10:00-22:00，21:30停止接单", "20:00", True),
        ("10:00-22:00，21:30停止接单", "21:40", None),
        ("10:00-22:00，周一休息", "12:00", None),
        ("10:00-22:00，14:00-17:00午休", "15:00", None),
        ("5点到11点", "06:00", None),
        ("满30元起送，3-5公里加收运费", "04:00", None),
    ],
)
def test_hours_give_a_yes_or_no_only_when_certain(hours, now, answer):
    assert is_open(hours, time.fromisoformat(now)) is answer


@pytest.mark.parametrize(("now", "answer"), [("2026-12-28 12:00", None), ("2026-12-29 12:00", True)])
def test_a_weekly_day_off_leaves_the_other_days_certain(now, answer):
    assert is_open_on("10:00-22:00，周一店休", datetime.fromisoformat(now)) is answer


@given(st.times(), st.times(), st.times())
def test_any_digital_range_is_read_right_or_not_at_all(start, end, now):
    start, end, now = (moment.replace(second=0, microsecond=0) for moment in (start, end, now))
    inside = start <= now < end if start < end else not end <= now < start
    answer = is_open(f"{start:%H:%M}-{end:%H:%M}", now)
    assert answer == inside or (answer is None and 10 <= end.hour <= start.hour <= 12)
