"""Bytes to text. Statistical detectors take small GBK files for Korean, so the order is fixed."""

import codecs
from contextlib import suppress

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


def decode(data: bytes) -> str | None:
    """With line ends as \\n; None when it is not text."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1] or ["utf-8", "gb18030"]
    if len(encodings) > 1 and b"\0" in data:
        # UTF-16 with no mark: line ends and separators leave their zero bytes on one side.
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
            return None if "\0" in text else text.rstrip("\x1a")
    return None
