"""What differs between two versions, field by field and character by character."""

from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import Any

from django.utils import timezone
from django.utils.text import capfirst

from knowledge.models import Article, Change, Versioned


@dataclass(frozen=True)
class FieldDiff:
    label: str
    # Runs of text, each marked "same", "old" or "new".
    runs: list[tuple[str, str]]


def runs(old: str, new: str) -> list[tuple[str, str]]:
    # The exact matcher is quadratic, so long texts get the heuristic one.
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) + len(new) > 2000)
    found = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation == "equal":
            found.append(("same", old[old_start:old_end]))
        else:
            found += [("old", old[old_start:old_end]), ("new", new[new_start:new_end])]
    return [run for run in found if run[1]]


def diff_versions(before: Versioned | None, after: Versioned) -> list[FieldDiff]:
    diffs = []
    fields = {field.attname: field for field in after._meta.concrete_fields}
    for name in after.EDITABLE:
        old, new = _shown(before, fields[name]) if before else "", _shown(after, fields[name])
        if old != new and (before or name not in ("key", "head_content", "article_id")):
            whole = fields[name].choices or fields[name].is_relation
            parts = [run for run in (("old", old), ("new", new)) if run[1]] if whole else runs(old, new)
            diffs.append(FieldDiff(capfirst(str(fields[name].verbose_name)), parts))
    return diffs


def diff_change(change: Change) -> list[FieldDiff]:
    return diff_versions(
        change.model.unsaved(change.target_id, change.before) if change.before else None, change.proposed()
    )


def _shown(row: Versioned, field: Any) -> str:
    value = getattr(row, field.attname)
    if field.is_relation:
        value = value and field.related_model.objects.filter(pk=value).first()
    elif field.name == "articles":
        value = "\n".join(Article.objects.filter(pk__in=value).order_by("pk").values_list("title", flat=True))
    elif field.choices:
        value = dict(field.choices).get(value)
    elif isinstance(value, datetime):
        value = f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
    elif isinstance(value, list):
        value = "\n".join(map(str, value))
    return str(value or "")
