"""How likely a result is to be right. Fusion always has a winner, so this needs evidence of its own."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from knowledge.search.articles.index import ArticleIndex
from knowledge.search.articles.ranker import Scores
from knowledge.search.predictions import BY_DISH, NO_TOPIC
from knowledge.search.question import Question

ANSWER_FROM = 0.6
OFFER_FROM = 0.15
# Features stop growing where the fitting sets do.
LONG_QUESTION_GRAMS = 120
MANY_PHRASINGS = 30
STORY_GRAMS = 40  # About 15 characters. A shorter complaint reads much like a question.
# A story shares words with many articles by chance, so little but the topic model counts in it.
STORY_EVIDENCE = [
    "bias",
    "nearest",
    "lead_root",
    "covered_by_topics",
    "model_topic",
    "model_margin",
    "model_lead",
    "model_praise",
]
UNUSED_WITH_TOPICS = {"phrasings", "lead", "explained", "known"}
# Written by scripts/fit_confidence.py.
WEIGHTS_FILE = Path(__file__).with_name("confidence.json")


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text())


def regime(index: ArticleIndex, scores: Scores, position: int) -> str:
    """Return the name of the weights to use, which depends on whether topics and vectors took part.

    An article with no topic is `unlinked` among articles that have them, and `own` where none has.
    """
    linked = "unlinked" if index.links.nnz else "own"
    if index.borrowed_lengths[position]:
        linked = "topics"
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
    if scores.meaning is not None:
        features["meaning"] = scores.meaning[position]
    if index.borrowed_lengths[position]:
        features["covered_by_topics"] = energy @ np.minimum(scores.counts[position], 1)
        features["bank"] = np.sqrt((index.links @ question.placement.scores)[position])
        # A topic with no article lowers the confidence, but never takes a rank.
        features["uncovered_topic"] = (question.placement.scores * (1 - index.linked_topics)).max()
        features = _by_kind_of_message(
            features | _model_evidence(index, question, scores, position), question
        )
    return {name: float(value) for name, value in features.items()}


def _model_evidence(
    index: ArticleIndex, question: Question, scores: Scores, position: int
) -> dict[str, float]:
    prediction = question.prediction
    return {
        "model_topic": np.sqrt(scores.topic[position]),
        "model_margin": scores.raised[position],
        # A short message leaves little else to go on, and little that could mislead the model.
        "model_in_short": scores.topic[position] * max(0, 1 - len(question.grams) / STORY_GRAMS),
        "model_dish_margin": (index.reach[position] * prediction.strengths)[BY_DISH].max(),
        "model_lead": scores.raised[position] - np.delete(scores.raised, position).max(initial=0),
        "model_none": prediction.margin(NO_TOPIC),
        "model_praise": prediction.acts["praise"],
        "model_chatter": prediction.acts["smalltalk"] + prediction.acts["other"],
    }


def _by_kind_of_message(features: dict[str, float], question: Question) -> dict[str, float]:
    """Share the evidence between two sets of weights: those for a question, and those for a story."""
    story = question.prediction.story * min(1, len(question.grams) / STORY_GRAMS)
    in_question = {
        name: (1 - story) * value for name, value in features.items() if name not in UNUSED_WITH_TOPICS
    }
    return in_question | {f"story_{name}": story * features[name] for name in STORY_EVIDENCE}


def confidence(regime_name: str, features: dict[str, float]) -> float:
    """Return the probability that a result is right, by logistic regression over its evidence."""
    weights = _weights()[regime_name]
    return float(expit(sum(weights.get(name, 0) * value for name, value in features.items())))
