"""A merchant's published knowledge in memory, and the per-process cache that keeps it current."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from statistics import median
from typing import Self
from uuid import UUID

import numpy as np
from cachetools import LRUCache
from django.conf import settings
from django.utils import timezone
from scipy import sparse

from knowledge.models import Article, Category, Fact, Notice, OnMatch, SearchRow, Versioned
from knowledge.search.matrix import GramMatrix
from knowledge.search.notices import is_about
from knowledge.search.question import Question
from knowledge.search.rows import Entry, analyse, read_row
from knowledge.search.topics import TAKEAWAY_FIT, bank
from knowledge.tenants.models import Merchant, Shop
from knowledge.text import placeholders

# Why a published article is not served.
EXPIRED, MISSING_FACT, ELSEWHERE = "expired", "missing_fact", "elsewhere"


class Index:
    """What ranking needs. It depends on the articles alone."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.article.pk)
        self.position = {entry.article.pk: i for i, entry in enumerate(self.entries)}
        self.matrix = GramMatrix([entry.grams for entry in self.entries])
        self.first_row = np.searchsorted(self.matrix.group_of, np.arange(len(self.entries) + 1))
        self.verbatim: dict[str, list[int]] = defaultdict(list)
        self.essences: dict[str, list[int]] = defaultdict(list)
        links = np.zeros((len(self.entries), len(bank().topics)), np.float32)
        is_takeaway = (
            bool(self.entries) and median(entry.analysis.fit for entry in self.entries) >= TAKEAWAY_FIT
        )
        self.topics = [e.analysis.links if is_takeaway or e.article.topics else {} for e in self.entries]
        for i, entry in enumerate(self.entries):
            for verbatim, essence in zip(entry.analysis.verbatim, entry.analysis.essences, strict=True):
                self.verbatim[verbatim].append(i)
                self.essences[essence].append(i)
            for topic, weight in self.topics[i].items():
                links[i, bank().position[topic]] = weight
        self.links = sparse.csr_array(links)
        self.linked_topics = links.max(axis=0, initial=0)
        self.borrowed_lengths = links @ bank().matrix.group_lengths
        self.conditional = [
            i
            for i, entry in enumerate(self.entries)
            if entry.analysis.facts or any(getattr(entry.article, name) for name in CONDITIONS)
        ]

    @property
    def texts(self) -> list[str]:
        """By row."""
        return [text for entry in self.entries for text in entry.analysis.texts]

    @cached_property
    def digests(self) -> np.ndarray:
        return np.frombuffer(b"".join(sha256(text.encode()).digest()[:8] for text in self.texts), "<i8")

    @property
    def nbytes(self) -> int:
        # Python's objects weigh more than the arrays: measured per article and per phrasing.
        return self.matrix.nbytes * 2 + 2500 * len(self.entries) + 900 * self.matrix.size + 10_000


CONDITIONS = ("valid_from", "valid_until", "shops", "shop_id")


@dataclass(frozen=True)
class Knowledge:
    stamp: UUID | None
    index: Index
    categories: dict[int, Category]
    facts: dict[tuple[int | None, str], str]
    notices: list[Notice]

    def facts_of(self, shop: Shop) -> dict[str, str]:
        """The shop's own values, and head office's where it has none."""
        return {
            name: value
            for owner in (None, shop.pk)
            for (shop_id, name), value in self.facts.items()
            if shop_id == owner and value
        }

    def text_of(self, article: Article, shop: Shop) -> str:
        return placeholders.fill(article.content, self.facts_of(shop))

    def is_high_risk(self, article: Article) -> bool:
        category = self.categories.get(article.category_id or 0)
        return category is not None and category.is_high_risk

    def notices_for(
        self, shop: Shop, articles: Sequence[Article], question: Question | None = None
    ) -> list[Notice]:
        """Those on these articles, and those about what the question asks."""
        now, ordinary = (
            timezone.now(),
            not any(self.is_high_risk(a) or a.on_match != OnMatch.ANSWER for a in articles),
        )
        return [
            notice
            for notice in self.notices
            if notice.ends_at > now
            and notice.shop_id in (None, shop.pk)
            and (
                any(article.pk in notice.articles for article in articles)
                or (ordinary and articles and not notice.articles)
                or (ordinary and question and is_about(notice.text, question))
            )
        ]

    def served_text(self, article: Article, shop: Shop) -> str:
        return "\n".join([self.text_of(article, shop), *map(str, self.notices_for(shop, [article]))])

    def withheld(self, shop: Shop, now: datetime) -> dict[int, str]:
        """The positions that this shop may not serve now, with the cause."""
        facts, causes = self.facts_of(shop), {}
        for i in self.index.conditional:
            entry = self.index.entries[i]
            article = entry.article
            if (
                article.shop_id not in (None, shop.pk)
                or (article.shops and shop.code not in article.shops)
                or (article.valid_from and article.valid_from > now)
            ):
                causes[i] = ELSEWHERE
            elif article.valid_until and article.valid_until <= now:
                causes[i] = EXPIRED
            elif not all(name in facts for name in entry.analysis.facts):
                causes[i] = MISSING_FACT
        return causes

    def served(self, article_id: int, shop: Shop, now: datetime) -> Article | None:
        i = self.index.position.get(article_id)
        return None if i is None or i in self.withheld(shop, now) else self.index.entries[i].article

    def with_unsaved(self, rows: Iterable[Versioned]) -> Self:
        """The knowledge as it would be if these rows were saved."""
        rows = list(rows)
        articles = [copy(row) for row in rows if isinstance(row, Article)]
        for number, article in enumerate(articles, 1):
            article.pk = article.pk or -number
        replaced = {article.pk for article in articles}
        entries = [entry for entry in self.index.entries if entry.article.pk not in replaced]
        entries += [analyse(article) for article in articles if article.is_published]
        facts = self.facts | {(row.shop_id, row.name): row.value for row in rows if isinstance(row, Fact)}
        notices = {notice.pk: notice for notice in [*self.notices, *rows] if isinstance(notice, Notice)}
        index = Index(entries) if articles else self.index
        return replace(self, stamp=None, index=index, facts=facts, notices=list(notices.values()))


def _weight(knowledge: Knowledge) -> int:
    return min(knowledge.index.nbytes, settings.SEARCH_CACHE_BYTES)  # Even an oversized one is kept, alone.


_cache: LRUCache[int, Knowledge] = LRUCache(settings.SEARCH_CACHE_BYTES, _weight)
_cache_lock = threading.Lock()


def knowledge_of(merchant: Merchant) -> Knowledge:
    """Current as of `merchant.stamp`, which is read with each request. Call it inside the merchant."""
    with _cache_lock:
        cached = _cache.get(merchant.pk)
    if cached and cached.stamp == merchant.stamp:
        return cached
    fresh = Knowledge(
        stamp=merchant.stamp,
        index=_refreshed(cached.index if cached else None),
        categories={category.pk: category for category in Category.tree()},
        facts={
            (shop, name): value for shop, name, value in Fact.objects.values_list("shop", "name", "value")
        },
        notices=list(Notice.objects.filter(ends_at__gt=timezone.now()).order_by("pk")),
    )
    with _cache_lock:
        _cache[merchant.pk] = fresh
    return fresh


def _refreshed(old: Index | None) -> Index:
    rows = SearchRow.objects.select_related("article")
    if old is None:
        return Index(map(read_row, rows))
    current = set(SearchRow.objects.values_list("revision", flat=True))
    kept = [entry for entry in old.entries if entry.revision in current]
    changed = current - {entry.revision for entry in kept}
    if not changed and len(kept) == len(old.entries):
        return old
    # By article rather than by revision: a row may be replaced again between the two reads.
    fresh = rows.exclude(article__in=[entry.article.pk for entry in kept]) if changed else []
    return Index([*kept, *map(read_row, fresh)])
