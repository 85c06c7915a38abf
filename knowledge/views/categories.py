"""The pages for categories and risk words."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.articles.categories import delete_category, save_category, set_risk_words
from knowledge.models import Article, Category
from knowledge.tenants.actors import Permission
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import LinesField, post_data, user_errors_on
from knowledge.web.site import PageRequest, render_page

TITLE = _("Categories and risk words")


class RiskWordsForm(forms.Form):
    words = LinesField(
        label=_("Risk words"),
        required=False,
        help_text=_(
            "One a line. A customer who says one goes to a person, and an answer that holds one needs approval. "
            "Only the owner can remove a word."
        ),
    )


class CategoryForm(forms.ModelForm):
    review_days = forms.IntegerField(label=_("Days between checks"), min_value=1, max_value=730, initial=90)

    class Meta:
        model = Category
        fields = ["name", "parent", "high_risk", "review_days"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["parent"].queryset = Category.objects.filter(parent=None)  # type: ignore[attr-defined]


@merchant_page(Permission.VIEW | Permission.HEAD_OFFICE, post=Permission.APPROVE | Permission.HEAD_OFFICE)
def overview(request: PageRequest) -> HttpResponse:
    form = RiskWordsForm(post_data(request), initial={"words": request.actor.merchant.risk_words})
    if form.is_valid():
        with user_errors_on(form):
            set_risk_words(form.cleaned_data["words"], by=request.actor)
            messages.success(request, _("Saved. It takes effect at once."))
            return redirect("admin:categories")
    counts = Counter(Article.objects.values_list("category", flat=True))
    categories: list[Any] = Category.tree()
    for category in categories:
        category.articles = sum(
            counts[other.pk] for other in categories if category.pk in (other.pk, other.parent_id)
        )
    return render_page(request, "knowledge/categories.html", TITLE, categories=categories, form=form)


@merchant_page(Permission.EDIT | Permission.HEAD_OFFICE)
def edit(request: PageRequest, category_id: int | None = None) -> HttpResponse:
    category = None if category_id is None else get_object_or_404(Category, pk=category_id)
    title = str(category or _("Add a category"))
    back = reverse("admin:categories")
    form = CategoryForm(post_data(request), instance=category)
    if form.is_valid():
        with user_errors_on(form):
            if category and "delete" in request.POST:
                delete_category(Category.objects.get(pk=category.pk), by=request.actor)
            else:
                save_category(form.instance, by=request.actor)
            return redirect(back)
    return render_page(request, "knowledge/category.html", title, form=form, back=back)
