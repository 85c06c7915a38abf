"""Decides whether a message must go to a person: before retrieval, and without it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.presets.topic_bank import topics
from knowledge.search import Question, canonical_form
from knowledge.text.grams import grams
from knowledge.text.normalise import alphanumeric, normalise
from support import smalltalk
from support.models import Reason
from support.triage import patterns
from support.triage.classifier import get_classifier

RISKY_FROM = 0.4
PLAINLY_RISKY_FROM = 0.85
# Between those two, a text far from every risky example is off the classifier's subject.
LIKE_AN_EXAMPLE = 0.2
# A text this much nearer to a harmless example than to any risky one is a look-alike.
NEARER_HARMLESS = 0.1
# One clause of many has more chances to look risky by accident.
RISKY_CLAUSE_FROM = 0.95
AMBIGUOUS_WORD_FROM = 0.08
RISKY_TOPICS = [topic.id for topic in topics().values() if topic.risk]
RISKY_TOPIC_FROM = 0.6
SHORTEST = 3
MAX_SUSPECTS = 4
FRAGMENT_CHARACTERS = 30
# 15块能吃啥 has a sum of money and 能吃 in it, as many risks do.
_BUDGET = re.compile(r".{0,6}[\d十][元块]钱?了?(?:以内)?(?:能|可以)[吃喝点买来][点个些碗]?(?:啥|什么).{0,3}")


@dataclass(frozen=True)
class Risk:
    reason: Reason
    trigger: str  # The words that raised it.


def assess(question: Question, risk_words: Sequence[str] = (), earlier: Sequence[str] = ()) -> Risk | None:
    """Return the gravest risk in a message. `earlier` are the last few, since people type 肚子 and 好痛 apart."""
    risk = _assess(question, risk_words)
    fragments = [fragment for fragment in earlier if len(fragment) <= FRAGMENT_CHARACTERS]
    if risk or not fragments or len(question.text) > FRAGMENT_CHARACTERS:
        return risk
    return _assess(Question("".join([*fragments, question.text])), risk_words)


def _assess(question: Question, risk_words: Sequence[str]) -> Risk | None:
    text = question.normalised
    hits = list(patterns.hits(text))
    # What the customer denies is hidden from the classifier, which cannot read negation.
    visible = list(text)
    for hit in hits:
        if not hit.affirmed:
            visible[hit.start : hit.end] = " " * (hit.end - hit.start)
    without_numbers = re.sub(r"\d{6,}", " ", "".join(visible))  # Nor are order numbers risky.
    is_unchanged = without_numbers == text and question.is_whole
    probability, learned = _classify(without_numbers, question.grams if is_unchanged else None)
    letters = alphanumeric(text)
    risks = [
        *(
            Risk(hit.reason, text[hit.start : hit.end])
            for hit in hits
            if hit.affirmed
            and (not hit.ambiguous or max(probability, _of_clause(text, hit) / 4) >= AMBIGUOUS_WORD_FROM)
        ),
        *(Risk(Reason.FOOD_SAFETY, word) for word in risk_words if alphanumeric(normalise(word)) in letters),
        *learned,
        *_by_topic(question, hits),
    ]
    return min(risks, key=lambda risk: Reason.values.index(risk.reason), default=None)


def _by_topic(question: Question, hits: list[patterns.Hit]) -> list[Risk]:
    """Return a risk for a complaint that the message model places under spoiled food, illness and the like."""
    if not all(hit.affirmed for hit in hits) or len(question.verbatim) < SHORTEST:
        return []
    prediction = question.prediction
    is_risky = prediction.share_of(RISKY_TOPICS) >= RISKY_TOPIC_FROM and prediction.margin("complaint") > 0
    return [Risk(Reason.FOOD_SAFETY, question.text[:40])] if is_risky else []


def _of_clause(text: str, hit: patterns.Hit) -> float:
    """A long message dilutes the word, so its own clause is heard too, at a discount."""
    before = text[max(hit.start - 12, 0) : hit.start]
    after = text[hit.end : hit.end + 12]
    clause = (
        patterns.CLAUSE_END.split(before)[-1]
        + text[hit.start : hit.end]
        + patterns.CLAUSE_END.split(after)[0]
    )
    return get_classifier().probability(_grams(clause))


def _grams(normalised: str) -> np.ndarray:
    return grams(canonical_form(normalised))


def _classify(text: str, text_grams: np.ndarray | None) -> tuple[float, list[Risk]]:
    """Return the probability that the text is risky, and the risks that the classifier is sure enough of."""
    letters = alphanumeric(text)
    if len(letters) < SHORTEST or smalltalk.kind_of(letters) or smalltalk.says_none(letters):
        return AMBIGUOUS_WORD_FROM, []  # Too little to tell either way.
    if _BUDGET.fullmatch(letters):
        return 0, []
    model = get_classifier()
    text_grams = _grams(text) if text_grams is None else text_grams
    whole = model.probability(text_grams)
    suspects = [(text, text_grams, whole)] if whole >= RISKY_FROM else []
    clauses = [clause for clause in dict.fromkeys(patterns.CLAUSE_END.split(text)) if len(clause) > SHORTEST]
    for clause in clauses if len(clauses) > 1 else []:
        clause_grams = _grams(clause)
        probability = model.probability(clause_grams)
        if probability >= RISKY_CLAUSE_FROM:
            suspects.append((clause, clause_grams, probability))
    risks = []
    for suspect, suspect_grams, probability in suspects[:MAX_SUSPECTS]:
        near = model.neighbours(suspect_grams)
        is_plain = probability >= PLAINLY_RISKY_FROM
        if near.harmless - near.risky < NEARER_HARMLESS and (is_plain or near.risky >= LIKE_AN_EXAMPLE):
            risks.append(Risk(near.reason, " ".join(suspect.split())[:40]))
    return whole, risks
