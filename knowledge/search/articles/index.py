"""A merchant's published articles in memory. All its shops share it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256
from statistics import median

import numpy as np
from scipy import sparse

from knowledge.search.articles.rows import Entry
from knowledge.search.topics import TAKEAWAY_FIT, topic_bank
from knowledge.text.matrix import GramMatrix

# An article with any of these fields set is not served by every shop at all times.
CONDITIONS = ("valid_from", "valid_until", "shops", "shop_id")
# Python's objects weigh more than the arrays: measured per article and per phrasing.
BYTES_PER_ARTICLE = 2500
BYTES_PER_PHRASING = 900
BYTES_PER_INDEX = 10_000


class ArticleIndex:
    """Holds what ranking needs. It depends on the articles alone.

    A position is an article's place in `entries`. A row is a phrasing's place in `matrix`.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.article.pk)
        self.position = {entry.article.pk: i for i, entry in enumerate(self.entries)}
        self.matrix = GramMatrix([entry.grams for entry in self.entries])
        self.first_row = np.searchsorted(self.matrix.group_of, np.arange(len(self.entries) + 1))

        # The positions of the articles that have each phrasing, as written and in its canonical form.
        self.verbatim: dict[str, list[int]] = defaultdict(list)
        self.essences: dict[str, list[int]] = defaultdict(list)
        for i, entry in enumerate(self.entries):
            for verbatim, essence in zip(entry.analysis.verbatim, entry.analysis.essences, strict=True):
                self.verbatim[verbatim].append(i)
                self.essences[essence].append(i)

        self.topics = _topics_of(self.entries)
        links = _link_matrix(self.topics)
        self.links = sparse.csr_array(links)
        self.linked_topics = links.max(axis=0, initial=0)
        self.borrowed_lengths = links @ topic_bank().matrix.group_lengths

        # The positions of the articles that a shop may have to withhold.
        self.conditional = [
            i
            for i, entry in enumerate(self.entries)
            if entry.analysis.facts or any(getattr(entry.article, name) for name in CONDITIONS)
        ]

    @property
    def texts(self) -> list[str]:
        """The text of each row."""
        return [text for entry in self.entries for text in entry.analysis.texts]

    @cached_property
    def digests(self) -> np.ndarray:
        """A 64-bit hash of each row's text."""
        return np.frombuffer(b"".join(sha256(text.encode()).digest()[:8] for text in self.texts), "<i8")

    @property
    def nbytes(self) -> int:
        objects = BYTES_PER_ARTICLE * len(self.entries) + BYTES_PER_PHRASING * self.matrix.size
        return self.matrix.nbytes * 2 + objects + BYTES_PER_INDEX


def _topics_of(entries: list[Entry]) -> list[dict[str, float]]:
    """Return each article's topics with their weights. In another trade, only topics set by hand count."""
    is_takeaway = bool(entries) and median(entry.analysis.fit for entry in entries) >= TAKEAWAY_FIT
    return [entry.analysis.links if is_takeaway or entry.article.topics else {} for entry in entries]


def _link_matrix(topics: list[dict[str, float]]) -> np.ndarray:
    """Return the weights as a matrix, with a row for each article and a column for each topic of the bank."""
    bank = topic_bank()
    links = np.zeros((len(topics), len(bank.topics)), np.float32)
    for position, weights in enumerate(topics):
        for topic, weight in weights.items():
            links[position, bank.position[topic]] = weight
    return links
