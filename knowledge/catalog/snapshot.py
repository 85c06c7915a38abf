"""What each shop serves, and the per-process cache that keeps it current."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import NamedTuple, Self
from uuid import UUID

from django.utils import timezone

from knowledge.catalog.notices import is_about
from knowledge.models import (
    Article,
    Category,
    Fact,
    Notice,
    OnMatch,
    Override,
    OverrideMode,
    SearchRow,
    Versioned,
)
from knowledge.models.overrides import IN_FORCE
from knowledge.risk import ApprovalRules
from knowledge.search import ArticleIndex, IndexCache, Question, analyse, read_row
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.scope import all_shops
from knowledge.text import placeholders

# Why a published article is not served.
EXPIRED, MISSING_FACT, ELSEWHERE = "expired", "missing_fact", "elsewhere"


class ShopVersion(NamedTuple):
    """A shop's override."""

    use: str
    content: str
    version: int


@dataclass(frozen=True)
class Catalog:
    stamp: UUID | None
    index: ArticleIndex
    categories: dict[int, Category]
    facts: dict[int | None, dict[str, str]]  # By shop; None is head office.
    fact_versions: dict[tuple[int | None, str], int]
    overrides: dict[int, dict[int, ShopVersion]]  # By shop and article.
    rules: ApprovalRules
    notices: list[Notice]

    @property
    def nbytes(self) -> int:
        rows = len(self.fact_versions) + sum(map(len, self.overrides.values()))
        return self.index.nbytes + 400 * rows

    def facts_of(self, shop: Shop) -> dict[str, str]:
        """The shop's own values, and head office's where it has none."""
        return {
            name: value
            for owner in (None, shop.pk)
            for name, value in self.facts.get(owner, {}).items()
            if value
        }

    def origin_of(self, name: str, shop: Shop) -> tuple[int | None, int]:
        """Whose value of a fact the shop uses, and its version."""
        owner = shop.pk if self.facts.get(shop.pk, {}).get(name) else None
        return owner, self.fact_versions.get((owner, name), 0)

    @cached_property
    def _locked(self) -> set[int]:
        overridden = {pk for of_shop in self.overrides.values() for pk in of_shop}
        articles = (entry.article for entry in self.index.entries if entry.article.pk in overridden)
        return {article.pk for article in articles if self.rules.is_locked(article)}

    def override_of(self, article: Article, shop: Shop) -> ShopVersion | None:
        own = self.overrides.get(shop.pk, {}).get(article.pk)
        return own if own and article.pk not in self._locked else None

    def content_of(self, article: Article, shop: Shop) -> str:
        own = self.override_of(article, shop)
        return own.content if own and own.use == OverrideMode.OWN else article.content

    def text_of(self, article: Article, shop: Shop) -> str:
        return placeholders.fill(self.content_of(article, shop), self.facts_of(shop))

    def is_high_risk(self, article: Article, shop: Shop | None = None) -> bool:
        """Apply the approval rules to an article: as one shop serves it, or as any does."""
        if shop is None:
            return bool(self.rules.of_article(article))
        served = copy(article)
        served.content = self.content_of(article, shop)
        return bool(self.rules.of_article(served, [self.facts_of(shop)]))

    def is_safety_advice(self, article: Article) -> bool:
        """Say whether the merchant has filed the article under safety, as opposed to money."""
        return article.category_id in self.rules.risky_categories

    def notices_for(
        self, shop: Shop, articles: Sequence[Article], question: Question | None = None
    ) -> list[Notice]:
        """Those on these articles, and those about what the question asks."""
        now = timezone.now()
        live = [n for n in self.notices if n.ends_at > now and n.shop_id in (None, shop.pk)]
        if not live:
            return []
        ordinary = not any(self.is_high_risk(a, shop) or a.on_match != OnMatch.ANSWER for a in articles)
        return [
            notice
            for notice in live
            if (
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
        overridden = [
            self.index.position[pk] for pk in self.overrides.get(shop.pk, ()) if pk in self.index.position
        ]
        for i in (*self.index.conditional, *overridden):
            article, quoted = self.index.entries[i].article, self.index.entries[i].analysis.facts
            if own := self.override_of(article, shop) if overridden else None:
                quoted = placeholders.names_in(own.content)
            if (
                not article.is_for(shop)
                or (own and own.use == OverrideMode.HIDDEN)
                or (article.valid_from and article.valid_from > now)
            ):
                causes[i] = ELSEWHERE
            elif article.valid_until and article.valid_until <= now:
                causes[i] = EXPIRED
            elif not all(name in facts for name in quoted):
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
        facts, overrides = dict(self.facts), dict(self.overrides)
        for row in rows:
            if isinstance(row, Fact):
                facts[row.shop_id] = facts.get(row.shop_id, {}) | {row.name: row.value}
            elif isinstance(row, Override):
                of_shop = overrides.get(row.shop_id, {}) | {
                    row.article_id: ShopVersion(row.use, row.content, row.version)
                }
                overrides[row.shop_id] = {
                    pk: own for pk, own in of_shop.items() if own.use != OverrideMode.INHERITED
                }
        notices = {notice.pk: notice for notice in [*self.notices, *rows] if isinstance(notice, Notice)}
        index = ArticleIndex(entries) if articles else self.index
        return replace(
            self, stamp=None, index=index, facts=facts, overrides=overrides, notices=list(notices.values())
        )


_cache: IndexCache[Catalog] = IndexCache()


def get_catalog(merchant: Merchant) -> Catalog:
    """Return the catalog as of `merchant.stamp`, which each request reads. Call it inside the merchant's scope."""
    return _cache.get(merchant.pk, merchant.stamp, partial(_read, merchant))


@all_shops()
def _read(merchant: Merchant, cached: Catalog | None) -> Catalog:
    facts: dict[int | None, dict[str, str]] = {}
    versions: dict[tuple[int | None, str], int] = {}
    for shop, name, value, version in Fact.objects.values_list("shop", "name", "value", "version"):
        facts.setdefault(shop, {})[name], versions[shop, name] = value, version
    overrides: dict[int, dict[int, ShopVersion]] = {}
    in_force = Override.objects.filter(IN_FORCE).values_list("shop", "article", *ShopVersion._fields)
    for shop, article, *own in in_force:
        overrides.setdefault(shop, {})[article] = ShopVersion(*own)
    return Catalog(
        stamp=merchant.stamp,
        index=_refreshed(cached.index if cached else None),
        categories={category.pk: category for category in Category.tree()},
        facts=facts,
        fact_versions=versions,
        overrides=overrides,
        rules=ApprovalRules(merchant),
        notices=list(Notice.objects.filter(ends_at__gt=timezone.now()).order_by("pk")),
    )


def _refreshed(old: ArticleIndex | None) -> ArticleIndex:
    rows = SearchRow.objects.select_related("article")
    if old is None:
        return ArticleIndex(map(read_row, rows))
    current = set(SearchRow.objects.values_list("revision", flat=True))
    kept = [entry for entry in old.entries if entry.revision in current]
    changed = current - {entry.revision for entry in kept}
    if not changed and len(kept) == len(old.entries):
        return old
    # By article rather than by revision: a row may be replaced again between the two reads.
    fresh = rows.exclude(article__in=[entry.article.pk for entry in kept]) if changed else []
    return ArticleIndex([*kept, *map(read_row, fresh)])
