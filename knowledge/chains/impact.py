"""What unsaved changes would do to each shop."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.catalog import Catalog, get_catalog
from knowledge.models import Article, Fact, OverrideMode, Versioned
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.shops import open_shops
from knowledge.text import placeholders

OWN, HEAD_OFFICE, MISSING = "own", "head_office", "missing"
PREVIEWED = 3


@dataclass(frozen=True)
class Preview:
    article: Article
    use: str  # Empty where the article is not for this shop.
    text: str
    facts: list[tuple[str, str, str]]  # Name, value and origin.


@dataclass(frozen=True)
class ShopImpact:
    shop: Shop
    changes: bool
    has_override: bool
    lacks_fact: bool
    previews: list[Preview]


def preview(article: Article, shop: Shop, knowledge: Catalog) -> Preview:
    if not (article.is_published and article.is_for(shop)):
        return Preview(article, "", "", [])
    override, facts = knowledge.override_of(article, shop), knowledge.facts_of(shop)
    if override and override.use == OverrideMode.HIDDEN:
        return Preview(article, OverrideMode.HIDDEN, "", [])
    own = knowledge.facts.get(shop.pk, {})
    origins = [
        (name, facts.get(name, ""), OWN if own.get(name) else HEAD_OFFICE if name in facts else MISSING)
        for name in placeholders.names_in(knowledge.content_of(article, shop))
    ]
    return Preview(
        article,
        OverrideMode.OWN if override else OverrideMode.INHERITED,
        knowledge.text_of(article, shop),
        origins,
    )


def impact_of(rows: Sequence[Versioned], merchant: Merchant) -> list[ShopImpact]:
    now = get_catalog(merchant)
    then = now.with_unsaved(rows)
    names = {row.name for row in rows if isinstance(row, Fact)}
    live = {entry.article.pk: entry.article for entry in now.index.entries}
    articles = [row for row in rows if isinstance(row, Article)]
    articles += [entry.article for entry in now.index.entries if names & set(entry.analysis.facts)]
    found = []
    for shop in open_shops() if articles else ():
        had_override, changes, previews = False, False, [preview(article, shop, then) for article in articles]
        for after in previews:
            old = live.get(after.article.pk)
            before = preview(old, shop, now) if old else Preview(after.article, "", "", [])
            had_override |= before.use in (
                OverrideMode.OWN,
                OverrideMode.HIDDEN,
            )  # Locking is about to suspend it.
            is_rephrased = old and after.text and _manner(old) != _manner(after.article)
            changes |= bool(_served(before) != _served(after) or (is_rephrased and _served(after)))
        has_override = had_override or any(p.use in (OverrideMode.OWN, OverrideMode.HIDDEN) for p in previews)
        lacks_fact = any(p.text and not _served(p) for p in previews)
        found.append(ShopImpact(shop, changes, has_override, lacks_fact, previews[:PREVIEWED]))
    return found


def _served(shown: Preview) -> str:
    return "" if any(origin == MISSING for _name, _value, origin in shown.facts) else shown.text


def _manner(article: Article) -> tuple[object, ...]:
    return article.title, article.synonyms, article.valid_from, article.valid_until, article.on_match
