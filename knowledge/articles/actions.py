"""Turns what people ask of articles into proposals."""

import secrets

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from knowledge.articles.categories import category_named
from knowledge.articles.serializers import MAX_PHRASING, MAX_SYNONYMS, distinct, key_for
from knowledge.changes import Edit, ProposalResult, propose
from knowledge.models import Article, Category, ChangeSource, Values, Versioned
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import all_shops


def edit_from(fields: Values, article: Article | None, base_version: int, *, by: Actor) -> Edit:
    """`fields` have passed ArticleFields."""
    values = {name: value for name, value in fields.items() if name in Article.EDITABLE}
    if "category" in fields:
        name = fields["category"]
        values["category_id"] = (
            category_named(name, fields.get("parent_category"), by=by).pk if name else None
        )
    if "shop" in fields:
        values["shop_id"] = fields["shop"] and fields["shop"].pk
    if article is None:
        values["shop_id"] = values.get("shop_id") or by.own_shop_id()
    if article is None and "key" not in values:
        key = key_for(values["title"], values["shop_id"])
        with all_shops():
            values["key"] = secrets.token_hex(5) if Article.objects.filter(key=key).exists() else key
    return Edit(Article, values, article.pk if article else None, base_version)


@transaction.atomic
def save_article(
    fields: Values,
    article: Article | None,
    *,
    by: Actor,
    door: ChangeSource,
    base_version: int = 0,
    reason: str = "",
) -> ProposalResult:
    return propose([edit_from(fields, article, base_version, by=by)], by=by, door=door, reason=reason)


def version_of(row: Versioned, version: int) -> Versioned:
    if record := row.history.filter(version=version).first():
        return record.instance
    raise Http404


@transaction.atomic
def restore(row: Versioned, version: int, *, by: Actor, base_version: int | None = None) -> ProposalResult:
    """Propose an old version's content as the next version."""
    values = version_of(row, version).values()
    if values.get("category_id") and not Category.objects.filter(pk=values["category_id"]).exists():
        del values["category_id"]
    edit = Edit(type(row), values, row.pk, base_version or row.version)
    return propose([edit], by=by, door=ChangeSource.RESTORE, reason=_("Back to version %d") % version)


@transaction.atomic
def teach(article: Article, questions: list[str], *, by: Actor) -> ProposalResult:
    """Add customers' wordings to an article."""
    synonyms = distinct([*article.synonyms, *questions])
    if len(synonyms) > MAX_SYNONYMS or any(len(question) > MAX_PHRASING for question in questions):
        limits = {"count": MAX_SYNONYMS, "length": MAX_PHRASING}
        raise UserError(
            _("An answer takes up to %(count)d ways to ask, each of %(length)d characters at most.") % limits
        )
    return propose([Edit.of(article, synonyms=synonyms)], by=by, door=ChangeSource.ADMIN)
