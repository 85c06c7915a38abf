"""Places a text among the bank's topics, and links articles to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from knowledge.presets.topic_bank import Topic, topics
from knowledge.search.matrix import GramMatrix, Match, bm25, nearest, shares
from knowledge.search.wording import essence
from knowledge.text.grams import grams

MAX_LINKS = 4
LINKING_PHRASINGS = 10
# An article's best topic must score this much, or the article is from another trade.
CLEAR_LINK = 0.3
WEAKEST_LINK = 0.15
CLEAR_TOPIC = 0.35


@dataclass(frozen=True)
class Placement:
    match: Match
    ridge: np.ndarray  # By topic.
    scores: np.ndarray  # The same, with keyword evidence added.

    @property
    def topic(self) -> Topic | None:
        """The topic, where one clearly stands out."""
        second, first = np.argsort(self.scores)[-2:]
        clear = self.scores[first] >= max(CLEAR_TOPIC, 1.3 * self.scores[second])
        return bank().topics[first] if clear else None


class Bank:
    def __init__(self) -> None:
        self.topics: list[Topic] = list(topics().values())
        self.position = {topic.id: i for i, topic in enumerate(self.topics)}
        self.matrix = GramMatrix(
            [[grams(essence(text)) for text in t.titles + t.phrasings] for t in self.topics]
        )

    def place(self, text_grams: np.ndarray) -> Placement:
        match = self.matrix.match(text_grams)
        near = nearest(match.similarities)
        ridge = self.matrix.by_group(
            near, shares(match.similarities[near], self.matrix.between(near), 1)
        ).clip(0)
        return Placement(
            match, ridge, ridge + 0.2 * bm25(match.counts, self.matrix.group_lengths, text_grams, 1.2) ** 2
        )

    def links(self, phrasings: Sequence[np.ndarray]) -> dict[str, float]:
        """The topics that an article's phrasings are about, strongest first, weighted up to 1."""
        scores = np.array([self.place(phrasing).scores for phrasing in phrasings[:LINKING_PHRASINGS]])
        strength = (scores**2).mean(axis=0)
        if strength.max() < CLEAR_LINK**2:
            return {}
        weights = strength / strength.max()
        best = np.argsort(-weights)[:MAX_LINKS]
        return {self.topics[i].id: round(float(weights[i]), 2) for i in best if weights[i] >= WEAKEST_LINK}


@cache
def bank() -> Bank:
    return Bank()
