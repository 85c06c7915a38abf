"""A draft beside its candidates, and the page for each decision."""

import re
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from drafts import review
from drafts.advice import comparison
from drafts.intake import actions
from drafts.intake.material import MAX_CONTENT
from drafts.models import Draft, Fate, ModelHelp
from knowledge.articles.serializers import MAX_PHRASING
from knowledge.changes.diffs import compare
from knowledge.models import Article
from knowledge.search import Questions, knowledge_of
from knowledge.tenants.actors import Right
from knowledge.views.article_editor import editor
from knowledge.views.article_form import ArticleForm
from knowledge.views.article_list import show_facts
from knowledge.web.forms import Paragraph, posted, refusals_shown_on
from knowledge.web.site import PageRequest, show, site


def _after(draft: Draft) -> str:
    """The next draft to review, or else the inbox."""
    following = Draft.objects.filter(fate=Fate.PENDING, pk__lt=draft.pk).order_by("pk").last()
    return reverse("admin:draft", args=[following.pk]) if following else reverse("admin:drafts")


def _page(draft: Draft) -> str:
    return reverse("admin:draft", args=[draft.pk])


@site.page("drafts/<int:draft_id>/", "draft", Right.VIEW, post=Right.EDIT)
def one_draft(request: PageRequest, draft_id: int) -> HttpResponse:
    draft, knowledge = get_object_or_404(Draft, pk=draft_id), knowledge_of(request.actor.merchant)
    if "discard" in request.POST:
        review.discard(draft, by=request.actor)
        messages.success(request, f"{draft}：{draft.get_fate_display()}")
        return redirect(_after(draft))
    if "reopen" in request.POST:
        review.reopen(draft, by=request.actor)
    if draft.is_pending and draft.stamp != knowledge.stamp and draft.model_help != ModelHelp.USED:
        actions.advise(draft, knowledge, Questions())  # An earlier draft may have become its candidate.
    articles = Article.objects.in_bulk([related["id"] for related in draft.related])
    show_facts(articles.values())
    related = [
        entry | {"article": articles[entry["id"]]} for entry in draft.related if entry["id"] in articles
    ]
    return show(
        request,
        "drafts/draft.html",
        draft,
        draft=draft,
        candidates=related[:3],
        further=related[3:],
        may_reopen=review.may_reopen(draft),
        back=reverse("admin:drafts"),
    )


@site.page("drafts/<int:draft_id>/accept/", "draft_accept", Right.EDIT)
@site.page("drafts/<int:draft_id>/merge/<int:article_id>/", "draft_merge", Right.EDIT)
def accept(request: PageRequest, draft_id: int, article_id: int | None = None) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    article = None if article_id is None else get_object_or_404(Article, pk=article_id)
    offered = review.merged(draft, article) if article else review.as_new(draft)
    owner = {"shop_id": draft.shop_id} if request.actor.merchant.is_chain and not article else {}
    # Only the unsent form starts from the offer: a sent one is compared with the article.
    form = ArticleForm(
        posted(request), article, request.actor.merchant, **owner | ({} if posted(request) else offered)
    )
    context: dict[str, Any] = {"draft": draft, "back": _page(draft)}
    if article:
        shown = (
            form.proposed() if form.is_valid() else Article.unsaved(article.pk, article.values() | offered)
        )
        context |= {"diffs": compare(article, shown), "facts": review.facts_touched(draft, article)}
    return editor(
        request, form, partial(review.accept, draft), "drafts/accept.html", _after(draft), **context
    )


class Text(forms.Form):
    text = Paragraph(label=_("Content"), max_length=2 * MAX_CONTENT)


@site.page("drafts/<int:draft_id>/split/", "draft_split", Right.EDIT)
def split(request: PageRequest, draft_id: int) -> HttpResponse:
    draft, knowledge = get_object_or_404(Draft, pk=draft_id), knowledge_of(request.actor.merchant)
    found = comparison.compare(draft.title, draft.content, knowledge, draft.shop_id, Questions()).parts
    offered = [
        f"{part.title}\n{part.content}" for part in found or [comparison.Part(draft.title, draft.content)]
    ]
    form = Text(
        posted(request), initial={"text": "\n\n".join(re.sub(r"\n\s*\n", "\n", text) for text in offered)}
    )
    if form.is_valid():
        blocks = [block.strip().partition("\n") for block in re.split(r"\n\s*\n", form.cleaned_data["text"])]
        pieces = [
            comparison.Part(title[:MAX_PHRASING], (rest or title)[:MAX_CONTENT])
            for title, _break, rest in blocks
        ]
        with refusals_shown_on(form):
            drafts = review.split(draft, pieces, by=request.actor)
            return redirect(_page(drafts[-1]) if drafts else "admin:drafts")
    intro = _("Leave an empty line between the parts. The first line of each is its title.")
    return show(request, "web/form.html", draft, form=form, intro=intro, submit=_("Split"), back=_page(draft))


@site.page("drafts/<int:draft_id>/file/", "draft_file", Right.EDIT)
def file_for_staff(request: PageRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    form = Text(posted(request), initial={"text": draft.content})
    if form.is_valid():
        with refusals_shown_on(form):
            review.file_for_staff(draft, form.cleaned_data["text"], by=request.actor)
            messages.success(request, f"{draft}：{draft.get_fate_display()}")
            return redirect(_after(draft))
    intro = _("It goes into the documents, where your team can find it. Customers never see it.")
    return show(request, "web/form.html", draft, form=form, intro=intro, back=_page(draft))
