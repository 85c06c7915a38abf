"""Cuts an article up once, when it is saved, and reads the result back."""

import uuid
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from hashlib import sha256
from itertools import accumulate, pairwise

import numpy as np

from knowledge.models import Article, SearchRow
from knowledge.presets.topic_bank import topics
from knowledge.search.predictions import MODEL_SOURCES, TOPICS, Prediction, message_model
from knowledge.search.topics import topic_bank
from knowledge.search.vocabulary import canonical_text
from knowledge.tenants.locks import giving_way
from knowledge.text import placeholders
from knowledge.text.grams import GRAM, grams
from knowledge.text.normalise import alphanumeric, normalise, words
from knowledge.text.qualifiers import Qualifiers, qualifiers

# Raise it when `analyse` changes, so that stored rows are made again.
METHOD = 2
TRIGRAM_CHARACTERS = 200
REACHING_PHRASINGS = 50
WEAKEST_REACH = 0.25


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
    texts = phrasings_of(article)
    essences = [canonical_text(text) for text in texts]
    pieces = [grams(text) for text in essences]
    if article.topics is None:
        links, fit = topic_bank().links(pieces)
        reach = _reach(pieces[:-1] or pieces)
    else:
        links = {topic: 1.0 for topic in article.topics if topic in topics()}
        fit = 1
        reach = _reach(pieces[:-1]) | links if links else {}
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
    return Entry(article, analysis, pieces, revision)


def _reach(phrasings: list[np.ndarray]) -> dict[str, float]:
    """Return the topics of an article's title and synonyms.

    One phrasing is enough, since the merchant wrote that the article answers it. But where several articles
    have one on a topic, the article that is mostly about it should win.
    """
    if not phrasings:
        return {}
    model = message_model()
    shares = np.array([Prediction(model.margins(piece)).topics for piece in phrasings[:REACHING_PHRASINGS]])
    totals = shares.sum(axis=0)
    weights = shares.max(axis=0) * (totals / totals.max()) ** 0.25
    return {TOPICS[i].id: round(float(weights[i]), 2) for i in np.flatnonzero(weights >= WEAKEST_REACH)}


def write_rows(articles: Iterable[Article]) -> None:
    """Replace the search rows of these articles. Only a published article gets a new one."""
    articles = list(articles)
    SearchRow.objects.filter(article__in=[article.pk for article in articles]).delete()
    entries = (analyse(article) for article in giving_way(articles) if article.is_published)
    rows = (
        SearchRow(
            article=entry.article,
            recipe=recipe(),
            analysis=asdict(entry.analysis),
            grams=b"".join(piece.tobytes() for piece in entry.grams),
        )
        for entry in entries
    )
    SearchRow.objects.bulk_create(rows, batch_size=200)


def read_row(row: SearchRow) -> Entry:
    """Return the entry that a search row holds, or analyse the article again if the recipe has changed."""
    if row.recipe != recipe():
        return analyse(row.article, row.revision)
    analysis = Analysis(**row.analysis)
    packed = np.frombuffer(row.grams, GRAM)
    pieces = [packed[start:end] for start, end in pairwise(accumulate(analysis.sizes, initial=0))]
    row.article._state.fields_cache.pop("searchrow", None)  # The cache should not hold the row as well.
    return Entry(row.article, analysis, pieces, row.revision)
