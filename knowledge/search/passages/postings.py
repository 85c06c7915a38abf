"""Keyword search over passages. They are too many for a gram matrix, so this keeps five bytes a term."""

from collections import Counter
from collections.abc import Iterable, Mapping
from zlib import crc32

import numpy as np

from knowledge.text import bm25
from knowledge.text.grams import terms
from knowledge.text.normalise import normalise

TERM = np.dtype([("id", "<u4"), ("count", "u1")])
K1 = 1.2
CHARACTER_WEIGHT = 0.7
# An entry packs a row and a count into 32 bits, with the count in the lowest ones.
COUNT_BITS = 8
MAX_COUNT = 255


def term_id(term: str) -> int:
    return crc32(term.encode())


def counted_terms(text: str) -> np.ndarray:
    """Return the text's terms and how often each occurs, as an array of TERM."""
    counts = Counter(terms(normalise(text)))
    return np.array([(term_id(term), min(count, MAX_COUNT)) for term, count in counts.items()], TERM)


class Postings:
    """An inverted index: for each term, the rows that hold it and how often."""

    def __init__(self, rows: Iterable[bytes]) -> None:
        packed = bytearray()
        sizes = []
        for row in rows:
            packed += row
            sizes.append(len(row) // TERM.itemsize)
        self.size = len(sizes)
        found = np.frombuffer(packed, TERM)
        # One 64-bit key a posting, sorted in place: term, then row, then count.
        keys = found["id"].astype(np.uint64)
        keys <<= np.uint64(32)
        keys |= np.repeat(np.arange(self.size, dtype=np.uint32) << np.uint32(COUNT_BITS), sizes)
        keys |= found["count"]
        del found, packed
        keys.sort()
        entries, term_ids = keys.astype("<u8", copy=False).view("<u4").reshape(-1, 2).T
        # Where each term's entries start. The slice is for an index with no terms at all.
        starts = np.flatnonzero(np.concatenate([[True], term_ids[1:] != term_ids[:-1]])[: len(term_ids)])
        self.ids = term_ids[starts]
        self.bounds = np.append(starts, len(term_ids))
        self.entries = entries.copy()
        self.damping = bm25.damping(np.array(sizes, np.float32), K1)

    @property
    def nbytes(self) -> int:
        # An id and a bound for each term, and a damping for each row.
        return self.entries.nbytes + 12 * len(self.ids) + 4 * self.size

    def _entries_of(self, term: str) -> np.ndarray:
        wanted = np.uint32(term_id(term))
        column = int(self.ids.searchsorted(wanted))
        is_known = column < len(self.ids) and self.ids[column] == wanted
        return self.entries[self.bounds[column] : self.bounds[column + 1]] if is_known else self.entries[:0]

    def frequency(self, term: str) -> int:
        """Return how many rows hold the term."""
        return len(self._entries_of(term))

    def idf(self, term: str) -> float:
        return float(bm25.idf(self.size, self.frequency(term)))

    def bm25(self, wanted: Mapping[str, float]) -> np.ndarray:
        """Return each row's BM25 score for the wanted terms, each of which has a weight."""
        scores = np.zeros(self.size, np.float32)
        for term, importance in wanted.items():
            entries = self._entries_of(term)
            rows = entries >> COUNT_BITS
            counts = (entries & MAX_COUNT).astype(np.float32)
            weight = importance * self.idf(term) * (CHARACTER_WEIGHT if len(term) == 1 else 1)
            scores[rows] += weight * counts / (counts + self.damping[rows])
        return scores
