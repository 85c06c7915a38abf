"""Bytes to text. Statistical detectors take small GBK files for Korean, so the order is fixed."""

import codecs
from contextlib import suppress

from knowledge.text.normalise import normalise

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


def decode(data: bytes) -> str | None:
    """With line ends as \\n; None when it is not text."""
    for encoding in _candidates(data):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
            return text.replace("\0", "").rstrip("\x1a")  # Padding that old exports leave.
    return None


def _candidates(data: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if data.startswith(mark)]:
        return marked[:1]
    # UTF-16 with no mark: line ends and separators leave their zero bytes on one side.
    for encoding, zeros in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if zeros.count(0) > max(2, data.count(0) * 0.7) and "\n" in data[:10_000].decode(encoding, "ignore"):
            return [encoding]
    # Big5 also decodes as GBK, into rare characters.
    return [
        "utf-8",
        *sorted(["gb18030", "big5"], key=lambda encoding: -_common_characters(data[:2000], encoding)),
    ]


def _common_characters(data: bytes, encoding: str) -> int:
    pairs = (character.encode("gb2312", "ignore") for character in normalise(data.decode(encoding, "ignore")))
    return sum(b"\xb0" <= pair < b"\xd8" for pair in pairs)
