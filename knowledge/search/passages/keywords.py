"""The words that a question is about, and how much of them a text covers."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from knowledge.search.passages.postings import Postings
from knowledge.search.vocabulary import equivalents_of, staff_words_for
from knowledge.text.grams import terms
from knowledge.text.normalise import normalise, words

MAX_WORDS = 40
PARTLY = 0.7  # What a word counts for when its characters are there, but not together.
_ASKING = re.compile(
    "请问|问一?下|为什么|为啥|为何|怎么办|怎么回事|怎么样?|怎样|如何|咋(?:[办整样]|回事)?|[是叫有]?(?:什么|啥)(?:时候|时间|地方|名字|样|原因)?|"
    "何[时处地年种]|哪[一几两]?[里儿些个年种位部家天座条所项类]?|多[少久大长高远]|几[个点种位次天年双张只号]?|是?谁|"
    "是否|有没有|能不能|可不可以|是不是|要不要|[吗呢啊呀吧么]|"
    r"\b(?:what|when|where|which|who|why|how|is|are|was|were|do|does|did|the|an?|to|of|in|on|for|can|i|we|should)\b"
)
_EMPTY = re.compile(
    "[的了是在有和与及或被把对于由为以从到都就也还又会要该能可个这那其之过着中里上时我你他她它们]+|可以|应该|需要|一般|主要|分别|一共|一下|时候|我们|处理"
)


@dataclass(frozen=True)
class Keyword:
    text: str
    weight: float
    others: tuple[str, ...] = ()  # Equivalents that count as the word itself.

    def share_in(self, text: str) -> float:
        """Return how much of this word the text holds, from 0 to 1."""
        if self.text in text or any(other in text for other in self.others):
            return 1
        if self.text.isascii():
            return 0
        characters = sum(character in text for character in self.text) / len(self.text)
        pairs = sum(first + second in text for first, second in pairwise(self.text)) / len(self.text)
        return PARTLY * characters + (1 - PARTLY) * pairs


@dataclass(frozen=True)
class Keywords:
    text: str  # Normalised, and without its question words.
    words: list[Keyword]

    @classmethod
    def of(cls, question: str, postings: Postings) -> Self:
        """Pick out a question's keywords, each weighted by how rare it is among the passages."""
        text = " ".join(_ASKING.sub(" ", normalise(question)).split())
        found = [word for word in dict.fromkeys(words(text)) if not _EMPTY.fullmatch(word)][:MAX_WORDS]
        return cls(text, [Keyword(word, _weight(word, postings)) for word in found])

    @property
    def terms(self) -> dict[str, float]:
        return dict.fromkeys(terms(" ".join([self.text, *self.others])), 1)

    @property
    def others(self) -> list[str]:
        return [other for word in self.words for other in word.others]

    def with_equivalents(self) -> Self:
        """Return a copy in which each word is also matched by its equivalents from both vocabularies."""
        return replace(
            self,
            words=[
                replace(word, others=(*staff_words_for(word.text), *equivalents_of(word.text)))
                for word in self.words
            ],
        )

    def coverage(self, normalised: str) -> float:
        """Return the weighted share of the keywords that a text holds, from 0 to 1."""
        total = sum(word.weight for word in self.words)
        return sum(word.weight * word.share_in(normalised) for word in self.words) / total if total else 0


def _weight(word: str, postings: Postings) -> float:
    """Return about 1 for an ordinary word that no passage holds, and less for a common or a short one."""
    unknown_idf = postings.idf("")  # No passage holds the empty term.
    rarity = max(map(postings.idf, terms(word)), default=0) / unknown_idf
    relative_length = 1 if word.isascii() else len(word) / 2  # An ordinary Chinese word has two characters.
    return rarity * relative_length**0.5
