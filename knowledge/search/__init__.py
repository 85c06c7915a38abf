"""Ranks articles and passages for a question. It knows nothing of shops; `knowledge.catalog` does.

It may import `presets`, `models` and the layers below them. Other packages import only the names below.
docs/retrieval.md explains the method.
"""

from typing import TYPE_CHECKING

from knowledge import old_names
from knowledge.search.articles.confidence import ANSWER_FROM, OFFER_FROM
from knowledge.search.articles.index import ArticleIndex
from knowledge.search.articles.ranking import (
    DOUBTFUL_CONFIDENCE,
    MAX_RESULTS,
    VERBATIM_CONFIDENCE,
    Result,
    rank,
)
from knowledge.search.articles.rows import analyse, read_rows, write_rows
from knowledge.search.cache import IndexCache
from knowledge.search.channels import trigram_and_ilike, trigram_similarities
from knowledge.search.fusion import channel_ranks, fuse
from knowledge.search.passages.index import get_passage_index
from knowledge.search.passages.keywords import Keywords
from knowledge.search.passages.postings import Postings, counted_terms
from knowledge.search.passages.wording import WORDING_SOURCES, Wording, wording_model
from knowledge.search.predictions import (
    ASPECTS,
    CHATTER,
    FOR_STAFF,
    MODEL_SOURCES,
    Prediction,
    message_model,
    targets_of,
    training_examples,
)
from knowledge.search.question import Neighbourhood, Question, Questions
from knowledge.search.topics import TOPIC_SOURCES, topic_bank
from knowledge.search.vocabulary import canonical_form, canonical_text, staff_words_for, standardise

__all__ = [
    "ANSWER_FROM",
    "ASPECTS",
    "CHATTER",
    "DOUBTFUL_CONFIDENCE",
    "FOR_STAFF",
    "MAX_RESULTS",
    "MODEL_SOURCES",
    "OFFER_FROM",
    "TOPIC_SOURCES",
    "VERBATIM_CONFIDENCE",
    "WORDING_SOURCES",
    "ArticleIndex",
    "IndexCache",
    "Keywords",
    "Neighbourhood",
    "Postings",
    "Prediction",
    "Question",
    "Questions",
    "Result",
    "Wording",
    "analyse",
    "canonical_form",
    "canonical_text",
    "channel_ranks",
    "counted_terms",
    "fuse",
    "get_passage_index",
    "message_model",
    "rank",
    "read_rows",
    "staff_words_for",
    "standardise",
    "targets_of",
    "topic_bank",
    "training_examples",
    "trigram_and_ilike",
    "trigram_similarities",
    "wording_model",
    "write_rows",
]


# Old names that a release offered.
if not TYPE_CHECKING:
    __all__ += ["NO_MATCH", "Found", "Knowledge", "knowledge_of", "search"]
    __getattr__ = old_names.forward(
        NO_MATCH="knowledge.catalog.NO_MATCH",
        Found="knowledge.catalog.Found",
        Knowledge="knowledge.catalog.Catalog",
        knowledge_of="knowledge.catalog.get_catalog",
        search="knowledge.catalog.search",
    )
