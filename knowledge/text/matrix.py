"""Texts as unit TF-IDF vectors of grams, and the two scorers built on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from knowledge.text.bm25 import damping, idf
from knowledge.text.grams import GRAM

NEIGHBOURS = 64
# For estimating a matrix's memory. Each value is held twice: by row and by column.
BYTES_PER_VALUE = 16
BYTES_PER_COLUMN = 12


@dataclass(frozen=True)
class Match:
    """The result of comparing a question with every row of a matrix."""

    similarities: np.ndarray  # Cosine, by row.
    counts: np.ndarray  # How many of each group's rows hold each of the question's grams.
    values: np.ndarray  # The question's unit vector, by gram.


class GramWeights:
    """Knows how rare each gram is among some texts, and so turns a new text into a vector."""

    def __init__(self, ids: np.ndarray, frequency: np.ndarray, size: int) -> None:
        self.ids = ids
        self.size = size
        self.idf = self._idf(frequency)

    def _idf(self, frequency: np.ndarray) -> np.ndarray:
        return (np.log((1 + self.size) / (1 + frequency)) + 1).astype(np.float32)

    def vector(self, grams: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return a mask of the grams that are known, their columns, and the unit vector of all grams."""
        known, columns, values = self._weighted(grams)
        return known, columns, values / (np.linalg.norm(values) or 1)

    def vectors(self, texts: Sequence[np.ndarray]) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Return the unit vectors of many texts as rows, and the same rows with only each gram's own weight."""
        grams = np.frombuffer(b"".join(text.tobytes() for text in texts), GRAM)
        row_of = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        known, columns, values = self._weighted(grams)
        values /= np.sqrt(np.bincount(row_of, values**2))[row_of]
        places = (row_of[known].astype(np.int32), columns.astype(np.int32))
        shape = (len(texts), len(self.ids))
        weights = grams["weight"][known].astype(np.float32)
        return sparse.csr_array((values[known], places), shape), sparse.csr_array((weights, places), shape)

    def _weighted(self, grams: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        columns = np.searchsorted(self.ids, grams["id"])
        known = columns < len(self.ids)
        known[known] = self.ids[columns[known]] == grams["id"][known]
        columns = columns[known]
        # Unknown grams still count in the norm: they are what the question adds.
        rarity = np.full(len(grams), math.log(1 + self.size) + 1, np.float32)
        rarity[known] = self.idf[columns]
        return known, columns, _strength(grams) * rarity


class GramMatrix:
    """A matrix with one row for each phrasing. Each group of rows is an article or a topic."""

    def __init__(self, groups: Sequence[Sequence[np.ndarray]]) -> None:
        rows = [row for group in groups for row in group]
        self.size = len(rows)
        self.groups = len(groups)
        self.group_of = np.repeat(np.arange(self.groups), [len(group) for group in groups])
        grams = np.frombuffer(b"".join(row.tobytes() for row in rows), GRAM)
        lengths = np.fromiter(map(len, rows), np.int32, self.size)
        row_of = np.repeat(np.arange(self.size), lengths)
        self.group_lengths = np.bincount(self.group_of, lengths, self.groups)
        ids, columns, frequency = np.unique(grams["id"], return_inverse=True, return_counts=True)
        self.weights = GramWeights(ids, frequency, self.size)
        values = _strength(grams) * self.weights.idf[columns]
        values /= np.sqrt(np.bincount(row_of, values**2, self.size))[row_of].astype(np.float32)
        row_bounds = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        self.rows = sparse.csr_array(
            (values, columns.astype(np.int32), row_bounds), shape=(self.size, len(ids))
        )
        self.postings = self.rows.tocsc()

    @property
    def nbytes(self) -> int:
        return self.rows.nnz * BYTES_PER_VALUE + self.rows.shape[1] * BYTES_PER_COLUMN

    def match(self, grams: np.ndarray) -> Match:
        """Compare a question's grams with every row."""
        known, columns, values = self.weights.vector(grams)
        positions, column_of = spans(self.postings.indptr, columns)
        rows = self.postings.indices[positions]
        gram_of = np.flatnonzero(known)[column_of]
        counts = np.bincount(self.group_of[rows] * len(grams) + gram_of, minlength=self.groups * len(grams))
        return Match(
            similarities=np.bincount(rows, self.postings.data[positions] * values[gram_of], self.size),
            counts=counts.reshape(self.groups, len(grams)).astype(np.float32),
            values=values,
        )

    def between(self, rows: np.ndarray) -> np.ndarray:
        """Return the cosine similarity of each pair of these rows."""
        positions, row_of = spans(self.rows.indptr, rows)
        used, columns = np.unique(self.rows.indices[positions], return_inverse=True)
        dense = np.zeros((len(rows), len(used)), np.float32)
        dense[row_of, columns] = self.rows.data[positions]
        return dense @ dense.T

    def explained_by_neighbours(self, vectors: sparse.csr_array, count: int, ridge: float) -> np.ndarray:
        """Return, for many texts at once, each group's sum of `shares` among the text's nearest rows."""
        similarities = vectors @ self.postings.T
        texts = similarities.shape[0]
        near = np.zeros((texts, count), np.int32)
        to_text = np.zeros((texts, count))
        for text, (start, end) in enumerate(pairwise(similarities.indptr)):
            values = similarities.data[start:end]
            best = np.argpartition(values, -count)[-count:] if len(values) > count else np.arange(len(values))
            near[text, : len(best)] = similarities.indices[start + best]
            to_text[text, : len(best)] = values[best]
        # Each text's neighbours get columns of their own, so that one product compares only those with each other.
        positions, neighbour_of = spans(self.rows.indptr, near.ravel())
        is_real = to_text.ravel()[neighbour_of] > 0
        positions = positions[is_real]
        neighbour_of = neighbour_of[is_real]
        keys = neighbour_of // count * self.rows.shape[1] + self.rows.indices[positions]
        used, columns = np.unique(keys, return_inverse=True)
        apart = sparse.csr_array((self.rows.data[positions], (neighbour_of, columns)), (near.size, len(used)))
        pairs = (apart @ apart.T).tocoo()
        to_each_other = np.zeros((near.size, count))
        to_each_other[pairs.row, pairs.col % count] = pairs.data
        systems = to_each_other.reshape(texts, count, count) + ridge * np.eye(count)
        weights = np.linalg.solve(systems, to_text[..., None])
        places = np.arange(texts)[:, None] * self.groups + self.group_of[near]
        return np.bincount(places.ravel(), weights.ravel(), texts * self.groups).reshape(texts, self.groups)

    def bm25_by_gram(self, k1: float) -> sparse.csr_array:
        """Return what each gram, at a weight of 1, adds to each group's BM25 score."""
        cells = self.rows.tocoo()
        places = (cells.col, self.group_of[cells.row].astype(np.int32))
        counts = sparse.csr_array((np.ones(cells.nnz, np.float32), places), (self.rows.shape[1], self.groups))
        groups_with = np.diff(counts.indptr)
        rarity = np.repeat(idf(self.groups, groups_with), groups_with)
        counts.data *= rarity / (counts.data + damping(self.group_lengths, k1)[counts.indices])
        return counts

    def by_group(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return, for each group, the sum of the values given for its rows."""
        return np.bincount(self.group_of[rows], values, self.groups).astype(float)


def bm25(counts: np.ndarray, lengths: np.ndarray, grams: np.ndarray, k1: float) -> np.ndarray:
    """Return each group's BM25 score, as a share of the best."""
    rarity = idf(len(counts), np.minimum(counts, 1).sum(axis=0))
    scores = (counts / (counts + damping(lengths, k1)[:, None])) @ (rarity * grams["weight"])
    return scores / (scores.max() or 1)


def nearest(similarities: np.ndarray, count: int = NEIGHBOURS) -> np.ndarray:
    """Return up to `count` rows with the highest similarities above zero, in no particular order."""
    rows = np.flatnonzero(similarities > 0)
    return rows if len(rows) <= count else rows[np.argpartition(-similarities[rows], count)[:count]]


def shares(to_question: np.ndarray, to_each_other: np.ndarray, ridge: float) -> np.ndarray:
    """Return how much each neighbour explains the question, discounting what the neighbours share.

    This is kernel ridge regression.
    """
    return np.linalg.solve(to_each_other + ridge * np.eye(len(to_question)), to_question)


def _strength(grams: np.ndarray) -> np.ndarray:
    """Return each gram's weight, raised by the logarithm of its count."""
    return grams["weight"].astype(np.float32) * (1 + np.log(grams["count"].astype(np.float32)))


def spans(bounds: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Locate the chosen rows or columns of a compressed matrix.

    Return the positions of their values and, for each position, its index in `chosen`.
    It is written by hand because scipy's own slicing costs more than the maths.
    """
    lengths = bounds[chosen + 1] - bounds[chosen]
    owner = np.repeat(np.arange(len(chosen)), lengths)
    return np.arange(len(owner)) + (bounds[chosen] - np.cumsum(lengths) + lengths)[owner], owner
