"""Edits staged in memory. The rules, a model and an outside agent can do no more than this allows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from knowledge.articles.serializers import ArticleFieldsSerializer, key_for
from knowledge.changes import Edit
from knowledge.models import Article, Category, Fact
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.text import placeholders
from knowledge.web.fields import one_line

MAX_EDITS = 100
FIELDS = (
    "title",
    "content",
    "synonyms",
    "tags",
    "boundary",
    "category",
    "status",
    "valid_from",
    "valid_until",
)


class Workbench:
    """Its methods are called inside the merchant."""

    def __init__(self, by: Actor) -> None:
        self.by = by
        self.edits: dict[tuple[type, object], Edit] = {}

    def staged(self, article: Article) -> Article:
        """As the edits so far would leave it."""
        edit = self.edits.get((Article, article.pk))
        return Article.unsaved(article.pk, article.values() | (edit.values if edit else {}))

    def article(self, key: object) -> Article:
        if found := Article.objects.filter(key=str(key)).first():
            return found
        raise UserError(_("No answer has the identifier %s.") % key)

    def edit(
        self, article: Article | None, fields: Mapping[str, Any], base_version: int | None = None
    ) -> None:
        """With no article, a new one."""
        if unknown := fields.keys() - set(FIELDS):
            raise UserError(_("These cannot be changed here: %s") % ", ".join(sorted(unknown)))
        checked = ArticleFieldsSerializer(
            article and self.staged(article), fields, context={"merchant": self.by.merchant}
        )
        if not checked.is_valid():
            raise UserError(one_line(checked.errors))
        values = dict(checked.validated_data)
        if name := values.get("category"):
            # Making a category would be a write.
            if not (category := Category.objects.filter(name=name).first()):
                raise UserError(_("There is no category called “%s”. Add it first.") % name)
            values["category_id"] = category.pk
        if article:
            self._stage(article.pk, Edit(Article, values, article.pk, base_version or article.version))
        else:
            owner = self.by.own_shop_id()
            self._stage(
                values["title"],
                Edit(Article, values | {"key": key_for(values["title"], owner), "shop_id": owner}),
            )

    def set_fact(self, fact: Fact, value: str) -> None:
        if len(value) > 200 or placeholders.names_in(value):
            raise UserError(_("A shop detail is at most 200 characters, without double braces."))
        self._stage(fact.pk, Edit.of(fact, value=value))

    def _stage(self, identity: object, edit: Edit) -> None:
        if earlier := self.edits.get((edit.model, identity)):
            edit = replace(earlier, values=earlier.values | edit.values)
        elif len(self.edits) >= MAX_EDITS:
            raise UserError(_("This would change more than %d things at once. Narrow it down.") % MAX_EDITS)
        self.edits[edit.model, identity] = edit
