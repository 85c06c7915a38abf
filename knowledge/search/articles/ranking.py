"""Ranks the articles of an index for a question, and gives each a confidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from knowledge.models import Article
from knowledge.search import channels, fusion
from knowledge.search.articles import confidence, doubts, ranker
from knowledge.search.articles.contradictions import agrees, are_twins, contradicts
from knowledge.search.articles.index import ArticleIndex
from knowledge.search.question import Question
from knowledge.text.normalise import alphanumeric

# Fusion reorders this many; fixing it makes a short list a prefix of a long one.
CANDIDATES = 10
MAX_RESULTS = 50
VERBATIM_CONFIDENCE = 0.99
DOUBTFUL_CONFIDENCE = 0.5
ON_TOPIC = 0.5
LEFT_OVER_CONFIDENCE = 0.1  # Too little to be offered.
# Any other match stays below a verbatim one, which is recognised by its confidence.
MAX_INEXACT_CONFIDENCE = VERBATIM_CONFIDENCE - 0.01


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
    """Return up to `top_k` results, best first. `allowed` masks the positions that may be returned."""
    if not allowed.any():
        return []
    scores = ranker.score(index, question, allowed)
    exact = _asked_verbatim(index, question, allowed)
    order = _best_that_agree(index, question, scores)
    order = [*exact, *(i for i in order if i not in exact)]
    if not order:
        return []
    candidates = order[:CANDIDATES]
    ranks = _ranks_in_channels(index, question, scores, candidates)
    order[:CANDIDATES] = sorted(
        candidates, key=lambda position: (position not in exact, -fusion.fuse(ranks[position]))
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
            # No result is surer than the one above it.
            result = replace(result, confidence=min(result.confidence, results[-1].confidence))
        results.append(result)
    return results if exact else _with_twins_in_doubt(results, index, question, order)


def _with_twins_in_doubt(
    results: list[Result], index: ArticleIndex, question: Question, order: list[int]
) -> list[Result]:
    """配送费多少 does not say whether 3公里内配送费 or 3公里外配送费 is meant, so both are only offered."""
    best = index.entries[order[0]]
    if len(order) < 2 or results[0].confidence < confidence.OFFER_FROM or not best.qualifiers[0]:
        return results
    if agrees(question, best) or not are_twins(best, index.entries[order[1]]):
        return results
    doubt = min(results[0].confidence, DOUBTFUL_CONFIDENCE)
    return [
        replace(result, confidence=doubt if i < 2 else min(result.confidence, doubt))
        for i, result in enumerate(results)
    ]


def _best_that_agree(index: ArticleIndex, question: Question, scores: ranker.Scores) -> list[int]:
    """Return the best positions, without those whose codes, numbers or negation contradict the question.

    Those lose their scores, so that they take nothing from the lead of the article that agrees.
    """
    order: list[int] = []
    for position in np.argsort(-scores.total, kind="stable")[:MAX_RESULTS].tolist():
        if scores.total[position] <= 0:
            break
        if contradicts(question, index.entries[position]):
            scores.total[position] = 0
            scores.best_is_contradicted |= not order
        else:
            order.append(position)
    return order


def _ranks_in_channels(
    index: ArticleIndex, question: Question, scores: ranker.Scores, candidates: list[int]
) -> dict[int, dict[str, int | None]]:
    """Return, by position, each candidate's rank in each channel."""
    trigram, ilike = channels.trigram_and_ilike(question, [index.entries[i] for i in candidates])
    by_channel: dict[str, Iterable[float]] = {
        "ranker": scores.total[candidates],
        "keyword": scores.keyword[candidates],
        "trigram": trigram,
        "ilike": ilike,
        "topic": scores.raised[candidates],
    }
    if scores.meaning is not None:
        by_channel["vector"] = scores.meaning[candidates]
    ranked = {
        channel: fusion.channel_ranks(values, fusion.FLOORS.get(channel, 0))
        for channel, values in by_channel.items()
    }
    return {
        position: {channel: ranked[channel][i] for channel in ranked} for i, position in enumerate(candidates)
    }


def _asked_verbatim(index: ArticleIndex, question: Question, allowed: np.ndarray) -> list[int]:
    """Return the allowed positions that have this very question: as written, or else in canonical form."""
    for table, text in (
        (index.verbatim, question.verbatim),
        (index.essences, alphanumeric(question.essence)),
    ):
        if not text:
            continue
        found = [position for position in dict.fromkeys(table.get(text, ())) if allowed[position]]
        if found:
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
    # With the best match ruled out, the next has a lead that it did not earn, unless it names the same thing.
    is_left_over = (
        scores.best_is_contradicted and not agrees(question, entry) and scores.topic[position] < ON_TOPIC
    )
    is_doubtful = doubts.prices_another_thing(question, entry) or (
        index.topics[position]
        and not topic_id
        and scores.topic[position] < ON_TOPIC
        and doubts.only_shares_a_name(question, entry)
    )
    ceiling = DOUBTFUL_CONFIDENCE if is_doubtful else MAX_INEXACT_CONFIDENCE
    if is_left_over:
        ceiling = LEFT_OVER_CONFIDENCE
    return Result(
        article=entry.article,
        confidence=round(min(confidence.confidence(regime, evidence), ceiling), 3),
        phrasing=entry.analysis.texts[nearest],
        ranks=ranks,
        topic=topic_id,
        regime=regime,
        evidence=evidence,
    )
