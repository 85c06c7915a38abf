"""The steps from nothing to a live bot. The data says which is next, so setup can be resumed anywhere."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from knowledge.articles.serializers import MAX_CONTENT
from knowledge.changes import Edit, propose
from knowledge.models import Article, ChangeSource, Fact, Status, Values
from knowledge.onboarding import starter_answers
from knowledge.onboarding.merchants import adopt_template
from knowledge.presets.starters import templates
from knowledge.risk import ApprovalRules
from knowledge.tenants.actors import Permission
from knowledge.views.article_list import show_facts
from knowledge.views.facts import facts_page
from knowledge.views.results import redirect_after_proposal
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import ParagraphField, post_data, user_errors_on
from knowledge.web.site import PageRequest, render_page

ICONS = {
    "seafood": "set_meal",
    "milk-tea": "local_cafe",
    "barbecue": "outdoor_grill",
    "fast-food": "rice_bowl",
}


def is_unfinished() -> bool:
    return not Article.objects.exists() or starter_answers.unconfirmed().exists()


@merchant_page(Permission.APPROVE | Permission.HEAD_OFFICE)
def resume(request: PageRequest) -> HttpResponse:
    """Let the owner choose a template, or redirect to the next step once one is chosen."""
    if request.method == "POST" and not request.actor.merchant.template:
        adopt_template(request.POST.get("template", ""), by=request.actor)
    if request.actor.merchant.template:
        return redirect("admin:setup_answers" if Fact.objects.exists() else "admin:setup_facts")
    choices = [(slug, template, ICONS[slug]) for slug, template in templates().items()]
    return render_page(
        request, "knowledge/setup_template.html", _("What does your shop sell?"), choices=choices, step=1
    )


@merchant_page(Permission.APPROVE | Permission.HEAD_OFFICE)
def facts(request: PageRequest) -> HttpResponse:
    title = _("Fill in your shop's details")
    onward = reverse("admin:setup_answers")
    return facts_page(request, "knowledge/setup_facts.html", title, onward, step=2)


class AnswerCheckForm(forms.Form):
    article = forms.IntegerField(widget=forms.HiddenInput)
    base_version = forms.IntegerField(widget=forms.HiddenInput)
    verdict = forms.ChoiceField(choices=[(name, name) for name in ("right", "changed", "absent")])
    content = ParagraphField(label=_("Standard answer"), max_length=MAX_CONTENT)


@merchant_page(Permission.APPROVE | Permission.HEAD_OFFICE)
def answers(request: PageRequest) -> HttpResponse:
    """Show the next starter answer to check, or save the verdict on one."""
    form = AnswerCheckForm(post_data(request))
    article = starter_answers.unconfirmed().first()
    if form.is_valid():
        article = get_object_or_404(Article, pk=form.cleaned_data["article"])
        with user_errors_on(form):
            return _save_verdict(request, article, form)
    if article is None:
        live = Article.objects.filter(status=Status.PUBLISHED).count()
        return render_page(request, "knowledge/setup_done.html", _("Your bot is ready"), live=live, step=4)
    if not form.is_bound:
        form = AnswerCheckForm(
            initial={"article": article.pk, "base_version": article.version, "content": article.content}
        )
    show_facts([article])
    total = starter_answers.from_template().count()
    return render_page(
        request,
        "knowledge/setup_answer.html",
        _("Is this how you would answer?"),
        form=form,
        article=article,
        sensitive=bool(ApprovalRules(request.actor.merchant).of_article(article)),
        done=total - starter_answers.unconfirmed().count(),
        total=total,
        step=3,
    )


def _save_verdict(request: PageRequest, article: Article, form: AnswerCheckForm) -> HttpResponse:
    verdict = form.cleaned_data["verdict"]
    base_version = form.cleaned_data["base_version"]
    if article.status != Status.DRAFT:
        return redirect(request.path)  # A second tap.
    if verdict == "right":
        result = starter_answers.confirm_answer(article, base_version, by=request.actor)
        if result.waiting:
            messages.info(request, _("“%s” goes live once another manager approves it.") % article)
        return redirect(request.path)
    if verdict == "absent":
        values: Values = {"status": Status.ARCHIVED}
    else:
        values = {"status": Status.PUBLISHED, "content": form.cleaned_data["content"]}
    edit = Edit(Article, values, article.pk, base_version)
    result = propose([edit], by=request.actor, door=ChangeSource.ADMIN)
    if result.waiting:
        return redirect_after_proposal(request, result, request.path)
    return redirect(request.path)
