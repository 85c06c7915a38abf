"""Risk told without a key word: logistic regression over grams, trained on the example files."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from knowledge.learning.cache import trained_once
from knowledge.learning.regression import Regression
from knowledge.presets import message_examples
from knowledge.presets.topic_bank import topics
from knowledge.search import TOPIC_SOURCES, canonical_text
from knowledge.text.grams import grams
from knowledge.text.matrix import GramMatrix, nearest, shares
from support.models import RISK_REASONS, Reason

EXAMPLES = Path(__file__).with_name("examples")
REASONS = [*RISK_REASONS, Reason.REQUESTED]
HARMLESS = "harmless"
TAGS = dict(zip(["emergency", "food_safety", "regulator", "payout", "person"], REASONS, strict=True))
REGULARISATION = 0.03


def _label_of(example: message_examples.Example) -> str:
    return next((reason for tag, reason in TAGS.items() if tag in example.tags), HARMLESS)


def _examples(label: str) -> list[str]:
    lines = [
        line
        for path in sorted((EXAMPLES / label).glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]
    if label in (Reason.FOOD_SAFETY, HARMLESS):
        lines += [
            text
            for topic in topics().values()
            if topic.risk == (label != HARMLESS)
            for text in topic.phrasings
        ]
    lines += [example.text for example in message_examples.read_examples() if _label_of(example) == label]
    return [line for line in lines if line and not line.startswith("#")]


class Neighbours(NamedTuple):
    reason: Reason  # That of the nearest risky examples.
    risky: float  # How near the nearest of each kind is.
    harmless: float


class Classifier:
    def __init__(self) -> None:
        labels = [*REASONS, HARMLESS]
        self.matrix = GramMatrix(
            [[grams(canonical_text(text)) for text in _examples(label)] for label in labels]
        )
        self.risky = self.matrix.group_of < len(REASONS)
        self.regression = Regression(self.matrix, self.risky, REGULARISATION)

    def probability(self, text_grams: np.ndarray) -> float:
        return float(self.regression.probabilities(text_grams)[1])

    def neighbours(self, text_grams: np.ndarray) -> Neighbours:
        similarities = self.matrix.match(text_grams).similarities
        risky = similarities * self.risky
        near = nearest(risky)
        votes = self.matrix.by_group(near, shares(risky[near], self.matrix.between(near), 1))
        return Neighbours(
            REASONS[votes[: len(REASONS)].argmax()], risky.max(), similarities[~self.risky].max()
        )


get_classifier = trained_once(
    Classifier, [Path(__file__), *EXAMPLES.glob("*/*.txt"), *message_examples.FILES, *TOPIC_SOURCES]
)
