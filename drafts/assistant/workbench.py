"""Stages edits in memory. The rules, a model and an outside agent can do no more than this allows."""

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
MAX_FACT_LENGTH = 200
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
    """Collects checked edits without saving them. Call its methods inside the merchant's scope."""

    def __init__(self, by: Actor) -> None:
        self.by = by
        self.edits: dict[tuple[type, object], Edit] = {}

    def staged(self, article: Article) -> Article:
        """Return an unsaved copy of the article, as the edits so far would leave it."""
        edit = self.edits.get((Article, article.pk))
        return Article.unsaved(article.pk, article.values() | (edit.values if edit else {}))

    def article(self, key: object) -> Article:
        if found := Article.objects.filter(key=str(key)).first():
            return found
        raise UserError(_("No answer has the identifier %s.") % key)

    def edit(
        self, article: Article | None, fields: Mapping[str, Any], base_version: int | None = None
    ) -> None:
        """Check and stage an edit of the article, or a new article when none is given."""
        if unknown := fields.keys() - set(FIELDS):
            raise UserError(_("These cannot be changed here: %s") % ", ".join(sorted(unknown)))
        instance = self.staged(article) if article else None
        serializer = ArticleFieldsSerializer(instance, fields, context={"merchant": self.by.merchant})
        if not serializer.is_valid():
            raise UserError(one_line(serializer.errors))
        values = dict(serializer.validated_data)
        if name := values.get("category"):
            # Making a category would be a write.
            category = Category.objects.filter(name=name).first()
            if not category:
                raise UserError(_("There is no category called “%s”. Add it first.") % name)
            values["category_id"] = category.pk
        if article:
            self._stage(article.pk, Edit(Article, values, article.pk, base_version or article.version))
        else:
            shop_id = self.by.own_shop_id()
            key = key_for(values["title"], shop_id)
            self._stage(values["title"], Edit(Article, values | {"key": key, "shop_id": shop_id}))

    def set_fact(self, fact: Fact, value: str) -> None:
        if len(value) > MAX_FACT_LENGTH or placeholders.names_in(value):
            raise UserError(_("A shop detail is at most 200 characters, without double braces."))
        self._stage(fact.pk, Edit.of(fact, value=value))

    def _stage(self, identity: object, edit: Edit) -> None:
        """Keep the edit, merged into any earlier edit of the same thing."""
        if earlier := self.edits.get((edit.model, identity)):
            edit = replace(earlier, values=earlier.values | edit.values)
        elif len(self.edits) >= MAX_EDITS:
            raise UserError(_("This would change more than %d things at once. Narrow it down.") % MAX_EDITS)
        self.edits[edit.model, identity] = edit
