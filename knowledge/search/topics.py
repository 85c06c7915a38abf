"""Places a text among the bank's topics, and links articles to them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from knowledge.learning.cache import trained_once
from knowledge.presets.topic_bank import FILES, Topic, topics
from knowledge.search.vocabulary import VOCABULARY, canonical_text
from knowledge.text.grams import grams
from knowledge.text.matrix import GramMatrix, bm25, nearest, shares

# Whatever is learnt from the topic bank depends on these files.
TOPIC_SOURCES = [*FILES, VOCABULARY, Path(__file__).with_name("vocabulary.py")]
MAX_LINKS = 4
LINKING_PHRASINGS = 10
CLEAR_LINK = 0.3
# Where the median article fits its topic less well, the merchant is from another trade, and links only mislead.
TAKEAWAY_FIT = 0.42
WEAKEST_LINK = 0.15
CLEAR_TOPIC = 0.35


class Placement:
    """A text among the topics."""

    def __init__(self, matrix: GramMatrix, text_grams: np.ndarray) -> None:
        self.match = match = matrix.match(text_grams)
        near = nearest(match.similarities)
        ridge = matrix.by_group(near, shares(match.similarities[near], matrix.between(near), 1))
        self.scores = ridge.clip(0) + 0.2 * bm25(match.counts, matrix.group_lengths, text_grams, 1.2) ** 2

    @property
    def topic(self) -> Topic | None:
        """The topic, where one clearly stands out."""
        second, first = np.argsort(self.scores)[-2:]
        clear = self.scores[first] >= max(CLEAR_TOPIC, 1.3 * self.scores[second])
        return topic_bank().topics[first] if clear else None


class Bank:
    def __init__(self) -> None:
        self.topics: list[Topic] = list(topics().values())
        self.position = {topic.id: i for i, topic in enumerate(self.topics)}
        self.matrix = GramMatrix(
            [[grams(canonical_text(text)) for text in t.titles + t.phrasings] for t in self.topics]
        )

    def place(self, text_grams: np.ndarray) -> Placement:
        return Placement(self.matrix, text_grams)

    def links(self, phrasings: Sequence[np.ndarray]) -> tuple[dict[str, float], float]:
        """The topics that an article is about, strongest first and weighted up to 1, and how well the first fits."""
        scores = np.array([self.place(phrasing).scores for phrasing in phrasings[:LINKING_PHRASINGS]])
        strength = (scores**2).mean(axis=0)
        fit = round(float(strength.max()) ** 0.5, 2)
        if fit < CLEAR_LINK:
            return {}, fit
        weights = strength / strength.max()
        best = [i for i in np.argsort(-weights)[:MAX_LINKS] if weights[i] >= WEAKEST_LINK]
        return {self.topics[i].id: round(float(weights[i]), 2) for i in best}, fit


topic_bank = trained_once(Bank, [Path(__file__), *TOPIC_SOURCES])
