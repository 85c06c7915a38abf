"""The channels that score every article, in memory: keyword, topic and the neighbour ranker."""

from dataclasses import dataclass

import numpy as np

from knowledge.search.articles.index import ArticleIndex
from knowledge.search.predictions import BY_DISH
from knowledge.search.question import Question
from knowledge.text.matrix import Match, bm25, nearest, shares

# A merchant's own phrasing counts as this many borrowed from a topic.
OWN_PHRASING = 2.0
KEYWORD_K1 = 3.0
# The keyword score's share of the ranker: borrowed phrasings make it much stronger.
KEYWORD_ALONE = 0.25
KEYWORD_BORROWED = 1.5
RIDGE = 1.0
RIDGE_WITH_MEANING = 0.4
MEANING_SHARE = 0.7
# The topic model's share of the ranker. A complaint tells a story, most of whose words match by chance.
TOPIC_MODEL = 2.0
TOPIC_MODEL_IN_STORIES = 5.0


@dataclass
class Scores:
    """A question's scores. Each array has one value for each article, except where noted."""

    total: np.ndarray
    keyword: np.ndarray
    neighbours: np.ndarray
    meaning: np.ndarray | None
    topic: np.ndarray  # The probability that the message is on a topic that the article answers.
    raised: np.ndarray  # How plainly the message raises such a topic, among any others.
    counts: np.ndarray  # By article and gram, borrowed phrasings included.
    match: Match
    explained: float  # How much of the question its neighbours account for.
    best_is_contradicted: bool = False  # Ranking sets it when it rules out the best match.


def score(index: ArticleIndex, question: Question, allowed: np.ndarray) -> Scores:
    """Score every article for the question. One that is not `allowed` gets a total of zero."""
    matrix = index.matrix
    match = matrix.match(question.grams)
    usable = allowed[matrix.group_of]
    near = nearest(match.similarities * usable)
    meaning = None
    found = question.meaning(index, near, usable) if question.meaning else None
    if found:
        near = found.rows
        to_question = (1 - MEANING_SHARE) * match.similarities[near] + MEANING_SHARE * found.to_question
        to_each_other = (1 - MEANING_SHARE) * matrix.between(near) + MEANING_SHARE * found.to_each_other
        weights = shares(to_question, to_each_other, RIDGE_WITH_MEANING)
        meaning = np.zeros(matrix.groups)
        np.maximum.at(meaning, matrix.group_of[near], found.to_question)
    else:
        to_question = match.similarities[near]
        weights = shares(to_question, matrix.between(near), RIDGE)
    neighbours = matrix.by_group(near, weights)

    counts = OWN_PHRASING * match.counts
    if index.links.nnz:
        counts += index.links @ question.placement.match.counts
    counts[~allowed] = 0
    lengths = OWN_PHRASING * matrix.group_lengths + index.borrowed_lengths
    keyword = bm25(counts, lengths, question.grams, KEYWORD_K1)
    borrowing = (index.borrowed_lengths > 0).mean()
    keyword_weight = KEYWORD_ALONE + borrowing * (KEYWORD_BORROWED - KEYWORD_ALONE)
    total = neighbours + keyword_weight * keyword
    topic = raised = np.zeros(matrix.groups)
    if index.reached_topics.any():
        prediction = question.prediction
        topic = index.reach @ (prediction.topics * ~BY_DISH)
        # A story may raise three topics, which then share the probability. Margins are not shared.
        raised = (index.reach * (prediction.strengths * ~BY_DISH)).max(axis=1)
        vote = TOPIC_MODEL * topic + TOPIC_MODEL_IN_STORIES * prediction.story * raised
        # The nearer the message is to a wording of the merchant's own, the less the shared model has to say.
        total += (1 - match.similarities[usable].max() ** 2) * vote
    return Scores(
        total=total * allowed,
        keyword=keyword,
        neighbours=neighbours,
        meaning=meaning,
        topic=topic,
        raised=raised,
        counts=counts,
        match=match,
        explained=float(weights @ to_question),
    )
