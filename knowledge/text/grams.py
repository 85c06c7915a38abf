"""Cuts text into the small overlapping pieces that ranking compares."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from operator import add
from zlib import crc32

import numpy as np
from pypinyin.pinyin_dict import pinyin_dict

GRAM = np.dtype([("id", "<u4"), ("weight", "<f2"), ("count", "<u2")])
WEIGHTS = {"han": 1.0, "pair": 1.0, "sound": 0.5, "word": 1.0, "words": 1.0, "piece": 0.6}
MAX_COUNT = 1000  # Of one gram in one text.
PIECE_LENGTHS = (2, 3, 4)  # A word that is not Chinese is also cut into pieces of these lengths.

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_RUNS = re.compile(rf"([{_HAN}]+)|(\d+|[^\W\d_{_HAN}]+)")
_LATIN_WORD = re.compile("[a-z]+")
_SYLLABLE = re.compile(
    "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
    "(?:(?:iang|uang|iong|ang|eng|ing|ong|ian|uan|an|en|in|un)(?![aeiou])|iao|uai|ai|ei|ao|ou|ia|ie|iu|ua|uo|ui|ue|[aeiouv])"
)


def grams(normalised: str, *, with_sounds: bool = True) -> np.ndarray:
    """Return the text's grams, as an array of GRAM with distinct ids.

    The ids are stored, so the hash must never vary by process.
    """
    counts = Counter(_pieces(normalised, with_sounds))
    by_id = {crc32(piece.encode()): piece for piece in counts}
    found = np.empty(len(by_id), GRAM)
    found["id"] = list(by_id)
    found["weight"] = [WEIGHTS[piece[: piece.index(" ")]] for piece in by_id.values()]
    found["count"] = np.minimum([counts[piece] for piece in by_id.values()], MAX_COUNT)
    return found


def terms(normalised: str) -> Iterator[str]:
    """Yield the terms that documents are indexed by: Han characters and pairs, whole words and numbers."""
    for han, word in _RUNS.findall(normalised):
        if han:
            yield from han
            yield from map(add, han, han[1:])
        else:
            yield word


def _pieces(text: str, with_sounds: bool) -> list[str]:
    """Return each gram of the text as its kind (a key of WEIGHTS), a space and its characters."""
    pieces: list[str] = []
    sounds: list[str] = []  # Pinyin syllables. An empty one is a break that no pair may span.
    end = 0
    for run in _RUNS.finditer(text):
        han, word = run.groups()
        if text[end : run.start()].strip():
            sounds.append("")
        end = run.end()
        if han:
            pieces += [f"han {character}" for character in han]
            pieces += [f"pair {first}{second}" for first, second in pairwise(han)]
            sounds += map(sound_of, han)
        else:
            pieces.append(f"word {word}")
            padded = f" {word} "
            for size in PIECE_LENGTHS:
                pieces += [f"piece {padded[i : i + size]}" for i in range(len(padded) - size + 1)]
            sounds += syllables_of(word) or [""]
    pieces += [f"words {first} {second}" for first, second in pairwise(_LATIN_WORD.findall(text))]
    if with_sounds:
        pieces += [f"sound {first}{second}" for first, second in pairwise(sounds) if first and second]
    return pieces


def syllables_of(word: str) -> list[str]:
    """Return the syllables of a word that is typed in pinyin, or none if it is not pinyin."""
    syllables = _SYLLABLE.findall(word)
    return syllables if "".join(syllables) == word else []


@cache
def sound_of(character: str) -> str:
    """Return the character's first pinyin reading, without its tone."""
    reading = pinyin_dict.get(ord(character), "").partition(",")[0]
    return unicodedata.normalize("NFD", reading).encode("ascii", "ignore").decode()
