"""Reads numbers, whether in digits or in Chinese numerals."""

_DIGITS = {
    character: value
    for value, characters in enumerate(["零", "一单", "二两俩双", "三仨", "四", "五", "六", "七", "八", "九"])
    for character in characters
}
_UNITS = {"十": 10, "百": 100, "千": 1000}
# A pattern, to be placed before a unit: alone, 一 is mostly no number (一下, 一起).
NUMBER = r"(?:\d{1,6}(?:\.\d{1,3})?|[零一二两俩三仨四五六七八九十百千]{1,7}|半)"


def value_of(number: str) -> float:
    """Return the value of a number written in digits or in Chinese numerals."""
    if number[0].isdecimal():
        return float(number)
    total = 0
    digit = 0
    place = 1  # Of the last digit: 一百五 is 150, but 一百零五 is 105.
    for character in number:
        if character in _UNITS:
            total += (digit or 1) * _UNITS[character]
            place = _UNITS[character] // 10
            digit = 0
        elif character == "零":
            place = 1
        else:
            digit = _DIGITS.get(character, digit)
    half = 0.5 if "半" in number else 0.0
    return total + digit * place + half
