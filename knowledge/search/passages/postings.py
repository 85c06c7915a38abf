"""Keyword search over passages. They are too many for a gram matrix, so this keeps five bytes a term."""

from collections import Counter
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from knowledge.text import bm25
from knowledge.text.grams import terms
from knowledge.text.normalise import normalise

TERM = np.dtype([("id", "<u4"), ("count", "u1")])
K1 = 1.2
CHARACTER_WEIGHT = 0.7


def term_id(term: str) -> int:
    return crc32(term.encode())


def counted_terms(text: str) -> np.ndarray:
    counts = Counter(terms(normalise(text)))
    return np.array([(term_id(term), min(count, 255)) for term, count in counts.items()], TERM)


class Postings:
    def __init__(self, rows: Iterable[bytes]) -> None:
        packed, sizes = bytearray(), []
        for row in rows:
            packed += row
            sizes.append(len(row) // TERM.itemsize)
        self.size = len(sizes)
        found = np.frombuffer(packed, TERM)
        # One 64-bit key a posting, sorted in place: term, then row, then count.
        keys = found["id"].astype(np.uint64)
        keys <<= np.uint64(32)
        keys |= np.repeat(np.arange(self.size, dtype=np.uint32) << np.uint32(8), sizes)
        keys |= found["count"]
        del found, packed
        keys.sort()
        low, high = keys.astype("<u8", copy=False).view("<u4").reshape(-1, 2).T
        starts = np.flatnonzero(np.concatenate([[True], high[1:] != high[:-1]])[: len(high)])
        self.ids, self.bounds, self.entries = high[starts], np.append(starts, len(high)), low.copy()
        self.damping = bm25.damping(np.array(sizes, np.float32), K1)

    @property
    def nbytes(self) -> int:
        return self.entries.nbytes + 12 * len(self.ids) + 4 * self.size

    def _of(self, term: str) -> np.ndarray:
        wanted = np.uint32(term_id(term))
        column = int(self.ids.searchsorted(wanted))
        is_known = column < len(self.ids) and self.ids[column] == wanted
        return self.entries[self.bounds[column] : self.bounds[column + 1]] if is_known else self.entries[:0]

    def frequency(self, term: str) -> int:
        return len(self._of(term))

    def idf(self, term: str) -> float:
        return float(bm25.idf(self.size, self.frequency(term)))

    def bm25(self, wanted: Iterable[str]) -> np.ndarray:
        """By row."""
        scores = np.zeros(self.size, np.float32)
        for term in set(wanted):
            entries = self._of(term)
            rows, counts = entries >> 8, (entries & 255).astype(np.float32)
            weight = self.idf(term) * (CHARACTER_WEIGHT if len(term) == 1 else 1)
            scores[rows] += weight * counts / (counts + self.damping[rows])
        return scores
