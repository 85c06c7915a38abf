"""Turns the bytes of a text file into text."""

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from knowledge.tenants.exceptions import UserError

# With every encoding allowed, a small GBK file is taken for Korean.
DETECTED_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "big5"]
MAX_MESS_RATIO = 0.5  # The default, 0.2, is for prose. A sheet of prices has far more punctuation.
# How a zip (xlsx, docx), an xls and a PDF begin. They state their own encoding.
BINARY_FORMATS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")


def decode(data: bytes) -> str | None:
    """Return the text with \\n for line ends, or None when the bytes are not text."""
    match = from_bytes(data, cp_isolation=DETECTED_ENCODINGS, threshold=MAX_MESS_RATIO).best()
    return None if match is None else _tidy(str(match))


def as_utf8(data: bytes, encoding: str) -> bytes:
    """Convert a file whose encoding the user has named. With no name given, return it as it is."""
    if not encoding or data.startswith(BINARY_FORMATS):
        return data
    try:
        return data.decode(encoding).encode("utf-8-sig")
    except (UnicodeError, LookupError, ValueError) as error:
        raise UserError(_("This file is not text in the encoding “%s”.") % encoding[:30]) from error


def _tidy(text: str) -> str:
    """Unify line ends, and drop the marks and the padding that joined files and old exports leave."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
