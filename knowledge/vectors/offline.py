"""Vectors for an evaluation, which embeds everything first and then runs in one transaction."""

from collections.abc import Callable, Sequence

import numpy as np

from knowledge.ai.embeddings import embed
from knowledge.ai.endpoint import Unavailable
from knowledge.models import Passage
from knowledge.search import Questions
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant
from knowledge.vectors import channel, passages, store


def prepare(
    phrasings: Sequence[str], asked: Sequence[str], of_documents: Sequence[Passage] = ()
) -> Callable[[Merchant], Questions]:
    texts, asked = [*phrasings, *map(passages.text_of, of_documents)], list(dict.fromkeys(asked))
    try:
        of_text = dict(zip(texts, embed(texts, None, questions=False), strict=True))
        of_question = embed(asked, None, questions=True)
    except Unavailable as cause:
        raise UserError(f"The embedding model failed: {cause}.") from cause

    def install(merchant: Merchant) -> Questions:
        for catch_up in (store.catch_up, passages.catch_up):
            catch_up(merchant, lambda wanted: np.array([of_text[text] for text in wanted]))
        questions = Questions(asked)
        channel.use(questions, of_question)
        return questions

    return install
