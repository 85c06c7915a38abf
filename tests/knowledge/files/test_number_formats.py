from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from knowledge.files.number_formats import BUILT_IN, shown


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (7.649999999999999, "General", "7.65"),
        (13800138000, "General", "13800138000"),
        (2.675, "0.00", "2.68"),
        (68, '0"元/斤"', "68元/斤"),
        (68, "G/通用格式元", "68元"),
        (0.85, "0%", "85%"),
        (8.5, "0.#折", "8.5折"),
        (8, "0.#折", "8折"),
        (2880, "[$¥-804]#,##0.00", "¥2,880.00"),
        (18, BUILT_IN[44], "¥18.00"),
        (7, "000", "007"),
        (13800138000, "000-0000-0000", "138-0013-8000"),
        (13000, '0!.0,"万"', "1.3万"),
        (-2, '加0"元";"减"0"元";"免费"', "减2元"),
        (0, '加0"元";"减"0"元";"免费"', "免费"),
        (-15, "0.0_ ", "-15.0"),
        (120, '[>=100]"满百";0', "满百"),
        (1.5, "# ?/?", "1 1/2"),
        (9.4, ";;;", ""),
        ("66号", '"龙泉路"@', "龙泉路66号"),
        (date(2027, 2, 4), "m月d日 aaaa", "2月4日 星期四"),
        (46422, BUILT_IN[31], "2027年2月4日"),
        (time(21, 45), BUILT_IN[34], "下午9时45分"),
        (datetime.fromisoformat("2027-02-04 09:05"), "yyyy.mm.dd hh:mm", "2027.02.04 09:05"),
        (timedelta(hours=26), '[h]"小时"', "26小时"),
    ],
)
def test_a_value_is_written_as_its_format_shows_it(value, code, text):
    assert shown(value, code) == text


@seed(1)
@given(st.decimals(0, 10**9, places=2))
def test_a_price_keeps_its_value(price):
    assert Decimal(shown(float(price), '"¥"#,##0.00').strip("¥").replace(",", "")) == price
    assert Decimal(shown(float(price), "General")) == price


@seed(1)
@given(st.floats(-1e290, 1e290), st.text('0#?.,%;"[]<=/\\@ymdhs元E+ ', max_size=14))
def test_any_format_gives_some_text(number, code):
    assert isinstance(shown(number, code), str)
