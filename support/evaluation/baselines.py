"""What textbook methods would rank first, for comparison."""

from collections import Counter
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from knowledge.search import ArticleIndex, Question, channel_ranks, trigram_and_ilike
from knowledge.text.grams import GRAM
from knowledge.text.matrix import GramMatrix, bm25
from knowledge.text.normalise import normalise, words

TEXTBOOK_K1 = 1.2  # Of BM25.
TEXTBOOK_K = 60  # Of reciprocal rank fusion.


def _word_grams(text: str) -> np.ndarray:
    counts = Counter(crc32(word.encode()) for word in words(normalise(text)))
    return np.array([(word, 1, count) for word, count in counts.items()], GRAM)


def _reciprocal_ranks(scores: Iterable[float]) -> list[float]:
    return [1 / (TEXTBOOK_K + rank) if rank else 0 for rank in channel_ranks(scores)]


class Baselines:
    def __init__(self, index: ArticleIndex) -> None:
        self.entries = index.entries
        self.matrix = GramMatrix(
            [[_word_grams(text) for text in entry.analysis.texts] for entry in self.entries]
        )

    def first_keys(self, question: Question) -> dict[str, str]:
        """Return the key of the article that each method ranks first.

        The methods are BM25 over jieba's words, and that fused with trigram and ILIKE at equal weights.
        """
        asked = _word_grams(question.text)
        keyword = bm25(self.matrix.match(asked).counts, self.matrix.group_lengths, asked, TEXTBOOK_K1)
        channels: list[Iterable[float]] = [keyword, *trigram_and_ilike(question, self.entries)]
        fused = np.sum([_reciprocal_ranks(scores) for scores in channels], axis=0)
        return {
            "bm25": self.entries[keyword.argmax()].article.key,
            "equal_rrf": self.entries[fused.argmax()].article.key,
        }
