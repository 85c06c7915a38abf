"""Inserts many rows as one JSON parameter.

`bulk_create` quotes every value in Python, which takes a third of a large import's time. COPY would be as quick
as this, but PostgreSQL refuses it under row security.
"""

import json
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def insert_values(model: type[Model], rows: Sequence[dict[str, Any]]) -> list[Any]:
    """Insert rows that all have the same columns, and return their primary keys."""
    if not rows:
        return []
    quoted = connection.ops.quote_name
    table = quoted(model._meta.db_table)
    columns = ", ".join(map(quoted, rows[0]))
    query = (
        f"INSERT INTO {table} ({columns}) SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, %s::jsonb)"
        f" RETURNING {quoted(model._meta.pk.attname)}"
    )
    with connection.cursor() as cursor:
        cursor.execute(query, [json.dumps(rows, ensure_ascii=False, default=_as_text)])
        return [pk for (pk,) in cursor]


def insert(objects: Sequence[Model]) -> None:
    """Save new objects of one model, as `bulk_create` does. No field may convert its value on saving."""
    if not objects:
        return
    model = type(objects[0])
    names = [field.attname for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    keys = insert_values(model, [{name: getattr(one, name) for name in names} for one in objects])
    for one, pk in zip(objects, keys, strict=True):
        one.pk = pk
        one._state.adding = False
        one._state.db = connection.alias


def _as_text(value: object) -> str:
    return f"\\x{value.hex()}" if isinstance(value, bytes) else str(value)
