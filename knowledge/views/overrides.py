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
from knowledge.catalog import get_catalog
from knowledge.chains.impact import impact_of, preview
from knowledge.changes import FieldDiff, runs
from knowledge.models import Article, Override, OverrideMode, Versioned
from knowledge.models.overrides import DRIFTED, IN_FORCE
from knowledge.risk import ApprovalRules
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.models import Shop
from knowledge.tenants.shops import open_shops
from knowledge.views import panels
from knowledge.views.history import history
from knowledge.views.results import redirect_after_proposal
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import ParagraphField, post_data, user_errors_on
from knowledge.web.lists import CardList, ChoiceFilter
from knowledge.web.site import PageRequest, render_page

TITLE = _("Shops' own versions")
drifted = Override.objects.filter(DRIFTED, shop__closed_at=None).exclude(article__locked=True)


class DriftFilter(ChoiceFilter):
    title, parameter_name = _("Status"), "state"

    def options(self) -> dict[str, tuple[object, Q]]:
        return {"drifted": (_("Head office has changed it"), DRIFTED)}


class OverrideList(CardList):
    model = Override
    title = TITLE
    change_list_template = "knowledge/overrides.html"
    search_fields = ["article__title", "shop__name", "shop__code"]
    list_filter = [DriftFilter]
    ordering = ["-updated_at"]

    def get_queryset(self, request: PageRequest) -> QuerySet[Override]:
        return Override.objects.filter(IN_FORCE, shop__closed_at=None).select_related("article", "shop")


class OverrideForm(forms.Form):
    content = ParagraphField(label=OverrideMode.OWN.label, max_length=MAX_CONTENT, required=False)
    base_version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    head_version = forms.IntegerField(widget=forms.HiddenInput, required=False)


@merchant_page(Permission.VIEW, post=Permission.EDIT)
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
    form = OverrideForm(post_data(request), initial=initial)
    if form.is_valid() and request.POST.get("use") in OverrideMode.values:
        with user_errors_on(form):
            outcome = override(
                article, shop, OverrideMode(request.POST["use"]), **form.cleaned_data, by=request.actor
            )
            return redirect_after_proposal(request, outcome, request.path)
        form.data = initial | {
            "content": form.cleaned_data["content"]
        }  # The page now shows the newer versions.
    has_drifted = current and current.has_drifted
    return render_page(
        request,
        "knowledge/override.html",
        f"{article} · {shop}",
        form=form,
        article=article,
        override=current if current and current.use != OverrideMode.INHERITED else None,
        record=current,
        is_locked=ApprovalRules(request.actor.merchant).is_locked(article),
        diffs=[FieldDiff(str(OverrideMode.INHERITED.label), runs(current.head_content, article.content))]
        if current and has_drifted
        else [],
        preview=preview(article, shop, get_catalog(request.actor.merchant)),
        back=back,
    )


@merchant_page(Permission.VIEW, post=Permission.EDIT)
def override_history(request: PageRequest, override_id: int) -> HttpResponse:
    row = get_object_or_404(Override, pk=override_id)
    return history(request, row, reverse("admin:override", args=[row.article_id, row.shop_id]))


def shop_versions_panel(article: Article, actor: Actor) -> panels.Panel:
    data: dict[str, Any] = {}
    if actor.merchant.is_chain and not article.shop_id:
        knowledge, shops = get_catalog(actor.merchant), open_shops()
        data = {
            "previews": [(shop, [preview(article, shop, knowledge)]) for shop in shops],
            "overrides": article.overrides.filter(IN_FORCE, shop__in=shops).select_related("shop"),
            "is_locked": ApprovalRules(actor.merchant).is_locked(article),
            "article": article,
        }
    return panels.Panel("knowledge/by_shop.html", data)


def impact_panel(rows: Sequence[Versioned], actor: Actor) -> panels.Panel:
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
