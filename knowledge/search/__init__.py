"""Finds the articles that answer a question. docs/retrieval.md explains the method."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils import timezone

from knowledge.catalog.snapshot import ELSEWHERE, Knowledge, knowledge_of
from knowledge.models import Article
from knowledge.search import channels, fusion
from knowledge.search.articles import confidence, doubts, ranker
from knowledge.search.articles.confidence import ANSWER_FROM, OFFER_FROM
from knowledge.search.articles.index import Index
from knowledge.search.question import Question, Questions
from knowledge.tenants.models import Shop
from knowledge.text.normalise import bare

__all__ = [
    "NO_MATCH",
    "OFFER_FROM",
    "Found",
    "Knowledge",
    "Question",
    "Questions",
    "Result",
    "knowledge_of",
    "rank",
    "search",
]

# Fusion reorders this many; fixing it makes a short list a prefix of a long one.
CANDIDATES = 10
MAX_RESULTS = 50
VERBATIM_CONFIDENCE, DOUBTFUL_CONFIDENCE = 0.99, 0.5
NO_MATCH = "no_match"


@dataclass(frozen=True)
class Result:
    article: Article
    confidence: float
    phrasing: str  # The article's own wording nearest to the question.
    ranks: dict[str, int | None]
    topic: str | None  # The linked topic that the question is about.
    regime: str
    evidence: dict[str, float]


@dataclass(frozen=True)
class Found:
    results: list[Result] = field(default_factory=list)
    # Set when the right article exists but may not be served.
    withheld: Article | None = None
    cause: str = NO_MATCH

    @property
    def answer(self) -> Result | None:
        sure = self.results and self.results[0].confidence >= ANSWER_FROM
        return self.results[0] if sure and not self.withheld else None

    @property
    def is_verbatim(self) -> bool:
        return bool(self.results) and self.results[0].confidence == VERBATIM_CONFIDENCE

    @property
    def options(self) -> list[Result]:
        """Worth asking the customer about."""
        if self.withheld or not self.results or self.results[0].confidence < OFFER_FROM:
            return []
        return [result for result in self.results[:3] if result.confidence >= OFFER_FROM / 5]


def search(
    question: Question,
    shop: Shop,
    knowledge: Knowledge | None = None,
    *,
    top_k: int = 3,
    among: Set[int] | None = None,
) -> Found:
    """Search what this shop may serve now, or just those `among`. Pass `knowledge` to search unsaved changes."""
    knowledge = knowledge or knowledge_of(shop.merchant)
    index, withheld = knowledge.index, knowledge.withheld(shop, timezone.now())
    allowed = np.ones(len(index.entries), bool)
    if among is not None:
        allowed[:] = [entry.article.pk in among for entry in index.entries]
    allowed[list(withheld)] = False
    results = rank(index, question, allowed, top_k)
    lapsed = [position for position, cause in withheld.items() if cause != ELSEWHERE]
    if lapsed and not Found(results).is_verbatim:
        # Otherwise a question about an expired offer would get the next best offer.
        allowed[lapsed] = True
        for best in rank(index, question, allowed, 1):
            cause = withheld.get(index.position[best.article.pk])
            if cause and best.confidence >= ANSWER_FROM:
                doubted = [
                    replace(result, confidence=min(result.confidence, OFFER_FROM)) for result in results
                ]
                return Found(doubted, best.article, cause)
    return Found(results)


def rank(index: Index, question: Question, allowed: np.ndarray, top_k: int) -> list[Result]:
    if not allowed.any():
        return []
    scores = ranker.score(index, question, allowed)
    exact = _asked_verbatim(index, question, allowed)
    order = [int(i) for i in np.argsort(-scores.total, kind="stable")[:MAX_RESULTS] if scores.total[i] > 0]
    order = [*exact, *(i for i in order if i not in exact)]
    if not order:
        return []
    head = order[:CANDIDATES]
    trigram, ilike = channels.trigram_and_ilike(question, [index.entries[i] for i in head])
    by_channel: dict[str, Iterable[float]] = {
        "ranker": scores.total[head],
        "keyword": scores.keyword[head],
        "trigram": trigram,
        "ilike": ilike,
    }
    if scores.meaning is not None:
        by_channel["vector"] = scores.meaning[head]
    ranked = {
        channel: fusion.ranks(values, fusion.FLOORS.get(channel, 0)) for channel, values in by_channel.items()
    }
    ranks = {position: {channel: ranked[channel][i] for channel in ranked} for i, position in enumerate(head)}
    order[:CANDIDATES] = sorted(
        head, key=lambda position: (position not in exact, -fusion.fuse(ranks[position]))
    )

    results: list[Result] = []
    for position in order[:top_k]:
        result = _result(index, question, scores, position, ranks.get(position, {}))
        if position in exact:
            # Two articles with the same phrasing cannot both be right: ask the customer.
            result = replace(
                result, confidence=VERBATIM_CONFIDENCE if len(exact) == 1 else DOUBTFUL_CONFIDENCE
            )
        elif results:
            result = replace(result, confidence=min(result.confidence, results[-1].confidence))
        results.append(result)
    return results


def _asked_verbatim(index: Index, question: Question, allowed: np.ndarray) -> list[int]:
    for table, text in ((index.verbatim, question.verbatim), (index.essences, bare(question.essence))):
        if text and (found := [i for i in dict.fromkeys(table.get(text, ())) if allowed[i]]):
            return found
    return []


def _result(
    index: Index, question: Question, scores: ranker.Scores, position: int, ranks: dict[str, int | None]
) -> Result:
    entry = index.entries[position]
    regime = confidence.regime(index, scores, position)
    evidence = confidence.evidence(index, question, scores, position)
    nearest = scores.match.similarities[index.first_row[position] : index.first_row[position + 1]].argmax()
    topic = question.placement.topic if index.topics[position] else None
    topic_id = topic.id if topic and topic.id in index.topics[position] else None
    is_doubtful = doubts.prices_another_thing(question, entry) or (
        index.topics[position] and not topic_id and doubts.only_shares_a_name(question, entry)
    )
    ceiling = DOUBTFUL_CONFIDENCE if is_doubtful else VERBATIM_CONFIDENCE - 0.01
    return Result(
        article=entry.article,
        confidence=round(min(confidence.confidence(regime, evidence), ceiling), 3),
        phrasing=entry.analysis.texts[nearest],
        ranks=ranks,
        topic=topic_id,
        regime=regime,
        evidence=evidence,
    )
