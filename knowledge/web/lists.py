"""Lists of a merchant's rows: Django's search, filters, paging and actions, drawn as cards for a phone."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from knowledge.tenants.actors import Permission
from knowledge.web.decorators import merchant_page
from knowledge.web.site import PageRequest, View, site


class CardList(ModelAdmin):
    """Shows rows and never writes them: editing is for pages that call actions."""

    permission = Permission.VIEW
    title: object
    change_list_template: str
    list_filter: list[Any] = []
    list_per_page = 30
    list_display_links = None
    show_full_result_count = False

    @classmethod
    def as_view(cls) -> View:
        """Return the view for a line in urls.py. Unlike `register()`, it adds none of Django's editing routes."""
        return merchant_page(cls.permission)(cls(cls.model, site).changelist_view)

    def has_view_permission(self, request: PageRequest, obj: Model | None = None) -> bool:
        return request.actor.can(self.permission)

    def has_edit_permission(self, request: PageRequest) -> bool:
        return request.actor.can(Permission.EDIT)

    def has_add_permission(self, request: PageRequest, obj: Model | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def annotate(self, request: PageRequest, rows: Iterable[Any]) -> None:
        """Add to the page's rows what their cards show."""

    def context(self, request: PageRequest) -> dict[str, Any]:
        """Return the template context for what the page shows around the cards."""
        return {}

    def lookup_allowed(self, lookup: str, value: str, request: PageRequest | None = None) -> bool:
        # Only the declared filters: a free lookup could follow a key to rows that the role may not read.
        return lookup in {filter_class.parameter_name for filter_class in self.list_filter}

    def changelist_view(self, request: PageRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "POST":
            request.actor.require(Permission.EDIT)
        response = super().changelist_view(request, {"title": self.title, **self.context(request)})
        if changelist := getattr(response, "context_data", {}).get("cl"):
            response.context_data["filters"] = [
                {"name": spec.parameter_name, "title": spec.title, "choices": list(spec.choices(changelist))}
                for spec in changelist.filter_specs
            ]
            self.annotate(request, changelist.result_list)
            page = changelist.paginator.get_page(changelist.page_num)
            response.context_data["page"] = page
            response.context_data["previous_url"] = changelist.get_query_string({"p": page.number - 1})
            response.context_data["next_url"] = changelist.get_query_string({"p": page.number + 1})
        return response


class ChoiceFilter(SimpleListFilter):
    """A filter whose options are given as labels and conditions."""

    request: PageRequest
    unfiltered: object = _("All")

    def options(self) -> dict[str, tuple[object, Q]]:
        """Return the label and the condition of each option, by its value in the query string."""
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        self.known = self.options()
        return [(value, label) for value, (label, _condition) in self.known.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() not in self.known:
            return queryset.filter(self.default())
        _label, condition = self.known[self.value() or ""]
        return queryset.filter(condition)

    def default(self) -> Q:
        """Return the condition that applies when no option is chosen."""
        return Q()

    def choices(self, changelist: Any) -> Iterator[Any]:
        first, *others = super().choices(changelist)
        return iter([{**first, "display": self.unfiltered}, *others])
