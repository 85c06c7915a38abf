"""Compares a draft with the articles, and advises: merge, new or split."""

from collections import defaultdict
from dataclasses import dataclass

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

RELATED, RELATED_FROM = 5, 0.02
MERGE_FROM = 0.4
# How far the relevance lies from MERGE_FROM, as a share of the way to 0 or 1.
HIGH_FROM, MEDIUM_FROM = 0.4, 0.12
WHOLE_SHARE = 0.5
SENTENCES = 8
OWN_SUBJECT = 0.5
SHORTEST_PART = 6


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


def texts_of(title: str, content: str) -> list[str]:
    """What is searched: the whole, then the title and each sentence."""
    return [f"{title} {content}", *dict.fromkeys([title, *markup.sentences(content)[:SENTENCES]])]


def compare(
    title: str, content: str, knowledge: Catalog, shop_id: int | None, questions: Questions
) -> Comparison:
    # Expired articles count too: a draft may be what renews one.
    allowed = np.array([entry.article.shop_id in (None, shop_id) for entry in knowledge.index.entries], bool)
    whole, *pieces = texts_of(title, content)
    results = {text: rank(knowledge.index, questions[text], allowed, RELATED) for text in (whole, *pieces)}
    related = _related(
        [(results[whole], WHOLE_SHARE)] + [(results[p], (1 - WHOLE_SHARE) / len(pieces)) for p in pieces]
    )
    same = alphanumeric(normalise(content))
    for i in knowledge.index.verbatim.get(same, ()):
        if allowed[i] and (entry := knowledge.index.entries[i]).analysis.verbatim[-1] == same:
            twin = Related(entry.article, 1, _("It already says exactly this."))
            related = [twin, *(other for other in related if other.article != twin.article)][:RELATED]
    best = related[0].relevance if related else 0
    pairs = parts.pairs_in(content)
    found = [Part(*pair) for pair in pairs] if pairs else _subjects(title, content, results, knowledge)
    if len(found) > 1 and best < 1:
        reason = _("It covers several subjects: %s.") % "、".join(part.title[:20] for part in found[:5])
        sureness = Confidence.HIGH if pairs else Confidence.MEDIUM
        return Comparison(related, AdvisedAction.SPLIT, reason, sureness, found)
    if best >= MERGE_FROM:
        rival = related[1].relevance if len(related) > 1 else 0
        margin = min((best - MERGE_FROM) / (1 - MERGE_FROM), best - rival)
        advised, reason = AdvisedAction.MERGE, _("“%s” is about the same thing.") % related[0].article
    else:
        margin, advised = 1 - best / MERGE_FROM, AdvisedAction.NEW
        reason = _("No answer covers this yet.")
    sureness = (
        Confidence.HIGH
        if margin >= HIGH_FROM
        else Confidence.MEDIUM
        if margin >= MEDIUM_FROM
        else Confidence.LOW
    )
    return Comparison(related, advised, reason, sureness, [])


def _related(weighted: list[tuple[list[Result], float]]) -> list[Related]:
    relevance: dict[Article, float] = defaultdict(float)
    nearest: dict[Article, Result] = {}
    for results, weight in weighted:
        for result in results:
            relevance[result.article] += weight * result.confidence
            if result.confidence >= nearest.get(result.article, result).confidence:
                nearest[result.article] = result
    return [
        Related(article, round(score, 3), _reason(nearest[article]))
        for article, score in sorted(relevance.items(), key=lambda item: -item[1])[:RELATED]
        if score >= RELATED_FROM
    ]


def _reason(nearest: Result) -> str:
    if nearest.phrasing == nearest.article.content:
        return _("Its answer uses some of the same words.")
    return _("It resembles the wording “%s”.") % nearest.phrasing[:40]


def _subjects(title: str, content: str, results: dict[str, list[Result]], knowledge: Catalog) -> list[Part]:
    """The statements, grouped where they fall under different categories. An answer may well touch on neighbours."""
    is_takeaway = not knowledge.index.entries or bool(knowledge.index.links.nnz)

    def subject_of(text: str) -> tuple[str, str] | None:
        if topic := suggestions.topic_of(text, "") if is_takeaway else None:
            return topic.category, topic.name
        if (best := next(iter(results.get(text, ())), None)) and best.confidence >= OWN_SUBJECT:
            category = knowledge.categories.get(best.article.category_id or 0)
            return (str(category.parent or category), best.article.title) if category else None
        return None

    named = subject_of(title)
    groups: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    leading: list[str] = []
    current = ""
    for line in content.split("\n"):
        for number, sentence in enumerate(markup.sentences(line)):
            # Under a title that names its subject, only a new line can start another.
            may_start = (
                not (named and number) and len(sentence) >= SHORTEST_PART and not parts.is_question(sentence)
            )
            if may_start and (subject := subject_of(sentence)):
                current = subject[0]
                names.setdefault(*subject)
            (groups.setdefault(current, leading if not groups else []) if current else leading).append(
                sentence
            )
    return [Part(names[category], "".join(sentences)) for category, sentences in groups.items()]
