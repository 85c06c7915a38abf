"""Reduces a phrasing or a question to what it asks: equivalents merged, courtesies dropped."""

import re
from functools import cache
from typing import NamedTuple

from knowledge.presets import FOLDER
from knowledge.text.normalise import alphanumeric, normalise

VOCABULARY = FOLDER / "vocabulary.txt"
COMMONEST_WORDINGS = 4
_HAN = re.compile("[\u3400-\u9fff]")
_COURTESY = re.compile(
    "(?:我?想|麻烦|请)?(?:问|咨询|请教)一?下|我?想问问?|请问|你好|您好|哈喽|在吗|在不在|不好意思|打扰[了下]|谢谢|麻烦你?"
    "|^(?:老板娘?|亲亲?|商家|店家)[ ,]|你们家|你家|你们|咱们?家|[呀啊呢吧哦噢啦嘛呗咯喔哟]"
)


class _Equivalents(NamedTuple):
    standard: dict[str, str]  # Each word's standard form.
    lengths: dict[str, list[int]]  # By their first two characters: the lengths of the words, longest first.


@cache
def _equivalents() -> _Equivalents:
    """Read the vocabulary. Each line lists words that mean the same, the standard one first."""
    lines = [
        normalise(line).split() for line in VOCABULARY.read_text("utf-8").splitlines() if line[:1] != "#"
    ]
    standard = {word: line[0] for line in lines for word in line}
    lengths: dict[str, list[int]] = {}
    for word in sorted(standard, key=len, reverse=True):
        lengths.setdefault(word[:2], []).append(len(word))
    return _Equivalents(standard, lengths)


@cache
def _groups() -> dict[str, list[str]]:
    """Return the vocabulary's Chinese words, grouped by their standard form."""
    groups: dict[str, list[str]] = {}
    for word, standard in _equivalents().standard.items():
        if _HAN.search(word):
            groups.setdefault(standard, []).append(word)
    return groups


def equivalents_of(word: str) -> list[str]:
    """Return the word's commonest other wordings, the standard one first."""
    standard = _equivalents().standard.get(word, "")
    commonest = _groups().get(standard, [])[:COMMONEST_WORDINGS]
    return [other for other in commonest if other != word]


@cache
def _staff_groups() -> dict[str, list[str]]:
    lines = (FOLDER / "staff-vocabulary.txt").read_text("utf-8").splitlines()
    return {word: line.split() for line in lines if line[:1] != "#" for word in line.split()}


def staff_words_for(word: str) -> list[str]:
    """Return the other words that the staff vocabulary lists beside this one."""
    return [other for other in _staff_groups().get(word, []) if other != word]


def standardise(normalised: str) -> str:
    """Replace each word of the vocabulary by its standard form, longest first."""
    if " " in normalised and not _HAN.search(normalised):
        return normalised  # A sentence in another language.
    standard, lengths = _equivalents()
    pieces = []
    start = 0
    while start < len(normalised):
        piece = normalised[start]
        size = 1
        for length in lengths.get(normalised[start : start + 2], ()):
            word = normalised[start : start + length]
            if word in standard and not _inside_latin_word(normalised, start, start + len(word)):
                piece = standard[word]
                size = len(word)
                break
        pieces.append(piece)
        start += size
    return "".join(pieces)


def _inside_latin_word(text: str, start: int, end: int) -> bool:
    """Say whether either end of `text[start:end]` falls between two Latin letters."""
    around_start = text[start - 1 : start + 1] if start else ""
    around_end = text[end - 1 : end + 1]
    return any(len(edge) == 2 and edge.isascii() and edge.isalpha() for edge in (around_start, around_end))


def canonical_text(text: str) -> str:
    """Return the text normalised, in standard words, and without courtesies unless it has nothing else."""
    return canonical_form(normalise(text))


def canonical_form(normalised: str) -> str:
    """Return `canonical_text` of a text that is already normalised."""
    standard = standardise(normalised)
    plain = _COURTESY.sub("", standard).strip()
    return plain if alphanumeric(plain) else standard
