"""Reads a labelled set, and stands up a shop for it that leaves nothing behind."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.utils.module_loading import import_string
from rest_framework import serializers

from drafts.advice.comparison import texts_of
from knowledge.catalog import get_catalog
from knowledge.concurrency.transactions import private_transaction, rolled_back
from knowledge.files.charsets import decode
from knowledge.files.rows import Row
from knowledge.import_export import json_files
from knowledge.import_export.importer import import_rows
from knowledge.menu import readers
from knowledge.menu.importer import import_menu
from knowledge.menu.rows import MenuRow
from knowledge.onboarding.merchants import open_merchant
from knowledge.search import Questions
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import first_shop
from knowledge.web.fields import StrictBooleanField, TextField, one_line
from support.bot.utterance import Utterance
from support.models import Act

T = TypeVar("T")


@dataclass(frozen=True)
class Query:
    text: str
    expect: list[str] = field(default_factory=list)
    handoff: bool | None = None
    kind: str = ""
    act: str = ""


@dataclass(frozen=True)
class LabelledDraft:
    title: str
    content: str
    expect: list[str]


@dataclass(frozen=True)
class LabelledSet:
    articles: list[Row]
    queries: list[Query]
    drafts: list[LabelledDraft] = field(default_factory=list)
    menu: list[MenuRow] = field(default_factory=list)


class DraftLineSerializer(serializers.Serializer):
    title = TextField()
    content = TextField()
    expect = serializers.ListField(child=TextField())


class QueryLineSerializer(serializers.Serializer):
    query = TextField(source="text")
    expect = serializers.ListField(child=TextField())
    handoff = StrictBooleanField(default=None, allow_null=True)
    kind = TextField(default="")
    act = serializers.ChoiceField(Act.values, default="")


class ReviewLineSerializer(serializers.Serializer):
    text = TextField()
    food_safety = StrictBooleanField(source="handoff")


def read_set(folder: Path) -> LabelledSet:
    if (reviews := folder / "reviews.jsonl").exists():
        return LabelledSet([], read_lines(reviews, ReviewLineSerializer, Query))
    menu = (
        readers.read_file(path.name, path.read_bytes()).rows if (path := folder / "menu.csv").exists() else []
    )
    if (folder / "conversations.jsonl").exists():
        return LabelledSet(read_articles(folder), [], menu=menu)
    drafts = (
        read_lines(path, DraftLineSerializer, LabelledDraft)
        if (path := folder / "drafts.jsonl").exists()
        else []
    )
    labelled = LabelledSet(
        _rows(folder / "articles.jsonl"),
        read_lines(folder / "queries.jsonl", QueryLineSerializer, Query),
        drafts,
        menu,
    )
    keys = {str(row.fields.get("key")) for row in labelled.articles}
    if unknown := [key for query in labelled.queries for key in query.expect if key not in keys]:
        raise UserError(f"queries.jsonl expects {unknown[0]!r}, which is not a key in articles.jsonl.")
    return labelled


def read_articles(folder: Path) -> list[Row]:
    path = folder / "articles.jsonl"
    return _rows(path) if path.exists() else []


def _rows(path: Path) -> list[Row]:
    return json_files.read(decode(path.read_bytes()) or "")


def read_lines(path: Path, shape: type[serializers.Serializer], kind: Callable[..., T]) -> list[T]:
    queries = []
    for row in _rows(path):
        line = shape(data=row.fields)
        if row.error or not line.is_valid():
            raise UserError(f"{path.name}, {row.place}: {row.error or one_line(line.errors)}")
        queries.append(kind(**line.validated_data))
    if not queries:
        raise UserError(f"{path} is empty.")
    return queries


@contextmanager
def scratch_shop(labelled: LabelledSet) -> Iterator[tuple[Shop, Questions]]:
    with_vectors = _embedded(labelled)
    with never_committed(labelled) as shop:
        yield shop, with_vectors(shop.merchant) if with_vectors else Questions()


@contextmanager
def never_committed(labelled: LabelledSet) -> Iterator[Shop]:
    """So that even a kill leaves no data."""
    with rolled_back():
        merchant = open_merchant(f"scratch-{secrets.token_hex(6)}").merchant
        with merchant_scope(merchant), private_transaction():
            if labelled.articles:
                import_rows(labelled.articles, by=Actor.operator(merchant), source="", approved=True)
            if labelled.menu:
                import_menu(labelled.menu, by=Actor.operator(merchant), source="", approved=True)
            yield first_shop(merchant)


def _embedded(labelled: LabelledSet) -> Callable[[Merchant], Questions] | None:
    if not (settings.EMBEDDING_MODEL and labelled.articles):
        return None
    # A first pass learns the phrasings as they will be stored, so that no model is called in a transaction.
    with never_committed(labelled) as shop:
        index = get_catalog(shop.merchant).index
    phrasings = list(dict.fromkeys(index.texts))
    texts = [Utterance(query.text).searched_texts for query in labelled.queries] + [
        texts_of(d.title, d.content) for d in labelled.drafts
    ]
    asked = [text for group in texts for text in group]
    return import_string("knowledge.vectors.offline.prepare")(phrasings, asked, with_topics=index.is_takeaway)
