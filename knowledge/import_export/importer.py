"""Checks a file's rows against the merchant's articles, then proposes them together."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.articles.actions import edit_from
from knowledge.articles.serializers import ArticleFieldsSerializer, key_for
from knowledge.changes import Edit, Progress, ProposalResult, lock_knowledge, plan, propose
from knowledge.files.rows import Row
from knowledge.models import Article, Change, ChangeSource, Status, Values
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import giving_way
from knowledge.tenants.models import Shop
from knowledge.web.fields import one_line, printable

LABELS = {field.name: field.verbose_name for field in Article._meta.fields}
MAX_ERRORS_NAMED = 5
EXCERPT_LENGTH = 100


@dataclass(frozen=True)
class Checked:
    """A row with its validated fields, and the article that it updates, if any."""

    row: Row
    fields: Values
    article: Article | None


@dataclass(frozen=True)
class Previewed:
    """What importing a row would do, with excerpts of its text."""

    place: str
    fate: str  # error, created, updated, waiting or unchanged
    error: str
    title: str
    content: str
    synonyms: str


def check(rows: list[Row], *, by: Actor) -> list[Checked]:
    """Validate each row and match it to an existing article. Set `error` on the rows that have one."""
    if not rows:
        raise UserError(_("The file holds no articles."))
    by_key = {article.key: article for article in Article.objects.select_related("category")}
    titles = Counter((article.shop_id, article.title) for article in by_key.values())
    by_title = {
        (article.shop_id, article.title): article
        for article in by_key.values()
        if titles[article.shop_id, article.title] == 1
    }
    shop_ids = dict(Shop.objects.values_list("code", "pk"))
    places: dict[str, str] = {}  # Where in the file each key was first seen.
    checked = []
    for row in giving_way(rows):
        key = str(row.fields.get("key") or "").strip()
        title = str(row.fields.get("title") or "").strip()
        owner = shop_ids.get(str(row.fields.get("shop"))) or by.own_shop_id()
        article = by_key.get(key) if key else by_title.get((owner, title))
        serializer = ArticleFieldsSerializer(article, row.fields, context={"merchant": by.merchant})
        if row.error or not serializer.is_valid():
            row.error = row.error or _error_line(serializer)
            checked.append(Checked(row, {}, article))
            continue
        fields = {"status": Status.PUBLISHED, **serializer.validated_data}
        if not key:
            article = (
                article
                or by_title.get((owner, fields["title"]))
                or by_key.get(key_for(fields["title"], owner))
            )
            key = article.key if article else key_for(fields["title"], owner)
            fields["key"] = key
        if key in places:
            row.error = _("This is the same article as %s. Keep one of them.") % places[key]
        places.setdefault(key, row.place)
        checked.append(Checked(row, fields, article))
    return checked


def _error_line(serializer: ArticleFieldsSerializer) -> str:
    labelled = {LABELS.get(name, name): errors for name, errors in serializer.errors.items()}
    return printable(one_line(labelled))


def refuse_errors(rows: list[Row]) -> None:
    """Raise a UserError that names the first few rows with errors, if there are any."""
    if faulty := [row for row in rows if row.error]:
        named = " ".join(f"{row.place}: {row.error}" for row in faulty[:MAX_ERRORS_NAMED])
        message = _("Nothing was imported. Rows with errors: %(count)d. %(named)s")
        raise UserError(message % {"count": len(faulty), "named": named})


def _create_edits(checked: list[Checked], by: Actor) -> list[Edit]:
    """Return an edit for each row, and create the categories that they name."""
    edits = []
    for item in giving_way(checked):
        base_version = item.article.version if item.article else 0
        edits.append(edit_from(item.fields, item.article, base_version, by=by))
    return edits


@transaction.atomic
def preview(rows: list[Row], *, by: Actor, approved: bool = False) -> list[Previewed]:
    """Return what importing each row would do, and change nothing."""
    checked = check(rows, by=by)
    valid = [item for item in checked if not item.row.error]
    changes = iter(plan(_create_edits(valid, by), by=by))
    transaction.set_rollback(True)  # New categories were made on the way.
    previewed = []
    for item in checked:
        fate = "error" if item.row.error else _fate(next(changes), approved)
        fields = item.fields or item.row.fields
        previewed.append(
            Previewed(
                place=item.row.place,
                fate=fate,
                error=item.row.error,
                title=_excerpt(fields.get("title") or item.article),
                content=_excerpt(fields.get("content")),
                synonyms=_excerpt(" / ".join(item.fields.get("synonyms", ()))),
            )
        )
    return previewed


def _fate(change: Change | None, approved: bool) -> str:
    if not change:
        return "unchanged"
    if change.risks and not approved:
        return "waiting"
    return "updated" if change.before else "created"


def _excerpt(value: object) -> str:
    return printable(str(value or "")[:EXCERPT_LENGTH])


@transaction.atomic
def import_rows(
    rows: list[Row],
    *,
    by: Actor,
    source: str,
    approved: bool = False,
    progress: Progress | None = None,
    asked_at: datetime | None = None,
) -> ProposalResult:
    """Propose all the rows together.

    A file with errors changes nothing. An article taken down after `asked_at` stays down.
    """
    lock_knowledge(by.merchant)
    checked = check(rows, by=by)
    refuse_errors(rows)
    for item in checked:
        if asked_at and item.article and not item.article.is_published and item.article.updated_at > asked_at:
            item.fields["status"] = item.article.status
    return propose(
        _create_edits(checked, by),
        by=by,
        door=ChangeSource.IMPORT,
        reason=source,
        approved=approved,
        progress=progress,
    )
