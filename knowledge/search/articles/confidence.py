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
LONG_QUESTION_GRAMS, MANY_PHRASINGS = 120, 30
# Written by scripts/fit_confidence.py.
WEIGHTS_FILE = Path(__file__).with_name("confidence.json")


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text())


def regime(index: ArticleIndex, scores: Scores, position: int) -> str:
    linked = "topics" if index.borrowed_lengths[position] else "own"
    return linked if scores.meaning is None else f"{linked}+vectors"


def evidence(index: ArticleIndex, question: Question, scores: Scores, position: int) -> dict[str, float]:
    similarities = scores.match.similarities[index.first_row[position] : index.first_row[position + 1]]
    lead = scores.total[position] - np.delete(scores.total, position).max(initial=0)
    energy = scores.match.values**2
    found = {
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
        found["covered_by_topics"] = energy @ np.minimum(scores.counts[position], 1)
        found["topic"] = np.sqrt((index.links @ question.placement.scores)[position])
        # A topic with no article lowers the confidence, but never takes a rank.
        found["uncovered_topic"] = (question.placement.scores * (1 - index.linked_topics)).max()
    if scores.meaning is not None:
        found["meaning"] = scores.meaning[position]
    return {name: float(value) for name, value in found.items()}


def confidence(regime_name: str, found: dict[str, float]) -> float:
    weights = _weights()[regime_name]
    return float(expit(sum(weights.get(name, 0) * value for name, value in found.items())))
