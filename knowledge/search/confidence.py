"""How likely a result is to be right. Fusion always has a winner, so this needs evidence of its own."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from knowledge.search.index import Index
from knowledge.search.question import Question
from knowledge.search.ranker import Scores

ANSWER_FROM = 0.65
OFFER_FROM = 0.15
# Written by scripts/fit_confidence.py.
WEIGHTS_FILE = Path(__file__).with_name("confidence.json")


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text())


def regime(index: Index, scores: Scores, position: int) -> str:
    linked = "topics" if index.borrowed_lengths[position] else "own"
    return linked if scores.meaning is None else f"{linked}+vectors"


def evidence(index: Index, question: Question, scores: Scores, position: int) -> dict[str, float]:
    def lead(values: np.ndarray) -> float:
        return float(values[position] - np.delete(values, position).max(initial=0))

    energy = scores.match.values**2
    found = {
        "bias": 1.0,
        "score": np.sqrt(max(scores.neighbours[position], 0)),
        "lead": np.sign(margin := lead(scores.total)) * np.sqrt(abs(margin)),
        "keyword_lead": lead(scores.keyword),
        "nearest": scores.match.similarities[index.first_row[position] : index.first_row[position + 1]].max(),
        "explained": scores.explained,
        "covered": energy @ np.minimum(scores.counts[position], 1),
    }
    if index.borrowed_lengths[position]:
        found["topic"] = np.sqrt(scores.topic[position])
        # A topic with no article lowers the confidence, but never takes a rank.
        found["uncovered_topic"] = (question.placement.scores * (1 - index.linked_topics)).max()
    if scores.meaning is not None:
        found["meaning"] = scores.meaning[position]
    return {name: float(value) for name, value in found.items()}


def confidence(regime_name: str, found: dict[str, float]) -> float:
    weights = _weights()[regime_name]
    return float(expit(sum(weights.get(name, 0) * value for name, value in found.items())))
