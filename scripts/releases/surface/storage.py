"""The names that a database holds: models, tables, columns, enum values and migrations."""

import hashlib
import inspect
from collections.abc import Iterable
from pathlib import Path

from django.db.migrations import Migration
from django.db.models import Model

from scripts.releases.surface.part import Part
from scripts.releases.surface.sources import is_ours


def models(classes: Iterable[type[Model]]) -> Part:
    part = Part()
    for model in classes:
        label = model._meta.label
        part.offer(f"{label} in table {model._meta.db_table}")
        for field in model._meta.fields:
            part.offer(f"{label}.{field.name} in column {field.column}")
        for relation in model._meta.many_to_many:
            part.offer(f"{label}.{relation.name} in table {relation.m2m_db_table()}")
    return part


def stored_values(classes: Iterable[type[Model]]) -> Part:
    part = Part()
    for model in classes:
        for field in model._meta.fields:
            # An array's choices are on the field of its items.
            for value, _label in getattr(field, "base_field", field).flatchoices:
                part.offer(f"{model._meta.label}.{field.name} may be {value}")
    return part


def migrations(loaded: Iterable[Migration]) -> Part:
    """Loading them has also shown that whatever they import is still there."""
    part = Part()
    for migration in loaded:
        if is_ours(type(migration)):
            source = Path(inspect.getfile(type(migration))).read_text(encoding="utf-8")
            checksum = hashlib.sha256(source.encode()).hexdigest()
            part.offer(f"{migration.app_label}.{migration.name} has the checksum {checksum}")
    return part
