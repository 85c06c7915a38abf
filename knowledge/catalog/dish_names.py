"""Finds the dishes that a message names: in full, shortened, by an alias, in pinyin or with a homophone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from knowledge.text.grams import sound_of, syllables_of
from knowledge.text.normalise import alphanumeric, normalise

MOST_GAPS = 2  # 红烧面 leaves one gap in 红烧牛肉面.
LONGEST_MESSAGE = 80  # Characters. A question about the menu is short.
BREAK = " "
# Each pair is replaced on both sides. It keeps the length, so that positions in the message still hold.
_SAME_FOOD = {"番茄": "柿子", "西红柿": "柿_子", "水饺": "饺_", "饺子": "饺_", "云吞": "馄饨", "混沌": "馄饨", "面条": "面_", "洋芋": "土豆", "马铃薯": "土_豆", "三文治": "三明治", "意大利面": "意__面", "零度": "无糖", "披萨": "比萨", "匹萨": "比萨", "蛋塔": "蛋挞", "起司": "芝士", "盖浇饭": "盖_饭", "串儿": "串_", "白斩": "白切", "味增": "味噌", "烧麦": "烧卖", "包子": "包_", "花蛤": "花甲", "蛤蜊": "花甲"}  # fmt: skip
_OTHER_WORD = re.compile("|".join(_SAME_FOOD))
_ASIDE = re.compile(r"[(【\[][^)】\]]*[)】\]]|/ ?\d.*")
_TOKEN = re.compile(r"[a-z]+|[^_]")
_ALIKE_SOUNDS = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")


@dataclass(frozen=True)
class Token:
    written: str  # Empty for a syllable that was typed in pinyin.
    sound: str
    start: int
    end: int


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    dish_ids: tuple[int, ...]  # Every dish that it may mean, the likeliest first.
    is_whole: bool  # It is the first dish's whole name.
    also_in: tuple[int, ...] = ()  # For a whole name: the dishes whose longer names hold it.
    is_as_written: bool = True  # No character was matched by its sound alone.


@cache
def _loose(sound: str) -> str:
    """Merge the sounds that southern speakers type alike: zh and z, ing and in."""
    return _ALIKE_SOUNDS.sub("", sound)


def tokens_of(normalised: str) -> list[Token]:
    text = _OTHER_WORD.sub(lambda found: _SAME_FOOD[found[0]], normalised)
    tokens = []
    for found in _TOKEN.finditer(text):
        start = found.start()
        syllables = syllables_of(found[0]) if len(found[0]) > 1 else []
        for syllable in syllables:
            tokens.append(Token("", _loose(syllable), start, start + len(syllable)))
            start += len(syllable)
        is_between_syllables = found[0] == BREAK and tokens and not tokens[-1].written
        if not syllables and not is_between_syllables:
            end = found.end() + text.startswith("_", found.end())
            tokens.append(Token(found[0], _loose(sound_of(found[0][0])) or found[0], start, end))
    return tokens


class DishNames:
    """An index of names. A name's number is its place in `names`."""

    def __init__(self, names_by_dish: Mapping[int, Iterable[str]]) -> None:
        self.names: list[tuple[int, list[Token]]] = []
        self.holding: dict[str, set[int]] = defaultdict(
            set
        )  # By sound: the numbers of the names that have it.
        for dish_id, names in names_by_dish.items():
            normalised = [normalise(name) for name in names]
            for name in dict.fromkeys(
                map(alphanumeric, [*normalised, *(_ASIDE.sub("", name) for name in normalised)])
            ):
                tokens = tokens_of(name)
                for token in tokens:
                    self.holding[token.sound].add(len(self.names))
                self.names.append((dish_id, tokens))
        self.holding = dict(self.holding)

    def find(self, normalised: str, stop_words: re.Pattern[str]) -> list[Mention]:
        """Return the mentions in a message, in order. Only a whole name may run across a stop word."""
        text = normalised[:LONGEST_MESSAGE]
        stopped = {i for found in stop_words.finditer(text) for i in range(*found.span())}
        tokens = tokens_of(text)
        found = [mention for first in range(len(tokens)) for mention in self._from(tokens[first:], stopped)]
        found.sort(key=lambda mention: (mention.start - mention.end, not mention.is_whole, mention.start))
        kept: list[Mention] = []
        for mention in found:
            if all(mention.end <= other.start or other.end <= mention.start for other in kept):
                kept.append(mention)
        return sorted(kept, key=lambda mention: mention.start)

    def _from(self, tokens: Sequence[Token], stopped: set[int]) -> Iterator[Mention]:
        """Yield a mention for each run of tokens, beginning with the first, that fits some name."""
        numbers: set[int] | None = None
        for length, token in enumerate(tokens, 1):
            holding = self.holding.get(token.sound, set())
            numbers = holding if numbers is None else numbers & holding
            if not numbers:
                return
            run = tokens[:length]
            # A word such as 加 or 大 is part of many names, and may stand inside a long piece of one.
            stops = [token.start in stopped for token in run]
            is_stopped = any(stops) if length < 3 else stops[0] or stops[-1] or 2 * sum(stops) >= length
            if length == 1 and is_stopped:
                continue
            fits = [(fit, number) for number in numbers if (fit := _fit(run, self.names[number][1]))]
            if is_stopped:
                # 小馄饨 begins with a stop word, but is written just so in the name.
                fits = [
                    (fit, number)
                    for fit, number in fits
                    if fit[0] == WHOLE or (fit == (PIECE, 0) and not all(stops) and length > 2)
                ]
            if fits:
                yield self._mention(run, fits)

    def _mention(self, run: Sequence[Token], fits: list[tuple[tuple[int, int], int]]) -> Mention:
        fits.sort(key=lambda pair: (pair[0], len(self.names[pair[1]][1]), pair[1]))
        best = fits[0][0]
        # 猪肉饺 fits 猪肉白菜饺 with a gap as well as it fits any name without one.
        alike = [
            self.names[number][0]
            for fit, number in fits
            if fit[1] == best[1]
            and (fit[0] == best[0] or (best[0] == PIECE and len(run) > 2 and fit[0] == GAPPED))
        ]
        longer = [self.names[number][0] for fit, number in fits if fit == (PIECE, best[1])]
        return Mention(
            run[0].start,
            run[-1].end,
            tuple(dict.fromkeys(alike)),
            best[0] == WHOLE,
            tuple(dict.fromkeys(longer)) if best[0] == WHOLE else (),
            best[1] == 0,
        )


WHOLE = 1
PIECE = 2
GAPPED = 3


def _fit(run: Sequence[Token], name: Sequence[Token]) -> tuple[int, int] | None:
    """Return how the run fits the name, and how many characters match only by sound. Less is better."""
    size = len(run)
    if size == 1:
        is_there = any(token.written == run[0].written for token in name) and run[0].written
        return (WHOLE if len(name) == 1 else PIECE, 0) if is_there else None
    fits = []
    for first in range(len(name) - size + 1):
        piece = name[first : first + size]
        if all(mine.sound == theirs.sound for mine, theirs in zip(run, piece, strict=True)):
            fits.append((WHOLE if size == len(name) else PIECE, _homophones(run, piece)))
    # Two characters that only sound right are too little, unless they are the whole name.
    fits = [fit for fit in fits if fit[1] <= size // 2 or (fit[1] < size and fit[0] == WHOLE)]
    return min(fits) if fits else _fit_with_gaps(run, name)


def _homophones(run: Sequence[Token], piece: Sequence[Token]) -> int:
    return sum(
        bool(mine.written) and mine.written != theirs.written for mine, theirs in zip(run, piece, strict=True)
    )


def _fit_with_gaps(run: Sequence[Token], name: Sequence[Token]) -> tuple[int, int] | None:
    places: list[int] = []
    for token in run:
        after = places[-1] + 1 if places else 0
        place = next((i for i in range(after, len(name)) if name[i].sound == token.sound), None)
        if place is None:
            return None
        places.append(place)
    gaps = sum(later - earlier > 1 for earlier, later in pairwise(places))
    homophones = _homophones(run, [name[place] for place in places])
    is_too_loose = (
        gaps > MOST_GAPS or homophones > (len(run) - 1) // 2 or (len(run) == 2 and not run[0].written)
    )
    return None if is_too_loose else (GAPPED, homophones)
