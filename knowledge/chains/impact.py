"""Works out what unsaved changes would do to each shop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.catalog import Catalog, get_catalog
from knowledge.models import Article, Fact, OverrideMode, Versioned
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.shops import open_shops
from knowledge.text import placeholders

# Where the value of a quoted fact comes from.
OWN = "own"
HEAD_OFFICE = "head_office"
MISSING = "missing"

MAX_PREVIEWS = 3
OVERRIDING_MODES = (OverrideMode.OWN, OverrideMode.HIDDEN)


class QuotedFact(NamedTuple):
    name: str
    value: str
    origin: str


@dataclass(frozen=True)
class Preview:
    article: Article
    use: str  # Empty where the article is not for this shop.
    text: str
    facts: list[QuotedFact]


@dataclass(frozen=True)
class ShopImpact:
    shop: Shop
    changes: bool
    has_override: bool
    lacks_fact: bool
    previews: list[Preview]


def preview(article: Article, shop: Shop, catalog: Catalog) -> Preview:
    """Return the article as this shop's customers would read it, with the origin of each fact in it."""
    if not (article.is_published and article.is_for(shop)):
        return Preview(article, "", "", [])
    override = catalog.override_of(article, shop)
    facts = catalog.facts_of(shop)
    if override and override.use == OverrideMode.HIDDEN:
        return Preview(article, OverrideMode.HIDDEN, "", [])
    own_facts = catalog.facts.get(shop.pk, {})
    quoted = []
    for name in placeholders.names_in(catalog.content_of(article, shop)):
        if own_facts.get(name):
            origin = OWN
        elif name in facts:
            origin = HEAD_OFFICE
        else:
            origin = MISSING
        quoted.append(QuotedFact(name, facts.get(name, ""), origin))
    use = OverrideMode.OWN if override else OverrideMode.INHERITED
    return Preview(article, use, catalog.text_of(article, shop), quoted)


def impact_of(rows: Sequence[Versioned], merchant: Merchant) -> list[ShopImpact]:
    """Return what saving these rows would do to each open shop. It is empty if they touch no article."""
    current = get_catalog(merchant)
    proposed = current.with_unsaved(rows)
    fact_names = {row.name for row in rows if isinstance(row, Fact)}
    live = {entry.article.pk: entry.article for entry in current.index.entries}
    articles = [row for row in rows if isinstance(row, Article)]
    articles += [entry.article for entry in current.index.entries if fact_names & set(entry.analysis.facts)]
    if not articles:
        return []
    return [_impact_on(shop, articles, live, current, proposed) for shop in open_shops()]


def _impact_on(
    shop: Shop, articles: list[Article], live: dict[int, Article], current: Catalog, proposed: Catalog
) -> ShopImpact:
    previews = [preview(article, shop, proposed) for article in articles]
    changes = False
    has_override = False
    for after in previews:
        old = live.get(after.article.pk)
        before = preview(old, shop, current) if old else Preview(after.article, "", "", [])
        # An override that is there only before counts too: locking is about to suspend it.
        if before.use in OVERRIDING_MODES or after.use in OVERRIDING_MODES:
            has_override = True
        matches_differently = old and after.text and _matching_fields(old) != _matching_fields(after.article)
        if _served_text(before) != _served_text(after) or (matches_differently and _served_text(after)):
            changes = True
    lacks_fact = any(after.text and not _served_text(after) for after in previews)
    return ShopImpact(shop, changes, has_override, lacks_fact, previews[:MAX_PREVIEWS])


def _served_text(shown: Preview) -> str:
    """Return the text that customers get, which is empty while a fact in it is missing."""
    return "" if any(fact.origin == MISSING for fact in shown.facts) else shown.text


def _matching_fields(article: Article) -> tuple[object, ...]:
    """Return the fields that decide when an article matches, and what happens then."""
    return article.title, article.synonyms, article.valid_from, article.valid_until, article.on_match
