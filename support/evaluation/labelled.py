"""Reads a labelled set, and stands up a shop for it that leaves nothing behind."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from rest_framework import serializers

from knowledge.actions.merchants import open_merchant
from knowledge.exchange import json_files
from knowledge.exchange.importing import import_rows
from knowledge.exchange.rows import Row
from knowledge.tenants.actors import Actor
from knowledge.tenants.fields import Text, Truth, one_line
from knowledge.tenants.models import Shop
from knowledge.tenants.refusals import Refusal
from knowledge.tenants.scope import inside
from knowledge.tenants.shops import first_shop
from knowledge.text.decoding import decode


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
def scratch_shop(articles: list[Row]) -> Iterator[Shop]:
    """It lives in a transaction that is never committed, so even a kill leaves no data."""
    with transaction.atomic():
        merchant = open_merchant(f"scratch-{secrets.token_hex(6)}").merchant
        with inside(merchant):
            if articles:
                import_rows(articles, by=Actor.operator(merchant), source="", approved=True)
            yield first_shop(merchant)
        transaction.set_rollback(True)
