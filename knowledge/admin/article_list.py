from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Exists, Func, OuterRef, Q, QuerySet, TextField
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.actions.proposals import Edit, propose
from knowledge.admin.outcomes import report
from knowledge.models import Article, Category, Change, Door, Fact, State, Status
from knowledge.models.articles import expired, overdue, started
from knowledge.tenants.actors import Right
from knowledge.tenants.admin.forms import whole_number
from knowledge.tenants.admin.lists import CardList, Chips, card_list
from knowledge.tenants.admin.site import MenuItem, PageRequest, site
from knowledge.text import placeholders

site.menu.append(MenuItem(10, _("Answers"), "forum", "admin:articles", Right.VIEW, on_tab_bar=True))


class ByCategory(Chips):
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


class ByStatus(Chips):
    title, parameter_name = _("Filter by status"), "status"

    def options(self) -> dict[str, tuple[object, Q]]:
        now = timezone.now()
        return {
            **{status: (label, Q(status=status)) for status, label in Status.choices},
            "stale": (_("Expired or due for a check"), started(now) & (expired(now) | overdue(now))),
        }


class ByTag(Chips):
    title, parameter_name = _("Filter by tag"), "tag"

    def options(self) -> dict[str, tuple[object, Q]]:
        tags = Article.objects.annotate(tag=Func("tags", function="unnest", output_field=TextField()))
        listed = [*tags.values_list("tag", flat=True).distinct().order_by("tag")[:100], self.value()]
        return {tag: (tag, Q(tags__contains=[tag])) for tag in listed if tag}


def show_facts(articles: Iterable[Any]) -> None:
    facts = dict(Fact.objects.filter(shop=None).values_list("name", "value"))
    for article in articles:
        article.shown = placeholders.fill(article.content, facts)
        article.missing_facts = placeholders.names_in(article.shown)


@card_list(Article, "answers/", "articles")
class ArticleList(CardList):
    title = _("Answers")
    change_list_template = "knowledge/articles.html"
    search_fields = ["title", "content", "synonyms", "tags", "key"]
    list_filter = [ByCategory, ByStatus, ByTag]
    list_select_related = ["category", "usage"]
    ordering = ["-updated_at"]
    actions = ["publish", "archive"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Article]:
        waiting = Change.objects.filter(kind="article", target_id=OuterRef("pk"), state=State.PENDING)
        return super().get_queryset(request).annotate(waiting=Exists(waiting))

    def annotate(self, request: PageRequest, rows: Iterable[Any]) -> None:
        show_facts(rows)

    @admin.action(permissions=["edit"])
    def publish(self, request: PageRequest, articles: QuerySet[Article]) -> HttpResponse:
        return self._set_status(request, articles, Status.PUBLISHED)

    @admin.action(permissions=["edit"])
    def archive(self, request: PageRequest, articles: QuerySet[Article]) -> HttpResponse:
        return self._set_status(request, articles, Status.ARCHIVED)

    @staticmethod
    def _set_status(request: PageRequest, articles: QuerySet[Article], status: Status) -> HttpResponse:
        outcome = propose(
            [Edit.of(article, status=status) for article in articles], by=request.actor, door=Door.ADMIN
        )
        return report(request, outcome, request.get_full_path())
