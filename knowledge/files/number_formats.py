"""Writes a number or a date as a spreadsheet shows it, given its format code, such as `0.00"元"`.

The one Python library for this, ssf, no longer runs with current Babel.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import from_excel, to_excel

Value = str | float | date | time | timedelta
GENERAL = "General"
GENERAL_DIGITS = 10
LAST_DAY = 2_958_465  # The serial number of 9999-12-31.
# A workbook names these formats by number alone. They are what a Chinese system shows for them.
BUILT_IN: dict[int, str] = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((5, 6), "¥#,##0;¥-#,##0"),
    **dict.fromkeys((7, 8), "¥#,##0.00;¥-#,##0.00"),
    14: "yyyy/m/d",
    22: "yyyy/m/d h:mm",
    **dict.fromkeys((27, 36, 50, 52, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "m月d日"),
    30: "m-d-yy",
    31: "yyyy年m月d日",
    32: "h时mm分",
    33: "h时mm分ss秒",
    **dict.fromkeys((34, 55), "上午/下午h时mm分"),
    **dict.fromkeys((35, 56), "上午/下午h时mm分ss秒"),
    42: '¥#,##0;¥-#,##0;¥"-"',
    44: '¥#,##0.00;¥-#,##0.00;¥"-"',
}
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|[\\!](?P<escaped>.)|[_*].|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[(?P<comparison>[<>=]{1,2})(?P<bound>-?\d+\.?\d*)\]|(?P<elapsed>\[(?:h+|m+|s+)\])|\[[^\]]*\]"
    r"|(?P<code>general|g/通用格式|am/pm|上午/下午|a{3,4}|y+|m+|d+|h+|s+|e[+-]|[0#?.,%@;/])|(?P<other>.)",
    re.IGNORECASE | re.DOTALL,
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_GENERAL_CODES = ("general", "g/通用格式", "@")
_HALF_DAYS = {"am/pm": ("AM", "PM"), "上午/下午": ("上午", "下午")}
_EXACT = Context(prec=700)  # Enough for any float, with every decimal place that a format can ask for.


class Token(NamedTuple):
    """A code that stands for a part of the value, or else text that is shown as it is."""

    code: str = ""
    text: str = ""


class Section(NamedTuple):
    tokens: list[Token]
    conditions: list[tuple[str, float]]


def shown(value: Value, code: str) -> str:
    """Return the text that a cell with this value and this format code shows."""
    sections = _sections(code or GENERAL)
    if isinstance(value, str):
        tokens = sections[-1].tokens
        if Token("@") in tokens or len(sections) > 3:
            return "".join(value if token.code == "@" else token.text or token.code for token in tokens)
        return value
    number = float(value if isinstance(value, int | float) else to_excel(value))
    section, has_own_sign = _section_for(number, sections)
    if _is_date(section.tokens):
        return _date(number, section.tokens) if 0 <= number <= LAST_DAY else general(number)
    digits = _number(Decimal(f"{abs(number):.15g}"), section.tokens).strip()
    is_negative = number < 0 and not has_own_sign and re.search("[1-9]", digits)
    return f"-{digits}" if is_negative else digits


def general(number: float) -> str:
    """Write a number that has no format. A whole one keeps every digit, since it may be a phone number."""
    if float(number).is_integer():
        return str(int(number))
    whole_digits = len(str(int(abs(number))))
    return format(Decimal(f"{number:.{max(GENERAL_DIGITS, whole_digits + 2)}g}"), "f")


def is_date_format(code: str) -> bool:
    return _is_date(_sections(code or GENERAL)[0].tokens)


@lru_cache(maxsize=500)
def _sections(code: str) -> list[Section]:
    if system := re.match(r"\[\$-(F800|x-sysdate|F400|x-systime)\]", code, re.IGNORECASE):
        code = BUILT_IN[31] if system[1].lower() in ("f800", "x-sysdate") else "h:mm:ss"
    sections = [Section([], [])]
    for found in _TOKEN.finditer(code[:255]):
        tokens, conditions = sections[-1]
        if found["code"] == ";":
            sections.append(Section([], []))
        elif found["comparison"] in _COMPARISONS:
            conditions.append((found["comparison"], float(found["bound"])))
        elif name := found["code"] or found["elapsed"]:
            tokens.append(Token(code=name.lower()))
        elif text := found["quoted"] or found["escaped"] or found["currency"] or found["other"]:
            tokens.append(Token(text=text))
    return sections


def _section_for(number: float, sections: list[Section]) -> tuple[Section, bool]:
    """Return the section that applies, and whether it shows a negative number's sign in a way of its own."""
    sections = [section for section in sections[:3] if Token("@") not in section.tokens] or sections
    if sections[0].conditions:
        for section in sections:
            if all(_COMPARISONS[name](number, bound) for name, bound in section.conditions):
                return section, Token(text="-") in section.tokens
        return _sections(GENERAL)[0], False
    if number < 0 and len(sections) > 1:
        return sections[1], True
    return sections[2 if number == 0 and len(sections) > 2 else 0], False


def _number(number: Decimal, tokens: list[Token]) -> str:
    codes = [token.code for token in tokens]
    places = [i for i, code in enumerate(codes) if code in _DIGITS]
    number *= 100 ** codes.count("%")
    if not places:
        return "".join(
            general(float(number)) if code in _GENERAL_CODES else text or code for code, text in tokens
        )
    first = places[0] - 1 if codes[: places[0]][-1:] == ["."] else places[0]
    end = places[-1] + 1
    while codes[end : end + 1] == [","]:  # Each comma after the digits stands for a thousand.
        number /= 1000
        end += 1
    if "e+" in codes or "e-" in codes:
        digits = general(float(number))
    elif "/" in codes[first:end] and "?" in codes:
        digits = _fraction(number, codes[first:end])
    else:
        digits = _decimal(number, tokens[first : places[-1] + 1])
    return _literal(tokens[:first]) + digits + _literal(tokens[end:])


def _literal(tokens: list[Token]) -> str:
    return "".join(token.text or token.code for token in tokens)


def _fraction(number: Decimal, codes: list[str]) -> str:
    denominator_digits = len(codes) - codes.index("/") - 1
    fraction = Fraction(number).limit_denominator(10**denominator_digits - 1)
    whole, rest = divmod(fraction, 1)
    return f"{whole} {rest}" if whole and rest else str(fraction)


def _decimal(number: Decimal, tokens: list[Token]) -> str:
    point = tokens.index(Token(".")) if Token(".") in tokens else len(tokens)
    before = tokens[:point]
    after = [token.code for token in tokens[point:] if token.code in _DIGITS]
    rounded = number.quantize(Decimal(1).scaleb(-len(after)), ROUND_HALF_UP, _EXACT)
    whole, _point, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count(Token("0")))
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    if Token(",") in before:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    return _filled(whole, before) + (f".{decimals}" if decimals else "")


def _filled(digits: str, tokens: list[Token]) -> str:
    """Put the digits into their places from the right, around any text, as in 000-0000-0000."""
    parts = []
    for token in reversed(tokens):
        if token.code in _DIGITS:
            parts.append(digits[-1:])
            digits = digits[:-1]
        elif token.code != ",":
            parts.append(token.text or token.code)
    return digits + "".join(reversed(parts))


def _is_date(tokens: list[Token]) -> bool:
    is_number = any(token.code in ("#", "?", *_GENERAL_CODES) for token in tokens)
    letters = {token.code.lstrip("[")[:1] for token in tokens}
    return not is_number and not letters.isdisjoint("ymdhsa")


def _date(serial: float, tokens: list[Token]) -> str:
    seconds = round(serial * 86400)
    day = from_excel(max(int(serial), 1))
    moment = datetime.combine(day, time()) + timedelta(seconds=min(seconds - int(serial) * 86400, 86399))
    units = [token.code.lstrip("[")[:1] for token in tokens]
    has_half_days = any(token.code in _HALF_DAYS for token in tokens)
    parts = []
    for position, (code, text) in enumerate(tokens):
        if code in _HALF_DAYS:
            parts.append(_HALF_DAYS[code][moment.hour >= 12])
        elif code.startswith("["):
            parts.append(str(seconds // {"h": 3600, "m": 60, "s": 1}[code[1]]))
        elif units[position] == "m" and _means_minutes(units, position):
            parts.append(str(moment.minute).zfill(len(code)))
        else:
            parts.append(text or _date_part(moment, code, has_half_days))
    return "".join(parts).strip()


def _means_minutes(units: list[str], position: int) -> bool:
    """An m is the month, except after the hour or before the second."""
    before = [unit for unit in units[:position] if unit.isalpha()]
    after = [unit for unit in units[position + 1 :] if unit.isalpha()]
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _date_part(moment: datetime, code: str, has_half_days: bool) -> str:
    weekday = "一二三四五六日"[moment.weekday()]
    names = {
        "aaa": weekday,
        "aaaa": f"星期{weekday}",
        "ddd": f"{moment:%a}",
        "dddd": f"{moment:%A}",
        "mmm": f"{moment:%b}",
        "mmmm": f"{moment:%B}",
        "y": f"{moment:%y}",
        "yy": f"{moment:%y}",
    }
    numbers = {
        "y": moment.year,
        "m": moment.month,
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if has_half_days else moment.hour,
        "s": moment.second,
    }
    if code in names:
        return names[code]
    return str(numbers[code[0]]).zfill(min(len(code), 2)) if code[0] in numbers else code
