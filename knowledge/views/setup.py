"""From nothing to a live bot. Each step is read off the data, so it can be left and resumed anywhere."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.articles.serializers import MAX_CONTENT
from knowledge.changes.proposals import Edit, propose
from knowledge.models import Article, Door, Fact, Status
from knowledge.onboarding import starter_answers
from knowledge.onboarding.merchants import adopt_template
from knowledge.presets.starters import templates
from knowledge.risk.rules import Rules
from knowledge.tenants.actors import Right
from knowledge.views.article_list import show_facts
from knowledge.views.facts import facts_page
from knowledge.views.results import report
from knowledge.web.forms import Paragraph, posted, refusals_shown_on
from knowledge.web.site import PageRequest, show, site

ICONS = {
    "seafood": "set_meal",
    "milk-tea": "local_cafe",
    "barbecue": "outdoor_grill",
    "fast-food": "rice_bowl",
}


def is_unfinished() -> bool:
    return not Article.objects.exists() or starter_answers.unconfirmed().exists()


@site.page("setup/", "setup", Right.APPROVE | Right.HEAD_OFFICE)
def resume(request: PageRequest) -> HttpResponse:
    if request.method == "POST" and not request.actor.merchant.template:
        adopt_template(request.POST.get("template", ""), by=request.actor)
    if request.actor.merchant.template:
        return redirect("admin:setup_answers" if Fact.objects.exists() else "admin:setup_facts")
    choices = [(slug, template, ICONS[slug]) for slug, template in templates().items()]
    return show(
        request, "knowledge/setup_template.html", _("What does your shop sell?"), choices=choices, step=1
    )


@site.page("setup/details/", "setup_facts", Right.APPROVE | Right.HEAD_OFFICE)
def facts(request: PageRequest) -> HttpResponse:
    title, onward = _("Fill in your shop's details"), reverse("admin:setup_answers")
    return facts_page(request, "knowledge/setup_facts.html", title, onward, step=2)


class Verdict(forms.Form):
    article = forms.IntegerField(widget=forms.HiddenInput)
    base_version = forms.IntegerField(widget=forms.HiddenInput)
    verdict = forms.ChoiceField(choices=[(name, name) for name in ("right", "changed", "absent")])
    content = Paragraph(label=_("Standard answer"), max_length=MAX_CONTENT)


@site.page("setup/answers/", "setup_answers", Right.APPROVE | Right.HEAD_OFFICE)
def answers(request: PageRequest) -> HttpResponse:
    form, article = Verdict(posted(request)), starter_answers.unconfirmed().first()
    if form.is_valid():
        article = get_object_or_404(Article, pk=form.cleaned_data["article"])
        with refusals_shown_on(form):
            return _record(request, article, form)
    if article is None:
        live = Article.objects.filter(status=Status.PUBLISHED).count()
        return show(request, "knowledge/setup_done.html", _("Your bot is ready"), live=live, step=4)
    if not form.is_bound:
        form = Verdict(
            initial={"article": article.pk, "base_version": article.version, "content": article.content}
        )
    show_facts([article])
    total = starter_answers.from_template().count()
    return show(
        request,
        "knowledge/setup_answer.html",
        _("Is this how you would answer?"),
        form=form,
        article=article,
        sensitive=bool(Rules(request.actor.merchant).of_article(article)),
        done=total - starter_answers.unconfirmed().count(),
        total=total,
        step=3,
    )


def _record(request: PageRequest, article: Article, form: Verdict) -> HttpResponse:
    verdict, base, content = (form.cleaned_data[name] for name in ("verdict", "base_version", "content"))
    if article.status != Status.DRAFT:
        return redirect(request.path)  # A second tap.
    if verdict == "right":
        if starter_answers.confirm_answer(article, base, by=request.actor).waiting:
            messages.info(request, _("“%s” goes live once another manager approves it.") % article)
        return redirect(request.path)
    values = (
        {"status": Status.ARCHIVED}
        if verdict == "absent"
        else {"status": Status.PUBLISHED, "content": content}
    )
    outcome = propose([Edit(Article, values, article.pk, base)], by=request.actor, door=Door.ADMIN)
    return report(request, outcome, request.path) if outcome.waiting else redirect(request.path)
