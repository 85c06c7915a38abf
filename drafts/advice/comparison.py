"""Compares a draft with the articles, and advises: merge, new or split."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from drafts.advice import parts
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
OWN_SUBJECT_FROM = 0.5  # The confidence from which a sentence takes the subject of its best match.
SHORTEST_PART = 6  # Characters.


@dataclass(frozen=True)
class Related:
    article: Article
    relevance: float
    reason: str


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


class _Subject(NamedTuple):
    category: str
    name: str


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
    related = _with_identical_first(_related(weighted), content, catalog, allowed)
    best = related[0].relevance if related else 0

    pairs = parts.pairs_in(content)
    if pairs:
        found = [Part(pair.question, pair.answer) for pair in pairs]
    else:
        found = _parts_by_subject(title, content, results, catalog)
    if len(found) > 1 and best < 1:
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
    related: list[Related], content: str, catalog: Catalog, allowed: np.ndarray
) -> list[Related]:
    """Return the list headed, at full relevance, by any article that already has this very content."""
    spelling = alphanumeric(normalise(content))
    for position in catalog.index.verbatim.get(spelling, ()):
        entry = catalog.index.entries[position]
        if allowed[position] and entry.analysis.verbatim[-1] == spelling:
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


def _subject_of(
    text: str, results: dict[str, list[Result]], catalog: Catalog, is_takeaway: bool
) -> _Subject | None:
    """Return the subject of the text's common takeaway topic, or else of the article that it matches well."""
    topic = suggestions.topic_of(text, "") if is_takeaway else None
    if topic:
        return _Subject(topic.category, topic.name)
    best = next(iter(results.get(text, ())), None)
    if best and best.confidence >= OWN_SUBJECT_FROM:
        category = catalog.categories.get(best.article.category_id or 0)
        if category:
            return _Subject(str(category.parent or category), best.article.title)
    return None


def _parts_by_subject(
    title: str, content: str, results: dict[str, list[Result]], catalog: Catalog
) -> list[Part]:
    """Return the sentences grouped by category, not by topic: one answer may well touch on neighbouring topics."""
    is_takeaway = catalog.index.is_takeaway
    title_subject = _subject_of(title, results, catalog, is_takeaway)
    groups: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    leading: list[str] = []  # The sentences before the first subject. They join the first group.
    current = ""
    for line in content.split("\n"):
        for position, sentence in enumerate(markup.sentences(line)):
            # Under a title that names its subject, only a new line can start another.
            may_start = (
                (title_subject is None or position == 0)
                and len(sentence) >= SHORTEST_PART
                and not parts.is_question(sentence)
            )
            subject = _subject_of(sentence, results, catalog, is_takeaway) if may_start else None
            if subject:
                current = subject.category
                names.setdefault(subject.category, subject.name)
            if not current:
                leading.append(sentence)
            elif not groups:
                groups[current] = [*leading, sentence]
            else:
                groups.setdefault(current, []).append(sentence)
    return [Part(names[category], "".join(sentences)) for category, sentences in groups.items()]
