"""Shops' own versions of head office's articles, and what an edit does to each shop."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.articles.overrides import override
from knowledge.articles.serializers import MAX_CONTENT
from knowledge.chains.impact import impact_of, preview
from knowledge.changes.diffs import FieldDiff, runs
from knowledge.models import Article, Override, Use, Versioned
from knowledge.models.overrides import DRIFTED, IN_FORCE
from knowledge.risk.rules import Rules
from knowledge.search import knowledge_of
from knowledge.tenants.actors import Actor, Right
from knowledge.tenants.models import Shop
from knowledge.tenants.shops import open_shops
from knowledge.views import panels
from knowledge.views.history import history
from knowledge.views.results import report
from knowledge.web.forms import Paragraph, posted, refusals_shown_on
from knowledge.web.lists import CardList, Chips, card_list
from knowledge.web.site import MenuItem, PageRequest, show, site

TITLE = _("Shops' own versions")
drifted = Override.objects.filter(DRIFTED, shop__closed_at=None).exclude(article__locked=True)

site.menu.append(
    MenuItem(42, TITLE, "alt_route", "admin:overrides", Right.VIEW, count=drifted.count, for_chains=True)
)


class ByDrift(Chips):
    title, parameter_name = _("Status"), "state"

    def options(self) -> dict[str, tuple[object, Q]]:
        return {"drifted": (_("Head office has changed it"), DRIFTED)}


@card_list(Override, "versions/", "overrides")
class OverrideList(CardList):
    title = TITLE
    change_list_template = "knowledge/overrides.html"
    search_fields = ["article__title", "shop__name", "shop__code"]
    list_filter = [ByDrift]
    ordering = ["-updated_at"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Override]:
        return Override.objects.filter(IN_FORCE, shop__closed_at=None).select_related("article", "shop")


class OverrideForm(forms.Form):
    content = Paragraph(label=Use.OWN.label, max_length=MAX_CONTENT, required=False)
    base_version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    head_version = forms.IntegerField(widget=forms.HiddenInput, required=False)


@site.page("versions/<int:article_id>/<int:shop_id>/", "override", Right.VIEW, post=Right.EDIT)
def one_override(request: PageRequest, article_id: int, shop_id: int) -> HttpResponse:
    article, shop = get_object_or_404(Article, pk=article_id, shop=None), get_object_or_404(Shop, pk=shop_id)
    current, back = (
        Override.objects.filter(article=article, shop=shop).first(),
        reverse("admin:article", args=[article_id]),
    )
    initial = {
        "content": (current and current.content) or article.content,
        "base_version": current.version if current else 0,
        "head_version": article.version,
    }
    form = OverrideForm(posted(request), initial=initial)
    if form.is_valid() and request.POST.get("use") in Use.values:
        with refusals_shown_on(form):
            outcome = override(article, shop, Use(request.POST["use"]), **form.cleaned_data, by=request.actor)
            return report(request, outcome, request.path)
        form.data = initial | {
            "content": form.cleaned_data["content"]
        }  # The page now shows the newer versions.
    has_drifted = current and current.has_drifted
    return show(
        request,
        "knowledge/override.html",
        f"{article} · {shop}",
        form=form,
        article=article,
        override=current if current and current.use != Use.INHERITED else None,
        record=current,
        is_locked=Rules(request.actor.merchant).is_locked(article),
        diffs=[FieldDiff(str(Use.INHERITED.label), runs(current.head_content, article.content))]
        if current and has_drifted
        else [],
        preview=preview(article, shop, knowledge_of(request.actor.merchant)),
        back=back,
    )


@site.page("versions/<int:override_id>/history/", "override_history", Right.VIEW, post=Right.EDIT)
def override_history(request: PageRequest, override_id: int) -> HttpResponse:
    row = get_object_or_404(Override, pk=override_id)
    return history(request, row, reverse("admin:override", args=[row.article_id, row.shop_id]))


def by_shop(article: Article, actor: Actor) -> panels.Panel:
    data: dict[str, Any] = {}
    if actor.merchant.is_chain and not article.shop_id:
        knowledge, shops = knowledge_of(actor.merchant), open_shops()
        data = {
            "previews": [(shop, [preview(article, shop, knowledge)]) for shop in shops],
            "overrides": article.overrides.filter(IN_FORCE, shop__in=shops).select_related("shop"),
            "is_locked": Rules(actor.merchant).is_locked(article),
            "article": article,
        }
    return panels.Panel("knowledge/by_shop.html", data)


def impact(rows: Sequence[Versioned], actor: Actor) -> panels.Panel:
    shared = [row for row in rows if not row.shop_id] if actor.merchant.is_chain else []
    shops = impact_of(shared, actor.merchant) if shared else []
    data = {
        "changing": sum(shop.changes for shop in shops),
        "overriding": [shop.shop for shop in shops if shop.has_override],
        "lacking": [shop.shop for shop in shops if shop.lacks_fact],
        "previews": [(shop.shop, shop.previews) for shop in shops],
    }
    # Head office always sees it before it publishes.
    return panels.Panel("knowledge/impact.html", data, alarming=bool(data["changing"] or data["lacking"]))


panels.on_article.append(by_shop)
panels.on_proposal.append(impact)
