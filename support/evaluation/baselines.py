"""What textbook methods would rank first, for comparison."""

from collections import Counter
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from knowledge.search import ArticleIndex, Question, channel_ranks, trigram_and_ilike
from knowledge.text.grams import GRAM
from knowledge.text.matrix import GramMatrix, bm25
from knowledge.text.normalise import normalise, words

TEXTBOOK_K1, TEXTBOOK_K = 1.2, 60


def _word_grams(text: str) -> np.ndarray:
    counts = Counter(crc32(word.encode()) for word in words(normalise(text)))
    return np.array([(word, 1, count) for word, count in counts.items()], GRAM)


class Baselines:
    def __init__(self, index: ArticleIndex) -> None:
        self.entries = index.entries
        self.matrix = GramMatrix(
            [[_word_grams(text) for text in entry.analysis.texts] for entry in self.entries]
        )

    def first_keys(self, question: Question) -> dict[str, str]:
        """BM25 over jieba's words, and that fused with trigram and ILIKE at equal weights."""
        asked = _word_grams(question.text)
        keyword = bm25(self.matrix.match(asked).counts, self.matrix.group_lengths, asked, TEXTBOOK_K1)
        channels: list[Iterable[float]] = [keyword, *trigram_and_ilike(question, self.entries)]
        fused = np.sum(
            [[1 / (TEXTBOOK_K + r) if r else 0 for r in channel_ranks(c)] for c in channels], axis=0
        )
        return {
            name: self.entries[s.argmax()].article.key
            for name, s in (("bm25", keyword), ("equal_rrf", fused))
        }
