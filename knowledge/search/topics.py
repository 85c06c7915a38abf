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
LINKING_NEIGHBOURS = 16
CLEAR_LINK = 0.3
# Where the median article fits its topic less well, the merchant is from another trade, and links only mislead.
TAKEAWAY_FIT = 0.42
WEAKEST_LINK = 0.15
# A topic stands out when it scores at least CLEAR_TOPIC, and CLEAR_LEAD times as much as the next.
CLEAR_TOPIC = 0.35
CLEAR_LEAD = 1.3
RIDGE = 1
KEYWORD_K1 = 1.2
KEYWORD_WEIGHT = 0.2


class Placement:
    """How well a text fits each topic of the bank."""

    def __init__(self, matrix: GramMatrix, text_grams: np.ndarray) -> None:
        self.match = matrix.match(text_grams)
        near = nearest(self.match.similarities)
        weights = shares(self.match.similarities[near], matrix.between(near), RIDGE)
        neighbours = matrix.by_group(near, weights)
        keyword = bm25(self.match.counts, matrix.group_lengths, text_grams, KEYWORD_K1)
        self.scores = neighbours.clip(0) + KEYWORD_WEIGHT * keyword**2

    @property
    def topic(self) -> Topic | None:
        """The topic, where one clearly stands out."""
        second, first = np.argsort(self.scores)[-2:]
        is_clear = self.scores[first] >= max(CLEAR_TOPIC, CLEAR_LEAD * self.scores[second])
        return topic_bank().topics[first] if is_clear else None


class Bank:
    """The preset topics, with their titles and phrasings as a gram matrix."""

    def __init__(self) -> None:
        self.topics: list[Topic] = list(topics().values())
        self.position = {topic.id: i for i, topic in enumerate(self.topics)}
        self.matrix = GramMatrix(
            [
                [grams(canonical_text(text)) for text in topic.titles + topic.phrasings]
                for topic in self.topics
            ]
        )
        self.bm25_by_gram = self.matrix.bm25_by_gram(KEYWORD_K1)

    def place(self, text_grams: np.ndarray) -> Placement:
        return Placement(self.matrix, text_grams)

    def scores(self, texts: Sequence[np.ndarray]) -> np.ndarray:
        """Return each text's scores as its Placement has them, but from fewer neighbours, and much sooner."""
        vectors, weights = self.matrix.weights.vectors(texts)
        neighbours = self.matrix.explained_by_neighbours(vectors, LINKING_NEIGHBOURS, RIDGE)
        keyword = (weights @ self.bm25_by_gram).toarray()
        keyword /= np.maximum(keyword.max(axis=1, keepdims=True), np.finfo(np.float32).tiny)
        return neighbours.clip(0) + KEYWORD_WEIGHT * keyword**2

    def links(self, scores: np.ndarray) -> tuple[dict[str, float], float]:
        """Return the topics that an article's phrasings are about, and how well the first one fits.

        `scores` has a row for each phrasing. The topics come strongest first, each with a weight of up to 1.
        """
        strength = (scores**2).mean(axis=0)
        fit = round(float(strength.max()) ** 0.5, 2)
        if fit < CLEAR_LINK:
            return {}, fit
        weights = strength / strength.max()
        best = [i for i in np.argsort(-weights)[:MAX_LINKS] if weights[i] >= WEAKEST_LINK]
        return {self.topics[i].id: round(float(weights[i]), 2) for i in best}, fit


topic_bank = trained_once(Bank, [Path(__file__), *TOPIC_SOURCES])
