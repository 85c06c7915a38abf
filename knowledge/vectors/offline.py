"""Vectors for an evaluation, which embeds everything first and then runs in one transaction."""

from collections.abc import Callable, Sequence

import numpy as np

from knowledge.ai.embeddings import embed
from knowledge.search import Questions
from knowledge.tenants.models import Merchant
from knowledge.vectors import channel, store


def prepare(phrasings: Sequence[str], asked: Sequence[str]) -> Callable[[Merchant], Questions]:
    of_phrasing = dict(zip(phrasings, embed(phrasings, None, questions=False), strict=True))
    of_question = embed(asked, None, questions=True)

    def install(merchant: Merchant) -> Questions:
        store.catch_up(merchant, lambda texts: np.array([of_phrasing[text] for text in texts]))
        questions = Questions(asked)
        channel.use(questions, of_question)
        return questions

    return install
