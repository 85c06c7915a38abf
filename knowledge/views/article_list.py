from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.contrib import admin
from django.db.models import Exists, Func, OuterRef, Q, QuerySet, TextField
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.articles.quoted_facts import missing_facts
from knowledge.catalog import get_catalog
from knowledge.changes import Edit, propose
from knowledge.models import Article, Category, Change, ChangeSource, Fact, OverrideMode, State, Status
from knowledge.models.articles import expired, overdue, started
from knowledge.tenants.scope import current_shop_id
from knowledge.tenants.shops import first_shop
from knowledge.text import placeholders
from knowledge.views.results import redirect_after_proposal
from knowledge.web.forms import whole_number
from knowledge.web.lists import CardList, ChoiceFilter
from knowledge.web.site import PageRequest


class CategoryFilter(ChoiceFilter):
    """The top level, opened at the chosen branch."""

    title, parameter_name = _("Category"), "category"

    def options(self) -> dict[str, tuple[object, Q]]:
        tree, chosen = Category.tree(), whole_number(self.request.GET, "category")
        branch = next((c.parent_id or c.pk for c in tree if c.pk == chosen), None)
        return {
            str(c.pk): (f"└ {c}" if c.parent_id else c.name, Q(category=c) | Q(category__parent=c))
            for c in tree
            if c.parent_id in (None, branch)
        }


class StatusFilter(ChoiceFilter):
    title, parameter_name = _("Filter by status"), "status"

    def options(self) -> dict[str, tuple[object, Q]]:
        now = timezone.now()
        return {
            **{status: (label, Q(status=status)) for status, label in Status.choices},
            "stale": (_("Expired or due for a check"), started(now) & (expired(now) | overdue(now))),
        }


class TagFilter(ChoiceFilter):
    title, parameter_name = _("Filter by tag"), "tag"

    def options(self) -> dict[str, tuple[object, Q]]:
        tags = Article.objects.annotate(tag=Func("tags", function="unnest", output_field=TextField()))
        listed = [*tags.values_list("tag", flat=True).distinct().order_by("tag")[:100], self.value()]
        return {tag: (tag, Q(tags__contains=[tag])) for tag in listed if tag}


def show_facts(articles: Iterable[Any]) -> None:
    """As the shop in view would serve each. For head office, a fact that every shop has for itself is not missing."""
    articles, viewed = list(articles), current_shop_id()
    owners = {viewed, *(article.shop_id for article in articles)}
    facts: dict[int | None, dict[str, str]] = defaultdict(dict)
    for shop, name, value in (
        Fact.objects.filter(Q(shop=None) | Q(shop__in=owners))
        .exclude(value="")
        .values_list("shop", "name", "value")
    ):
        facts[shop][name] = value
    missing = cache(missing_facts)
    for article in articles:
        owner = article.shop_id or viewed
        article.shown = placeholders.fill(article.content, facts[None] | facts[owner])
        unfilled = placeholders.names_in(article.shown)
        is_live = article.is_published and article.version
        article.missing_facts = [name for name in unfilled if owner or not is_live or name in missing()]


class ArticleList(CardList):
    model = Article
    title = _("Answers")
    change_list_template = "knowledge/articles.html"
    search_fields = ["title", "content", "synonyms", "tags", "key"]
    list_filter = [CategoryFilter, StatusFilter, TagFilter]
    list_select_related = ["category", "usage", "shop"]
    ordering = ["-updated_at"]
    actions = ["publish", "archive"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Article]:
        waiting = Change.objects.filter(kind="article", target_id=OuterRef("pk"), state=State.PENDING)
        return super().get_queryset(request).annotate(waiting=Exists(waiting))

    def annotate(self, request: PageRequest, rows: Iterable[Any]) -> None:
        show_facts(rows)
        if len(request.actor.merchant.limited_to) == 1:
            shop, knowledge = first_shop(request.actor.merchant), get_catalog(request.actor.merchant)
            for row in rows:
                if own := knowledge.override_of(row, shop):
                    row.shown, row.own_version = knowledge.text_of(row, shop), OverrideMode(own.use).label

    @admin.action(permissions=["edit"])
    def publish(self, request: PageRequest, articles: QuerySet[Article]) -> HttpResponse:
        return self._set_status(request, articles, Status.PUBLISHED)

    @admin.action(permissions=["edit"])
    def archive(self, request: PageRequest, articles: QuerySet[Article]) -> HttpResponse:
        return self._set_status(request, articles, Status.ARCHIVED)

    @staticmethod
    def _set_status(request: PageRequest, articles: QuerySet[Article], status: Status) -> HttpResponse:
        outcome = propose(
            [Edit.of(article, status=status) for article in articles],
            by=request.actor,
            door=ChangeSource.ADMIN,
        )
        return redirect_after_proposal(request, outcome, request.get_full_path())
