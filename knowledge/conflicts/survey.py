"""Looks through a merchant's live articles, facts, dishes and documents for statements that disagree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from threading import Lock

from cachetools import LRUCache, cached
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.catalog import get_catalog
from knowledge.conflicts.judge import conflicts_between
from knowledge.conflicts.sieve import Sieve
from knowledge.conflicts.statements import Statement, statements_in
from knowledge.models import Collection, Dish, Fact, Layout, Passage
from knowledge.tenants.models import Merchant, Shop, digest
from knowledge.text import markup

MAX_PASSAGES = 300  # Of the newest documents. A large vault would take too long.
MAX_STATEMENTS = 6000
MAX_WITH_A_KEY = 40  # A word in more statements than this tells none of them apart.
MAX_COMPARISONS = 30_000


@dataclass(frozen=True)
class Source:
    kind: object  # Its label.
    title: str
    text: str
    address: str
    group: str  # Sources of one group are not compared: a price list is full of like lines.

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_in(self.title, self.text)


@dataclass(frozen=True)
class Disagreement:
    sources: tuple[Source, Source]
    sentences: tuple[str, str]
    likelihood: float

    @property
    def sides(self) -> list[tuple[Source, str]]:
        return list(zip(self.sources, self.sentences, strict=True))

    @property
    def digest(self) -> str:
        return digest("\n".join(sorted(self.sentences)))


def _sources(merchant: Merchant, shop: Shop | None) -> Iterator[Source]:
    """Yield what one shop's customers and staff are told, or what head office says. Shops may differ freely."""
    catalog = get_catalog(merchant)
    owners = (None, shop.pk if shop else None)
    for entry in catalog.index.entries:
        article = entry.article
        if article.shop_id in owners and not (article.is_expired or article.is_upcoming):
            text = catalog.content_of(article, shop) if shop else article.content
            address = reverse("admin:article", args=[article.pk])
            yield Source(_("Answers"), article.title, text, address, address)
    facts = {
        fact.name: fact for fact in Fact.objects.exclude(value="").order_by("-shop") if fact.shop_id in owners
    }
    for fact in facts.values():
        yield Source(
            _("Shop details"), fact.name, f"{fact.name}{fact.value}", reverse("admin:facts"), "facts"
        )
    for dish in Dish.objects.filter(on_menu=True).exclude(shop_prices__shop=shop or 0).order_by("pk"):
        prices = [f"{dish.name}{size['name']}{size['price']}元。" for size in dish.sizes if size["price"]]
        if dish.shop_id in owners:
            yield Source(
                _("Dishes"), dish.name, "".join(prices), reverse("admin:dish", args=[dish.pk]), "menu"
            )
    passages = Passage.objects.select_related("document").defer("terms", "document__text")
    for passage in passages.order_by("-document__updated_at", "document", "number")[:MAX_PASSAGES]:
        document = passage.document
        text = markup.plain(passage.text) if document.layout == Layout.MARKDOWN else passage.text
        if document.shop_id in owners:
            yield Source(
                _("Documents"), passage.breadcrumb[-1], text, passage.address, f"document {document.pk}"
            )


def _pairs(statements: list[tuple[Source, Statement]]) -> Iterator[tuple[int, int]]:
    """Yield the positions of each two statements that have a word in common, rarest words first."""
    by_key = defaultdict(list)
    for position, (_source, statement) in enumerate(statements):
        for key in sorted(statement.keys):
            by_key[key].append(position)
    seen = set()
    for positions in sorted((group for group in by_key.values() if len(group) <= MAX_WITH_A_KEY), key=len):
        for pair in combinations(positions, 2):
            if pair not in seen and statements[pair[0]][0].group != statements[pair[1]][0].group:
                seen.add(pair)
                yield pair


def _state(merchant: Merchant, shop: Shop | None) -> tuple[object, ...]:
    """Return a key that changes whenever the result could."""
    documents = tuple(Collection.objects.order_by("pk").values_list("stamp", flat=True))
    return get_catalog(merchant).stamp, documents, shop and shop.pk, timezone.localdate()


@cached(LRUCache(200), key=_state, lock=Lock())
def disagreements(merchant: Merchant, shop: Shop | None) -> list[Disagreement]:
    """Return the likeliest disagreement between each two sources, the likeliest first."""
    everything = (
        (source, statement)
        for source in _sources(merchant, shop)
        for statement in source.statements
        if statement.measures or statement.is_rule
    )
    statements = list(islice(everything, MAX_STATEMENTS))
    sieve = Sieve(dish.name for dish in get_catalog(merchant).menu.dishes.values())
    found = []
    for first, second in islice(_pairs(statements), MAX_COMPARISONS):
        one_source, one = statements[first]
        other_source, other = statements[second]
        least = sieve.least_likelihood(one, other, one_source.statements, other_source.statements)
        for conflict in conflicts_between([one], [other], least) if least else ():
            sentences = one.sentence, other.sentence
            found.append(Disagreement((one_source, other_source), sentences, conflict.likelihood))
    found.sort(key=lambda disagreement: disagreement.likelihood)
    likeliest = {disagreement.sources: disagreement for disagreement in found}
    return sorted(likeliest.values(), key=lambda disagreement: -disagreement.likelihood)
