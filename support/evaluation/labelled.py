"""Reads a labelled set, and stands up a shop for it that leaves nothing behind."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string
from rest_framework import serializers

from knowledge.actions.merchants import open_merchant
from knowledge.ai.endpoint import Unavailable
from knowledge.exchange import json_files
from knowledge.exchange.importing import import_rows
from knowledge.exchange.rows import Row
from knowledge.search import Questions, knowledge_of
from knowledge.tenants.actors import Actor
from knowledge.tenants.fields import Text, Truth, one_line
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.refusals import Refusal
from knowledge.tenants.scope import inside
from knowledge.tenants.shops import first_shop
from knowledge.text.decoding import decode
from support.composing import searched_texts


@dataclass(frozen=True)
class Query:
    text: str
    expect: list[str]
    handoff: bool | None = None
    kind: str = ""


@dataclass(frozen=True)
class LabelledSet:
    articles: list[Row]
    queries: list[Query]


class QueryLine(serializers.Serializer):
    query = Text(source="text")
    expect = serializers.ListField(child=Text())
    handoff = Truth(default=None, allow_null=True)
    kind = Text(default="")


class ReviewLine(serializers.Serializer):
    text = Text()
    food_safety = Truth(source="handoff")


def read_set(folder: Path) -> LabelledSet:
    if (reviews := folder / "reviews.jsonl").exists():
        return LabelledSet([], _queries(reviews, ReviewLine))
    labelled = LabelledSet(_rows(folder / "articles.jsonl"), _queries(folder / "queries.jsonl", QueryLine))
    keys = {str(row.fields.get("key")) for row in labelled.articles}
    if unknown := [key for query in labelled.queries for key in query.expect if key not in keys]:
        raise Refusal(f"queries.jsonl expects {unknown[0]!r}, which is not a key in articles.jsonl.")
    return labelled


def _rows(path: Path) -> list[Row]:
    return json_files.read(decode(path.read_bytes()) or "")


def _queries(path: Path, shape: type[serializers.Serializer]) -> list[Query]:
    queries = []
    for row in _rows(path):
        line = shape(data=row.fields)
        if row.error or not line.is_valid():
            raise Refusal(f"{path.name}, {row.place}: {row.error or one_line(line.errors)}")
        queries.append(Query(**{"expect": [], **line.validated_data}))
    if not queries:
        raise Refusal(f"{path} holds no queries.")
    return queries


@contextmanager
def scratch_shop(labelled: LabelledSet) -> Iterator[tuple[Shop, Questions]]:
    with_vectors = _embedded(labelled)
    with _never_committed(labelled) as shop:
        yield shop, with_vectors(shop.merchant) if with_vectors else Questions()


@contextmanager
def _never_committed(labelled: LabelledSet) -> Iterator[Shop]:
    """So that even a kill leaves no data."""
    with transaction.atomic():
        merchant = open_merchant(f"scratch-{secrets.token_hex(6)}").merchant
        with inside(merchant):
            if labelled.articles:
                import_rows(labelled.articles, by=Actor.operator(merchant), source="", approved=True)
            yield first_shop(merchant)
        transaction.set_rollback(True)


def _embedded(labelled: LabelledSet) -> Callable[[Merchant], Questions] | None:
    if not (settings.EMBEDDING_MODEL and labelled.articles):
        return None
    # A first pass learns the phrasings as they will be stored, so that no model is called in a transaction.
    with _never_committed(labelled) as shop:
        phrasings = list(dict.fromkeys(knowledge_of(shop.merchant).index.texts))
    asked = list(dict.fromkeys(text for query in labelled.queries for text in searched_texts(query.text)))
    try:
        return import_string("knowledge.vectors.offline.prepare")(phrasings, asked)
    except Unavailable as cause:
        raise Refusal(f"The embedding model failed: {cause}.") from cause
