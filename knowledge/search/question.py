"""A question in the forms that searching needs, and the hook for searching by meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from django.conf import settings
from django.utils.module_loading import import_string

from knowledge.concurrency.transactions import outside_transaction
from knowledge.search.predictions import Prediction, message_model
from knowledge.search.topics import Placement, topic_bank
from knowledge.search.vocabulary import canonical_form
from knowledge.tenants.models import Merchant
from knowledge.text.grams import grams
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.qualifiers import Qualifiers, qualifiers

# In a longer message, the question is at the start or the end.
SEARCHED_CHARACTERS = 500


@dataclass(frozen=True)
class Neighbourhood:
    """The phrasings nearest to a question by meaning."""

    rows: np.ndarray
    to_question: np.ndarray
    to_each_other: np.ndarray


class Meaning(Protocol):
    """Finds what is near a question by its vector. `knowledge.vectors` supplies it."""

    def __call__(self, index: Any, near_by_grams: np.ndarray, usable: np.ndarray) -> Neighbourhood | None: ...

    def passages(self) -> dict[int, float]:
        """Return the ids of the nearest passages, nearest first, each with its closeness."""

    def refine(self, margins: np.ndarray) -> np.ndarray:
        """Return the message model's margins, improved by what the vector says."""


class Question:
    """A text prepared for searching. Each form is worked out once, when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = _shortened(text)
        self.meaning: Meaning | None = None
        self.normalised = normalise(text)  # The whole text, however long.
        self.is_whole = len(self.normalised) <= SEARCHED_CHARACTERS  # So that all of it is searched.
        self.verbatim = alphanumeric(self.normalised) or text
        self.essence = canonical_form(_shortened(self.normalised))

    @cached_property
    def grams(self) -> np.ndarray:
        return grams(self.essence)

    @cached_property
    def placement(self) -> Placement:
        return topic_bank().place(self.grams)

    @cached_property
    def prediction(self) -> Prediction:
        margins = message_model().margins(self.grams)
        return Prediction(self.meaning.refine(margins) if self.meaning else margins)

    @cached_property
    def qualifiers(self) -> Qualifiers:
        return qualifiers(_shortened(self.normalised))


def _shortened(text: str) -> str:
    half = SEARCHED_CHARACTERS // 2
    return text if len(text) <= SEARCHED_CHARACTERS else f"{text[:half]} {text[-half:]}"


class Questions(dict[str, Question]):
    """Holds questions by their text, and makes a missing one when it is asked for."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        super().__init__({text: Question(text) for text in texts})
        # The names of the optional parts that should have helped and could not.
        self.degraded: list[str] = []

    @classmethod
    @outside_transaction()
    def prepared(cls, merchant: Merchant, texts: Iterable[str]) -> Self:
        """Return the questions with the optional channels attached. It may wait for a model."""
        questions = cls(texts)
        if questions:
            questions.attach_optional_channels(merchant)
        return questions

    @outside_transaction()
    def attach_optional_channels(self, merchant: Merchant) -> None:
        for path in settings.SEARCH_OPTIONAL_CHANNELS:
            attach_channel = import_string(path)
            attach_channel(merchant, self)

    def __missing__(self, text: str) -> Question:
        return self.setdefault(text, Question(text))
