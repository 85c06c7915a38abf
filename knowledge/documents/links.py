"""Where links lead: to a document of the same collection, as in Obsidian, or else to an article."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.urls import reverse

from knowledge.documents.parser import link_name
from knowledge.models import Article, Collection, Document, Link
from knowledge.models.documents import passage_address
from knowledge.text.normalise import alphanumeric, normalise


def resolve(collection: Collection) -> None:
    """A path wins over a file name, that over an alias or a title, and the nearest folder over the others."""
    documents = collection.documents.values_list("pk", "path", "title", "aliases")
    by_path, folders = {}, {}
    others: dict[str, int] = {}
    by_name: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for pk, written, title, aliases in documents.order_by("path"):
        path = link_name(written)
        by_path[path], folders[pk] = pk, posixpath.dirname(path)
        by_name[posixpath.basename(path)].append((path, pk))
        for name in (*aliases, title, posixpath.splitext(posixpath.basename(path))[0]):
            others.setdefault(link_name(name), pk)

    def target_of(name: str, folder: str) -> int | None:
        beside = by_path.get(posixpath.normpath(posixpath.join(folder, name))) or by_path.get(
            name.lstrip("/")
        )
        named = [pk for path, pk in by_name.get(posixpath.basename(name), ()) if path.endswith(f"/{name}")]
        return beside or next(iter(named), None) or others.get(name)

    links = Link.objects.filter(source__collection=collection).values_list("pk", "source", "name", "target")
    moved = [
        Link(pk=pk, target_id=target)
        for pk, source, name, old in links
        if (target := target_of(name, folders.get(source, ""))) != old
    ]
    Link.objects.bulk_update(moved, ["target"], batch_size=500)


def articles_by_name(articles: Iterable[Article]) -> dict[str, Article]:
    return {link_name(name): article for article in articles for name in (article.key, article.title)}


@dataclass(frozen=True)
class Destination:
    label: str
    address: str  # Empty when nothing has that name.
    is_article: bool = False


def outgoing(links: QuerySet[Link]) -> list[Destination]:
    articles = articles_by_name(Article.objects.only("key", "title")) if links.filter(target=None) else {}
    found = []
    for link in links.order_by("pk"):
        if link.target_id:
            found.append(Destination(link.label, _address(link.target_id, link.anchor)))
        elif article := articles.get(link.name):
            found.append(
                Destination(link.label, reverse("admin:article", args=[article.pk]), is_article=True)
            )
        else:
            found.append(Destination(link.label, ""))
    return list(dict.fromkeys(found))


def anchored(document_id: int, anchor: str) -> int | None:
    """The number of the passage that a heading or a block id names."""
    passages = Document(pk=document_id).passages.order_by("number")
    for number, breadcrumb, block_ids in (
        passages.values_list("number", "breadcrumb", "block_ids") if anchor else ()
    ):
        if anchor.removeprefix("^") in block_ids or alphanumeric(normalise(anchor)) in (
            alphanumeric(normalise(c)) for c in breadcrumb
        ):
            return number
    return None


def _address(document_id: int, anchor: str) -> str:
    number = anchored(document_id, anchor)
    return passage_address(document_id, number) if number else reverse("admin:document", args=[document_id])


def backlinks(row: Document | Article) -> list[Destination]:
    leads_here = (
        Q(target=row) if isinstance(row, Document) else Q(target=None, name__in=articles_by_name([row]))
    )
    links = Link.objects.filter(leads_here).order_by("source", "pk").distinct("source")
    return [
        Destination(title, passage_address(source, number))
        for title, source, number in links.values_list("source__title", "source", "passage_number")[:100]
    ]
