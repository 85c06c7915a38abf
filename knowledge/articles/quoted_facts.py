"""Which facts the articles quote, and which of those are missing."""

from collections import defaultdict

from knowledge.models import Article, Fact, Status
from knowledge.tenants.shops import open_shops
from knowledge.text import placeholders

QUOTES = "[{｛]{2}"


def quoted_facts(*statuses: Status) -> dict[str, list[str]]:
    """Each name, with the titles of the answers that quote it."""
    quoted = defaultdict(list)
    for title, content in Article.objects.filter(status__in=statuses, content__regex=QUOTES).values_list(
        "title", "content"
    ):
        for name in placeholders.names_in(content):
            quoted[name].append(title)
    return quoted


def missing_facts() -> dict[str, list[str]]:
    """Those that head office has not filled in, and some shop in view needs and lacks."""
    known = set(Fact.objects.exclude(value="").values_list("shop", "name"))
    wanted = {name for name in quoted_facts(Status.PUBLISHED) if (None, name) not in known}
    missing, shops = defaultdict(list), list(open_shops()) if wanted else []
    for article in Article.objects.filter(status=Status.PUBLISHED, content__regex=QUOTES) if wanted else ():
        for name in wanted.intersection(placeholders.names_in(article.content)):
            if any(article.is_for(shop) and (shop.pk, name) not in known for shop in shops):
                missing[name].append(article.title)
    return dict(missing)
