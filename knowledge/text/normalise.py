"""Reduces text to one spelling, for the index and the question alike."""

import re
import unicodedata

import opencc
import rjieba

_SIMPLIFIER = opencc.OpenCC("t2s")
_INVISIBLE = re.compile(
    "[\x00-\x08\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ud800-\udfff\ufe00-\ufe0f\ufeff]"
)
_NOT_WORD = re.compile(r"[\W_]+")


def normalise(text: str) -> str:
    """Return the text in half-width, Simplified and lower case, with single spaces and nothing invisible."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(_SIMPLIFIER.convert(text).casefold().split())


def alphanumeric(normalised: str) -> str:
    """Return only the letters and digits, so that punctuation never makes two texts differ."""
    return _NOT_WORD.sub("", normalised)


def words(normalised: str) -> list[str]:
    """Split the text into words with jieba, leaving out punctuation."""
    return [word for word in rjieba.cut(normalised) if alphanumeric(word)]
