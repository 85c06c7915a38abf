"""Checks a file's rows against the knowledge, then proposes them together."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.actions.applying import lock_knowledge
from knowledge.actions.articles import edit_from
from knowledge.actions.proposals import Outcome, propose
from knowledge.article_format import ArticleFields, key_for
from knowledge.exchange.rows import Row
from knowledge.models import Article, Door, Status, Values
from knowledge.tenants.actors import Actor
from knowledge.tenants.fields import one_line
from knowledge.tenants.refusals import Refusal


@dataclass(frozen=True)
class Checked:
    row: Row
    fields: Values
    article: Article | None


def check(rows: list[Row], *, by: Actor) -> list[Checked]:
    """Sets `error` on the rows that have one."""
    by_key = {article.key: article for article in Article.objects.select_related("category")}
    titles = Counter(article.title for article in by_key.values())
    by_title = {article.title: article for article in by_key.values() if titles[article.title] == 1}
    places: dict[str, str] = {}
    checked = []
    for row in rows:
        key, title = (str(row.fields.get(name) or "").strip() for name in ("key", "title"))
        article = by_key.get(key) if key else by_title.get(title)
        serializer = ArticleFields(article, row.fields, context={"merchant": by.merchant})
        if row.error or not serializer.is_valid():
            row.error = row.error or one_line(serializer.errors)
            checked.append(Checked(row, {}, article))
            continue
        fields = {"status": Status.PUBLISHED, **serializer.validated_data}
        if not key:
            article = article or by_title.get(fields["title"]) or by_key.get(key_for(fields["title"]))
            key = fields["key"] = article.key if article else key_for(fields["title"])
        if key in places:
            row.error = _("This is the same article as %s. Keep one of them.") % places[key]
        places.setdefault(key, row.place)
        checked.append(Checked(row, fields, article))
    return checked


@transaction.atomic
def import_rows(rows: list[Row], *, by: Actor, source: str, approved: bool = False) -> Outcome:
    """A file with errors changes nothing."""
    if not rows:
        raise Refusal(_("The file holds no articles."))
    lock_knowledge(by.merchant)
    checked = check(rows, by=by)
    if faulty := [row for row in rows if row.error]:
        named = " ".join(f"{row.place}: {row.error}" for row in faulty[:5])
        raise Refusal(
            _("Nothing was imported. Rows with errors: %(count)d. %(named)s")
            % {"count": len(faulty), "named": named}
        )
    edits = [edit_from(c.fields, c.article, c.article.version if c.article else 0, by=by) for c in checked]
    return propose(edits, by=by, door=Door.IMPORT, reason=source, approved=approved)
