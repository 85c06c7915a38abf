"""Which facts the articles quote, and which of those are missing."""

from collections import defaultdict

from knowledge.models import Article, Fact, Status
from knowledge.text import placeholders


def quoted_facts(*statuses: Status) -> dict[str, list[str]]:
    """Each name, with the titles of the answers that quote it."""
    quoted = defaultdict(list)
    for title, content in Article.objects.filter(status__in=statuses, content__regex="[{｛]{2}").values_list(
        "title", "content"
    ):
        for name in placeholders.names_in(content):
            quoted[name].append(title)
    return quoted


def missing_facts() -> dict[str, list[str]]:
    known = set(Fact.objects.filter(shop=None).exclude(value="").values_list("name", flat=True))
    return {name: titles for name, titles in quoted_facts(Status.PUBLISHED).items() if name not in known}
