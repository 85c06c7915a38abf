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


class ArticleIndex:
    """What ranking needs. It depends on the articles alone."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.article.pk)
        self.position = {entry.article.pk: i for i, entry in enumerate(self.entries)}
        self.matrix = GramMatrix([entry.grams for entry in self.entries])
        self.first_row = np.searchsorted(self.matrix.group_of, np.arange(len(self.entries) + 1))
        self.verbatim: dict[str, list[int]] = defaultdict(list)
        self.essences: dict[str, list[int]] = defaultdict(list)
        links = np.zeros((len(self.entries), len(topic_bank().topics)), np.float32)
        is_takeaway = (
            bool(self.entries) and median(entry.analysis.fit for entry in self.entries) >= TAKEAWAY_FIT
        )
        self.topics = [e.analysis.links if is_takeaway or e.article.topics else {} for e in self.entries]
        for i, entry in enumerate(self.entries):
            for verbatim, essence in zip(entry.analysis.verbatim, entry.analysis.essences, strict=True):
                self.verbatim[verbatim].append(i)
                self.essences[essence].append(i)
            for topic, weight in self.topics[i].items():
                links[i, topic_bank().position[topic]] = weight
        self.links = sparse.csr_array(links)
        self.linked_topics = links.max(axis=0, initial=0)
        self.borrowed_lengths = links @ topic_bank().matrix.group_lengths
        self.conditional = [
            i
            for i, entry in enumerate(self.entries)
            if entry.analysis.facts or any(getattr(entry.article, name) for name in CONDITIONS)
        ]

    @property
    def texts(self) -> list[str]:
        """By row."""
        return [text for entry in self.entries for text in entry.analysis.texts]

    @cached_property
    def digests(self) -> np.ndarray:
        return np.frombuffer(b"".join(sha256(text.encode()).digest()[:8] for text in self.texts), "<i8")

    @property
    def nbytes(self) -> int:
        # Python's objects weigh more than the arrays: measured per article and per phrasing.
        return self.matrix.nbytes * 2 + 2500 * len(self.entries) + 900 * self.matrix.size + 10_000


CONDITIONS = ("valid_from", "valid_until", "shops", "shop_id")
