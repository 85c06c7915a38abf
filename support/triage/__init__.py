"""Decides whether a message must go to a person: before retrieval, and without it."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.text.normalise import normalise
from support.models import Reason
from support.triage import patterns


@dataclass(frozen=True)
class Risk:
    reason: Reason
    trigger: str  # The words that raised it.


def assess(text: str, risk_words: Sequence[str] = (), earlier: Sequence[str] = ()) -> Risk | None:
    text = normalise(text)
    for hit in patterns.hits(text):
        if hit.affirmed:
            return Risk(hit.reason, text[hit.start : hit.end])
    return None
