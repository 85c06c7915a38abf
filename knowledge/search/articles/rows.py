"""Cuts an article up once, when it is saved, and reads the result back."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from itertools import accumulate, islice, pairwise

import numpy as np

from knowledge.models import Article, SearchRow
from knowledge.presets.topic_bank import topics
from knowledge.search.predictions import MODEL_SOURCES, TOPICS, message_model, topic_shares
from knowledge.search.topics import LINKING_PHRASINGS, topic_bank
from knowledge.search.vocabulary import canonical_text
from knowledge.tenants import bulk
from knowledge.tenants.locks import giving_way
from knowledge.text import placeholders
from knowledge.text.grams import GRAM, grams
from knowledge.text.normalise import alphanumeric, normalise, words
from knowledge.text.qualifiers import Qualifiers, qualifiers

# Raise it when `analyse` changes, so that stored rows are made again.
METHOD = 3
TRIGRAM_CHARACTERS = 200
REACHING_PHRASINGS = 50
WEAKEST_REACH = 0.25
ARTICLES_AT_ONCE = 40
ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Analysis:
    """The searchable forms of an article, as its search row stores them.

    Each list but `facts` has one item for each phrasing: the title, the synonyms, and last the answer text.
    """

    texts: list[str]
    verbatim: list[str]
    essences: list[str]
    segmented: list[str]
    sizes: list[int]  # In grams.
    links: dict[str, float]  # The weight of each linked topic.
    reach: dict[str, float]  # By topic: how surely the article answers a message about it.
    fit: float  # How well the article fits its strongest topic.
    facts: list[str]  # The names of the facts that the answer quotes.


@dataclass(frozen=True)
class Entry:
    """An article in the index. Threads share it, so nothing may change its article."""

    article: Article
    analysis: Analysis
    grams: list[np.ndarray]
    revision: uuid.UUID | None = None

    @cached_property
    def qualifiers(self) -> list[Qualifiers]:
        """Those of each phrasing. They are worked out only once a question has some."""
        return [qualifiers(normalise(text)) for text in self.analysis.texts]


@cache
def recipe() -> str:
    """Return a label for the method and the preset data, so that a row made with others is recognised."""
    sources = b"".join(path.read_bytes() for path in sorted(MODEL_SOURCES))
    return f"{METHOD}-{sha256(sources).hexdigest()[:10]}"


def phrasings_of(article: Article) -> list[str]:
    return list(dict.fromkeys([article.title, *article.synonyms, article.content]))


def segment(text: str) -> str:
    """Put spaces between the words, because pg_trgm finds nothing inside an unspaced Chinese sentence."""
    return " ".join(words(text[:TRIGRAM_CHARACTERS]))


def analyse(article: Article, revision: uuid.UUID | None = None) -> Entry:
    """Work out an article's entry in the index, without saving anything."""
    return replace(next(analyse_many([article])), revision=revision)


def analyse_many(articles: Sequence[Article]) -> Iterator[Entry]:
    """Yield each article's entry. Their phrasings are scored together, which is several times quicker."""
    for start in range(0, len(articles), ARTICLES_AT_ONCE):
        batch = articles[start : start + ARTICLES_AT_ONCE]
        essences = [[canonical_text(text) for text in phrasings_of(article)] for article in batch]
        pieces = [[grams(text) for text in texts] for texts in essences]
        scores = _by_article(topic_bank().scores, [own[:LINKING_PHRASINGS] for own in pieces])
        questions = [(own[:-1] or own)[:REACHING_PHRASINGS] for own in pieces]
        margins = _by_article(message_model().margins_of_many, questions)
        yield from map(_entry, batch, essences, pieces, scores, margins)


def _by_article(
    score: Callable[[list[np.ndarray]], np.ndarray], pieces: list[list[np.ndarray]]
) -> list[np.ndarray]:
    scores = score([piece for own in pieces for piece in own])
    return np.split(scores, np.cumsum([len(own) for own in pieces[:-1]], dtype=int))


def _entry(
    article: Article, essences: list[str], pieces: list[np.ndarray], scores: np.ndarray, margins: np.ndarray
) -> Entry:
    texts = phrasings_of(article)
    if article.topics is None:
        links, fit = topic_bank().links(scores)
        reach = _reach(margins)
    else:
        links = {topic: 1.0 for topic in article.topics if topic in topics()}
        fit = 1
        reach = (_reach(margins) if len(pieces) > 1 else {}) | links if links else {}
    analysis = Analysis(
        texts=texts,
        verbatim=[alphanumeric(normalise(text)) or text for text in texts],
        essences=[alphanumeric(text) for text in essences],
        segmented=[segment(text) for text in essences],
        sizes=[len(piece) for piece in pieces],
        links=links,
        reach=reach,
        fit=fit,
        facts=placeholders.names_in(article.content),
    )
    return Entry(article, analysis, pieces)


def _reach(margins: np.ndarray) -> dict[str, float]:
    """Return the topics of an article's title and synonyms.

    One phrasing is enough, since the merchant wrote that the article answers it. But where several articles
    have one on a topic, the article that is mostly about it should win.
    """
    shares = topic_shares(margins)
    totals = shares.sum(axis=0)
    weights = shares.max(axis=0) * (totals / totals.max()) ** 0.25
    return {TOPICS[i].id: round(float(weights[i]), 2) for i in np.flatnonzero(weights >= WEAKEST_REACH)}


def write_rows(articles: Iterable[Article]) -> None:
    """Replace the search rows of these articles. Only a published article gets a new one."""
    articles = list(articles)
    SearchRow.objects.filter(article__in=[article.pk for article in articles]).delete()
    entries = giving_way(analyse_many([article for article in articles if article.is_published]))
    rows = (
        SearchRow(
            article=entry.article,
            recipe=recipe(),
            analysis=vars(entry.analysis),
            grams=b"".join(piece.tobytes() for piece in entry.grams),
        )
        for entry in entries
    )
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        bulk.insert(batch)


def read_rows(rows: Iterable[SearchRow]) -> Iterator[Entry]:
    """Yield the entries that search rows hold. An article whose recipe has changed is analysed again."""
    outdated = []
    for row in rows:
        if row.recipe == recipe():
            yield _stored_entry(row)
        else:
            outdated.append(row)
    for row, entry in zip(outdated, analyse_many([row.article for row in outdated]), strict=True):
        yield replace(entry, revision=row.revision)


def _stored_entry(row: SearchRow) -> Entry:
    analysis = Analysis(**row.analysis)
    packed = np.frombuffer(row.grams, GRAM)
    pieces = [packed[start:end] for start, end in pairwise(accumulate(analysis.sizes, initial=0))]
    row.article._state.fields_cache.pop("searchrow", None)  # The cache should not hold the row as well.
    return Entry(row.article, analysis, pieces, row.revision)
