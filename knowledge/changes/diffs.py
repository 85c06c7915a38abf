"""Finds what differs between two versions, field by field and character by character."""

from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher, ndiff
from typing import Any

from django.utils import timezone
from django.utils.text import capfirst

from knowledge.models import Article, Change, Versioned
from knowledge.text.prices import write_size

MAX_EXACT_CHARACTERS = 2000
HIDDEN_ON_NEW_ROWS = ("key", "head_content", "article_id")


@dataclass(frozen=True)
class FieldDiff:
    label: str
    # Runs of text, each marked "same", "old" or "new".
    runs: list[tuple[str, str]]

    @property
    def old(self) -> str:
        return "".join(text for mark, text in self.runs if mark != "new")

    @property
    def new(self) -> str:
        return "".join(text for mark, text in self.runs if mark != "old")


def runs(old: str, new: str) -> list[tuple[str, str]]:
    """Split two texts into runs, each marked "same", "old" or "new"."""
    # The exact matcher is quadratic, so long texts get the heuristic one.
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) + len(new) > MAX_EXACT_CHARACTERS)
    found = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation == "equal":
            found.append(("same", old[old_start:old_end]))
        else:
            found += [("old", old[old_start:old_end]), ("new", new[new_start:new_end])]
    return _without_empty(found)


def _runs_of_lines(old: str, new: str) -> list[tuple[str, str]]:
    """Mark whole lines, so that 花生 against 花甲 does not look like a small change."""
    marks = {" ": "same", "-": "old", "+": "new"}
    compared = ndiff(old.splitlines(), new.splitlines())
    return [(marks[line[0]], f"{line[2:]}\n") for line in compared if line[0] in marks]


def _without_empty(marked: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(mark, text) for mark, text in marked if text]


def diff_versions(before: Versioned | None, after: Versioned) -> list[FieldDiff]:
    """Return a diff for each editable field that differs. `before` is None for a new row."""
    diffs = []
    fields = {field.attname: field for field in after._meta.concrete_fields}
    for name in after.EDITABLE:
        field = fields[name]
        old = _display_value(before, field) if before else ""
        new = _display_value(after, field)
        if old == new or (not before and name in HIDDEN_ON_NEW_ROWS):
            continue
        if name == "allergens":
            parts = _runs_of_lines(old, new)
        elif field.choices or field.is_relation or name == "sizes":
            parts = _without_empty([("old", old), ("new", new)])
        else:
            parts = runs(old, new)
        diffs.append(FieldDiff(capfirst(str(field.verbose_name)), parts))
    return diffs


def diff_change(change: Change) -> list[FieldDiff]:
    before = change.model.unsaved(change.target_id, change.before) if change.before else None
    return diff_versions(before, change.proposed())


def _display_value(row: Versioned, field: Any) -> str:
    value = getattr(row, field.attname)
    if field.is_relation:
        value = value and field.related_model.objects.filter(pk=value).first()
    elif field.name == "articles":
        value = "\n".join(Article.objects.filter(pk__in=value).order_by("pk").values_list("title", flat=True))
    elif field.name == "sizes":
        value = " / ".join(map(write_size, value))
    elif field.choices:
        value = dict(field.choices).get(value)
    elif isinstance(value, datetime):
        value = f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
    elif isinstance(value, list):
        value = "\n".join(map(str, value))
    return str(value or "")
