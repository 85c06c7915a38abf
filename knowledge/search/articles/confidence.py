"""How likely a result is to be right. Fusion always has a winner, so this needs evidence of its own."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from knowledge.search.articles.index import ArticleIndex
from knowledge.search.articles.ranker import Scores
from knowledge.search.question import Question

ANSWER_FROM = 0.6
OFFER_FROM = 0.15
# Features stop growing where the fitting sets do.
LONG_QUESTION_GRAMS = 120
MANY_PHRASINGS = 30
# Written by scripts/fit_confidence.py.
WEIGHTS_FILE = Path(__file__).with_name("confidence.json")


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text())


def regime(index: ArticleIndex, scores: Scores, position: int) -> str:
    """Return the name of the weights to use, which depends on whether topics and vectors took part."""
    linked = "topics" if index.borrowed_lengths[position] else "own"
    return linked if scores.meaning is None else f"{linked}+vectors"


def evidence(index: ArticleIndex, question: Question, scores: Scores, position: int) -> dict[str, float]:
    """Return, by name, the features that the confidence in the article at `position` is computed from."""
    similarities = scores.match.similarities[index.first_row[position] : index.first_row[position + 1]]
    lead = scores.total[position] - np.delete(scores.total, position).max(initial=0)
    energy = scores.match.values**2
    features = {
        "bias": 1.0,
        # An article with many phrasings gathers more score, whether it is right or not.
        "score": scores.neighbours[position] / (np.log(len(similarities)) + 0.5),
        "phrasings": np.log(min(len(similarities), MANY_PHRASINGS)),
        "lead": lead,
        "lead_root": np.sign(lead) * np.sqrt(abs(lead)),
        "nearest": similarities.max(),
        "explained": np.sqrt(max(scores.explained, 0)),
        # A long question resembles nothing closely, so the same likeness means more.
        "length": np.log(np.clip(len(question.grams), 1, LONG_QUESTION_GRAMS)),
        "known": energy @ np.minimum(scores.counts.max(axis=0), 1),
        "covered": energy @ np.minimum(scores.match.counts[position], 1),
    }
    if index.borrowed_lengths[position]:
        features["covered_by_topics"] = energy @ np.minimum(scores.counts[position], 1)
        features["topic"] = np.sqrt((index.links @ question.placement.scores)[position])
        # A topic with no article lowers the confidence, but never takes a rank.
        features["uncovered_topic"] = (question.placement.scores * (1 - index.linked_topics)).max()
    if scores.meaning is not None:
        features["meaning"] = scores.meaning[position]
    return {name: float(value) for name, value in features.items()}


def confidence(regime_name: str, features: dict[str, float]) -> float:
    """Return the probability that a result is right, by logistic regression over its evidence."""
    weights = _weights()[regime_name]
    return float(expit(sum(weights.get(name, 0) * value for name, value in features.items())))
