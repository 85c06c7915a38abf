"""Finds what a row would do to an existing article that its author may not mean."""

from collections.abc import Container

from knowledge.files.rows import Row
from knowledge.models import Article, Change, ChangeSource, Overwrite, State, Status

ERASABLE = (
    "title",
    "synonyms",
    "category",
    "tags",
    "boundary",
    "valid_from",
    "valid_until",
    "shops",
    "locked",
    "topics",
)


def taken_down_by_undo() -> set[tuple[int | None, int]]:
    """Return the ids and versions of the articles that an import added and its undoing took down again."""
    undone = Change.objects.filter(kind="article", state=State.APPLIED, change_set__door=ChangeSource.UNDO)
    added = undone.filter(after__status=Status.ARCHIVED, base_version=1)
    return {(target_id, 2) for target_id in added.values_list("target_id", flat=True)}


def in_row(row: Row, article: Article, undone: Container[tuple[int | None, int]]) -> dict[str, Overwrite]:
    """Return, by field, how the row would overwrite the article."""
    found = {
        name: Overwrite.BLANKS
        for name in ERASABLE
        if name in row.fields
        and _is_blank(name, row.fields[name])
        and not _is_blank(name, getattr(article, name))
    }
    if row.sheet_category and article.category and article.category.name != row.sheet_category.strip():
        found["category"] = Overwrite.SHEET_NAMES
    stated = row.fields.get("status")
    if article.status == Status.ARCHIVED:
        comes_back = stated in (None, Status.PUBLISHED) and (article.pk, article.version) not in undone
    else:
        comes_back = article.status == Status.DRAFT and stated is None
    if comes_back:
        found["status"] = Overwrite.STATUS
    return found


def _is_blank(name: str, value: object) -> bool:
    if name == "topics":  # An empty list says that there are none.
        return value is None
    return value in (None, []) or (isinstance(value, str) and not value.strip())
