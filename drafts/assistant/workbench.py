"""Stages edits in memory. The rules, a model and an outside agent can do no more than this allows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from knowledge.articles.serializers import MAX_CONTENT, ArticleFieldsSerializer, key_for
from knowledge.changes import Edit
from knowledge.models import Article, Category, Fact, Override, OverrideMode, Values, Versioned
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Shop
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
        self.shop: Shop | None = None  # The one shop that the present instruction is for.

    @property
    def visible(self) -> Q:
        """Return the filter for head office's rows and those of the shops concerned."""
        return Q(shop=None) | Q(shop=self.shop) if self.shop else Q(shop=None) | Q(shop__closed_at=None)

    def staged_values(self, row: Versioned) -> Values:
        edit = self.edits.get((type(row), row.pk))
        return row.values() | (edit.values if edit else {})

    def staged(self, article: Article) -> Article:
        """Return an unsaved copy of the article, as the edits so far would leave it."""
        return Article.unsaved(article.pk, self.staged_values(article))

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
            self.stage(article.pk, Edit(Article, values, article.pk, base_version or article.version))
        else:
            shop_id = self.by.own_shop_id()
            key = key_for(values["title"], shop_id)
            self.stage(values["title"], Edit(Article, values | {"key": key, "shop_id": shop_id}))

    def set_fact(self, fact: Fact, value: str) -> None:
        if len(value) > MAX_FACT_LENGTH or placeholders.names_in(value):
            raise UserError(_("A shop detail is at most 200 characters, without double braces."))
        if self.shop and not fact.shop_id:
            own = Fact.objects.filter(name=fact.name, shop=self.shop).first()
            new = Edit(Fact, {"name": fact.name, "value": value, "shop_id": self.shop.pk})
            self.stage(
                own.pk if own else (fact.name, self.shop.pk), Edit.of(own, value=value) if own else new
            )
        else:
            self.stage(fact.pk, Edit.of(fact, value=value))

    def set_own_text(self, article: Article, shop: Shop, content: str) -> None:
        """Stage a shop's own text for one of head office's articles."""
        if not 0 < len(content.strip()) <= MAX_CONTENT:
            raise UserError(_("That could not be saved. An answer may have 4,000 characters at most."))
        current = Override.objects.filter(article=article, shop=shop).first()
        values: Values = {"use": OverrideMode.OWN, "content": content}
        if self.shop or not (current and current.has_drifted):
            values["head_content"] = self.staged(article).content
        if current:
            self.stage(current.pk, Edit.of(current, **values))
        else:
            self.stage(
                (article.pk, shop.pk), Edit(Override, values | {"article_id": article.pk, "shop_id": shop.pk})
            )

    def stage(self, identity: object, edit: Edit) -> None:
        """Keep the edit, merged into any earlier edit of the same thing."""
        if earlier := self.edits.get((edit.model, identity)):
            edit = replace(earlier, values=earlier.values | edit.values)
        elif len(self.edits) >= MAX_EDITS:
            raise UserError(_("This would change more than %d things at once. Narrow it down.") % MAX_EDITS)
        self.edits[edit.model, identity] = edit
