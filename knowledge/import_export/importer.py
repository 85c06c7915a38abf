"""Checks a file's rows against the knowledge, then proposes them together."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.articles.actions import edit_from
from knowledge.articles.serializers import ArticleFieldsSerializer, key_for
from knowledge.changes import Edit, Progress, ProposalResult, lock_knowledge, plan, propose
from knowledge.files.rows import Row
from knowledge.models import Article, ChangeSource, Status, Values
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import giving_way
from knowledge.tenants.models import Shop
from knowledge.web.fields import one_line, printable

LABELS = {field.name: field.verbose_name for field in Article._meta.fields}


@dataclass(frozen=True)
class Checked:
    row: Row
    fields: Values
    article: Article | None


@dataclass(frozen=True)
class Previewed:
    place: str
    fate: str  # error, created, updated, waiting or unchanged
    error: str
    title: str
    content: str
    synonyms: str


def check(rows: list[Row], *, by: Actor) -> list[Checked]:
    """Sets `error` on the rows that have one."""
    if not rows:
        raise UserError(_("The file holds no articles."))
    by_key = {article.key: article for article in Article.objects.select_related("category")}
    titles = Counter((article.shop_id, article.title) for article in by_key.values())
    by_title = {(a.shop_id, a.title): a for a in by_key.values() if titles[a.shop_id, a.title] == 1}
    shop_ids = dict(Shop.objects.values_list("code", "pk"))
    places: dict[str, str] = {}
    checked = []
    for row in giving_way(rows):
        key, title = (str(row.fields.get(name) or "").strip() for name in ("key", "title"))
        owner = shop_ids.get(str(row.fields.get("shop"))) or by.own_shop_id()
        article = by_key.get(key) if key else by_title.get((owner, title))
        serializer = ArticleFieldsSerializer(article, row.fields, context={"merchant": by.merchant})
        if row.error or not serializer.is_valid():
            row.error = row.error or printable(
                one_line({LABELS.get(n, n): e for n, e in serializer.errors.items()})
            )
            checked.append(Checked(row, {}, article))
            continue
        fields = {"status": Status.PUBLISHED, **serializer.validated_data}
        if not key:
            article = (
                article
                or by_title.get((owner, fields["title"]))
                or by_key.get(key_for(fields["title"], owner))
            )
            key = fields["key"] = article.key if article else key_for(fields["title"], owner)
        if key in places:
            row.error = _("This is the same article as %s. Keep one of them.") % places[key]
        places.setdefault(key, row.place)
        checked.append(Checked(row, fields, article))
    return checked


def refuse_errors(rows: list[Row]) -> None:
    if faulty := [row for row in rows if row.error]:
        named = " ".join(f"{row.place}: {row.error}" for row in faulty[:5])
        message = _("Nothing was imported. Rows with errors: %(count)d. %(named)s")
        raise UserError(message % {"count": len(faulty), "named": named})


def _edits(checked: list[Checked], by: Actor) -> list[Edit]:
    return [
        edit_from(c.fields, c.article, c.article.version if c.article else 0, by=by)
        for c in giving_way(checked)
    ]


@transaction.atomic
def preview(rows: list[Row], *, by: Actor, approved: bool = False) -> list[Previewed]:
    checked = check(rows, by=by)
    changes = iter(plan(_edits([c for c in checked if not c.row.error], by), by=by))
    transaction.set_rollback(True)  # New categories were made on the way.
    previewed = []
    for item in checked:
        fate, fields = "error", item.fields or item.row.fields
        if not item.row.error:
            change = next(changes)
            fate = "unchanged" if not change else "updated" if change.before else "created"
            fate = "waiting" if change and change.risks and not approved else fate
        texts = (
            fields.get("title") or item.article,
            fields.get("content"),
            " / ".join(item.fields.get("synonyms", ())),
        )
        previewed.append(Previewed(item.row.place, fate, item.row.error, *map(_excerpt, texts)))
    return previewed


def _excerpt(value: object) -> str:
    return printable(str(value or "")[:100])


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
    """A file with errors changes nothing. An article taken down after `asked_at` stays down."""
    lock_knowledge(by.merchant)
    checked = check(rows, by=by)
    refuse_errors(rows)
    for item in checked:
        if asked_at and item.article and not item.article.is_published and item.article.updated_at > asked_at:
            item.fields["status"] = item.article.status
    return propose(
        _edits(checked, by),
        by=by,
        door=ChangeSource.IMPORT,
        reason=source,
        approved=approved,
        progress=progress,
    )
