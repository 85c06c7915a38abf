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
HAS_ARTICLE = 0.5  # The reach from which a topic counts as having an article.
STAND_IN = 0.8
# Python's objects weigh more than the arrays: measured per article and per phrasing.
BYTES_PER_ARTICLE = 3200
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

        # In another trade, automatic links only mislead, so only the topics set by hand count.
        fits = [entry.analysis.fit for entry in self.entries]
        self.is_takeaway = not fits or median(fits) >= TAKEAWAY_FIT
        self.topics = [
            entry.analysis.links if self.is_takeaway or entry.article.topics else {} for entry in self.entries
        ]
        links = _link_matrix(self.topics)
        self.links = sparse.csr_array(links)
        self.linked_topics = links.max(axis=0, initial=0)
        self.borrowed_lengths = links @ topic_bank().matrix.group_lengths
        self.reach = _reach_matrix(self.entries, self.is_takeaway)
        self.reached_topics = self.reach.max(axis=0, initial=0)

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


def _reach_matrix(entries: list[Entry], is_takeaway: bool) -> np.ndarray:
    """Return how surely each article answers each topic, also where it only stands in for a missing one."""
    bank = topic_bank()
    own = _link_matrix(
        [entry.analysis.reach if is_takeaway or entry.article.topics else {} for entry in entries]
    )
    strongest = own.max(axis=0, initial=0)
    has_article = strongest >= HAS_ARTICLE
    # A topic belongs to the article that reaches it best. Others mostly share a word with it.
    own *= (own / np.maximum(strongest, HAS_ARTICLE)) ** 2
    reach = own.copy()
    for position, topic in enumerate(bank.topics):
        stand_ins = [bank.position[other] for other in topic.instead if has_article[bank.position[other]]]
        if stand_ins and not has_article[position]:
            reach[:, position] = np.maximum(own[:, position], STAND_IN * own[:, stand_ins[0]])
    return reach


def _link_matrix(topics: list[dict[str, float]]) -> np.ndarray:
    """Return the weights as a matrix, with a row for each article and a column for each topic of the bank."""
    bank = topic_bank()
    links = np.zeros((len(topics), len(bank.topics)), np.float32)
    for position, weights in enumerate(topics):
        for topic, weight in weights.items():
            links[position, bank.position[topic]] = weight
    return links
