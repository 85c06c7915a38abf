"""Ranks the articles of an index for a question, and gives each a confidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from knowledge.models import Article
from knowledge.search import channels, fusion
from knowledge.search.articles import confidence, doubts, ranker
from knowledge.search.articles.index import ArticleIndex
from knowledge.search.question import Question
from knowledge.text.normalise import alphanumeric

# Fusion reorders this many; fixing it makes a short list a prefix of a long one.
CANDIDATES = 10
MAX_RESULTS = 50
VERBATIM_CONFIDENCE, DOUBTFUL_CONFIDENCE = 0.99, 0.5


@dataclass(frozen=True)
class Result:
    article: Article
    confidence: float
    phrasing: str  # The article's own wording nearest to the question.
    ranks: dict[str, int | None]
    topic: str | None  # The linked topic that the question is about.
    regime: str
    evidence: dict[str, float]


def rank(index: ArticleIndex, question: Question, allowed: np.ndarray, top_k: int) -> list[Result]:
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
        channel: fusion.channel_ranks(values, fusion.FLOORS.get(channel, 0))
        for channel, values in by_channel.items()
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


def _asked_verbatim(index: ArticleIndex, question: Question, allowed: np.ndarray) -> list[int]:
    for table, text in (
        (index.verbatim, question.verbatim),
        (index.essences, alphanumeric(question.essence)),
    ):
        if text and (found := [i for i in dict.fromkeys(table.get(text, ())) if allowed[i]]):
            return found
    return []


def _result(
    index: ArticleIndex,
    question: Question,
    scores: ranker.Scores,
    position: int,
    ranks: dict[str, int | None],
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
