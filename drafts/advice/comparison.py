"""Compares a draft with the articles, and advises: merge, new or split."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from drafts.advice import parts, subjects, things
from drafts.advice.things import Relation
from drafts.models import AdvisedAction, Confidence
from drafts.tags import suggestions
from knowledge.catalog import Catalog
from knowledge.models import Article
from knowledge.search import Questions, Result, rank
from knowledge.text import markup
from knowledge.text.normalise import alphanumeric, normalise

MAX_RELATED = 5
RELATED_FROM = 0.02
MERGE_FROM = 0.4
# How far the relevance lies from MERGE_FROM, as a share of the way to 0 or 1.
HIGH_FROM = 0.4
MEDIUM_FROM = 0.12
WHOLE_SHARE = 0.5  # The whole text's weight in the relevance. The title and the sentences share the rest.
MAX_SENTENCES = 8
PART_TITLE_LENGTH = 20
SAME_THING = 0.8  # The least relevance of the one article that has the draft's name.
OTHER_THING = 0.25  # What is left of the relevance of an article with another name.


@dataclass(frozen=True)
class Related:
    article: Article
    relevance: float
    reason: str
    is_other_thing: bool = False  # Another dish, code or size, so the two must never be merged.


@dataclass(frozen=True)
class Part:
    title: str
    content: str


@dataclass(frozen=True)
class Comparison:
    related: list[Related]
    advised: AdvisedAction
    reason: str
    sureness: Confidence
    parts: list[Part]


def texts_of(title: str, content: str) -> list[str]:
    """Return the texts to search for: the whole draft, then its title and its first sentences."""
    return [f"{title} {content}", *dict.fromkeys([title, *markup.sentences(content)[:MAX_SENTENCES]])]


def compare(
    title: str, content: str, catalog: Catalog, shop_id: int | None, questions: Questions
) -> Comparison:
    """Return the articles related to a draft, and advice on what to do with it."""
    # Expired articles count too: a draft may be what renews one.
    allowed = np.array([entry.article.shop_id in (None, shop_id) for entry in catalog.index.entries], bool)
    whole, *pieces = texts_of(title, content)
    results = {text: rank(catalog.index, questions[text], allowed, MAX_RELATED) for text in (whole, *pieces)}
    weighted = [(results[whole], WHOLE_SHARE)]
    weighted += [(results[piece], (1 - WHOLE_SHARE) / len(pieces)) for piece in pieces]
    related = _by_name(_related(weighted), title, content)
    related = _with_identical_first(related, title, content, catalog, allowed)
    best = related[0].relevance if related else 0

    pairs = parts.pairs_in(content)
    if pairs:
        found = [Part(pair.question, pair.answer) for pair in pairs]
    elif subjects.names_a_procedure(title) or parts.only_asks(title):
        found = []
    else:
        # Under a title that names its subject, a full stop alone starts no other.
        has_article = any(result.confidence >= MERGE_FROM for result in results[title])
        is_named = has_article or bool(suggestions.topic_of(title, ""))
        found = [Part(_title_for(text), text) for text in subjects.split(content, only_at_marks=is_named)]
    # Customers' ways of asking, one on each line, are not subjects of their own.
    answered = [part for part in found if pairs or not parts.only_asks(part.content)]
    if len(answered) > 1 and best < 1:
        reason = _("It covers several subjects: %s.") % "、".join(part.title[:20] for part in found[:5])
        confidence = Confidence.HIGH if pairs else Confidence.MEDIUM
        return Comparison(related, AdvisedAction.SPLIT, reason, confidence, found)

    if best >= MERGE_FROM:
        runner_up = related[1].relevance if len(related) > 1 else 0
        margin = min((best - MERGE_FROM) / (1 - MERGE_FROM), best - runner_up)
        advised = AdvisedAction.MERGE
        reason = _("“%s” is about the same thing.") % related[0].article
    else:
        margin = 1 - best / MERGE_FROM
        advised = AdvisedAction.NEW
        reason = _("No answer covers this yet.")
    return Comparison(related, advised, reason, _confidence(margin), [])


def _confidence(margin: float) -> Confidence:
    if margin >= HIGH_FROM:
        return Confidence.HIGH
    if margin >= MEDIUM_FROM:
        return Confidence.MEDIUM
    return Confidence.LOW


def _with_identical_first(
    related: list[Related], title: str, content: str, catalog: Catalog, allowed: np.ndarray
) -> list[Related]:
    """Return the list headed, at full relevance, by any article that already has this very content."""
    spelling = alphanumeric(normalise(content))
    for position in catalog.index.verbatim.get(spelling, ()):
        entry = catalog.index.entries[position]
        # Two dishes may well have the same price.
        is_other_thing = things.relation(title, content, entry.article.title, content) == Relation.DIFFERENT
        if allowed[position] and entry.analysis.verbatim[-1] == spelling and not is_other_thing:
            identical = Related(entry.article, 1, _("It already says exactly this."))
            others = [other for other in related if other.article != identical.article]
            related = [identical, *others][:MAX_RELATED]
    return related


def _related(weighted: list[tuple[list[Result], float]]) -> list[Related]:
    """Return the best articles by their weighted confidence, summed over several searches."""
    relevance: dict[Article, float] = defaultdict(float)
    nearest: dict[Article, Result] = {}
    for results, weight in weighted:
        for result in results:
            relevance[result.article] += weight * result.confidence
            if result.confidence >= nearest.get(result.article, result).confidence:
                nearest[result.article] = result
    return [
        Related(article, round(score, 3), _reason(nearest[article]))
        for article, score in sorted(relevance.items(), key=lambda item: -item[1])[:MAX_RELATED]
        if score >= RELATED_FROM
    ]


def _reason(nearest: Result) -> str:
    if nearest.phrasing == nearest.article.content:
        return _("Its answer uses some of the same words.")
    return _("It resembles the wording “%s”.") % nearest.phrasing[:40]


def _by_name(related: list[Related], title: str, content: str) -> list[Related]:
    """Put last the articles about another named thing, and first the one about the same thing."""
    relations = [things.relation(title, content, one.article.title, one.article.content) for one in related]
    judged = []
    for one, relation in zip(related, relations, strict=True):
        if relation == Relation.DIFFERENT:
            reason = _("It reads alike, but is about something with another name, code or size.")
            one = Related(one.article, round(one.relevance * OTHER_THING, 3), reason, is_other_thing=True)
        elif relation == Relation.SAME and relations.count(relation) == 1:
            one = replace(one, relevance=max(one.relevance, SAME_THING))
        judged.append(one)
    return sorted(judged, key=lambda one: (one.is_other_thing, -one.relevance))


def _title_for(text: str) -> str:
    topic = suggestions.topic_of(text, "")
    return (
        topic.name if topic and not topic.by_dish else re.split(r"[，。,\n：]", text)[0][:PART_TITLE_LENGTH]
    )
