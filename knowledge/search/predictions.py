"""The trained model of customers' messages: what the customer is doing, and about which topics."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from knowledge.learning.cache import trained_once
from knowledge.learning.labeller import Labeller
from knowledge.presets import message_examples
from knowledge.presets.message_examples import Example
from knowledge.presets.topic_bank import topics
from knowledge.search.topics import TOPIC_SOURCES
from knowledge.search.vocabulary import canonical_text
from knowledge.text.grams import grams

ACTS = ["question", "request", "complaint", "praise", "smalltalk", "other"]
ASPECTS = [
    f"good-{aspect}"
    for aspect in ("taste", "speed", "rider", "packaging", "portion", "value", "service", "freshness")
]
CHATTER = ["hello", "thanks", "ok", "bye"]
NO_TOPIC = "none"
FOR_STAFF = "staff"

TOPICS = list(topics().values())
BY_DISH = np.array([topic.by_dish for topic in TOPICS])
# The topics come first, in the bank's order, so that their positions are the same in both.
TOPIC_LABELS = [*(topic.id for topic in TOPICS), NO_TOPIC]
LABELS = [
    *TOPIC_LABELS,
    *ACTS,
    *ASPECTS,
    *CHATTER,
    FOR_STAFF,
]
POSITION = {label: i for i, label in enumerate(LABELS)}
MODEL_SOURCES = [Path(__file__), *message_examples.FILES, *TOPIC_SOURCES]
REGULARISATION = 2.0
SHARPNESS = 4.0  # Turns margins into probabilities.
CLEAR_TOPIC = 0.6


def topic_shares(margins: np.ndarray) -> np.ndarray:
    """Return the probability of each topic of the bank, for one text's margins or for rows of them."""
    return _softmax(margins[..., : len(TOPIC_LABELS)])[..., :-1]


class Prediction:
    """What the model makes of one text."""

    def __init__(self, margins: np.ndarray) -> None:
        self.margins = margins

    def margin(self, label: str) -> float:
        return float(self.margins[POSITION[label]])

    def likeliest(self, labels: Iterable[str]) -> str:
        return max(labels, key=self.margin)

    @cached_property
    def acts(self) -> dict[str, float]:
        """The probability of each act."""
        first = POSITION[ACTS[0]]
        return dict(zip(ACTS, _softmax(self.margins[first : first + len(ACTS)]).tolist(), strict=True))

    @property
    def story(self) -> float:
        """The probability that the text tells how an order went, well or badly."""
        return self.acts["complaint"] + self.acts["praise"]

    @cached_property
    def topics(self) -> np.ndarray:
        """The probability of each topic of the bank. What they leave of 1 is that of no topic."""
        return topic_shares(self.margins)

    @cached_property
    def strengths(self) -> np.ndarray:
        """How plainly the text raises each topic, from 0 to 2. At 1 it is as likely as not."""
        return (self.margins[: len(TOPICS)] + 1).clip(0, 2)

    def raised_topics(self) -> list[str]:
        """Return the ids of the topics that the text clearly raises, the clearest first."""
        is_clear = (self.topics >= CLEAR_TOPIC) | (self.margins[: len(TOPICS)] > 0)
        return sorted((TOPICS[i].id for i in np.flatnonzero(is_clear)), key=self.margin, reverse=True)

    def share_of(self, topic_ids: Iterable[str]) -> float:
        """Return the probability that the text is about one of these topics."""
        return float(sum(self.topics[POSITION[topic_id]] for topic_id in topic_ids))


def _softmax(margins: np.ndarray) -> np.ndarray:
    odds = np.exp(SHARPNESS * margins)
    return odds / odds.sum(axis=-1, keepdims=True)


def training_examples() -> list[Example]:
    """Return the messages, and then the topic bank. A title sent alone is a question; a phrasing's act is unknown."""
    examples = message_examples.read_examples()
    for topic in TOPICS:
        examples += [Example("question", frozenset([topic.id]), text) for text in topic.titles]
        examples += [Example("", frozenset([topic.id]), text) for text in topic.phrasings]
    return examples


def targets_of(examples: Sequence[Example]) -> np.ndarray:
    """Return a row for each example, with 1 for each of its labels, -1 for the others and 0 for the unknown."""
    targets = np.full((len(examples), len(LABELS)), -1, np.int8)
    for row, example in zip(targets, examples, strict=True):
        labels = POSITION.keys() & example.tags  # The tags for risks are triage's.
        if labels.isdisjoint(topics()):
            labels.add(NO_TOPIC)
        if example.act:
            labels.add(example.act)
        else:
            row[len(TOPIC_LABELS) :] = 0
        row[[POSITION[label] for label in labels]] = 1
    return targets


def fit(examples: Sequence[Example]) -> Labeller:
    texts = [grams(canonical_text(example.text)) for example in examples]
    return Labeller(texts, targets_of(examples), REGULARISATION)


def train() -> Labeller:
    return fit(training_examples())


message_model = trained_once(train, MODEL_SOURCES)
