"""The try-it box: the real answer path, with nothing recorded."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from knowledge.actions.articles import teach
from knowledge.admin.outcomes import report
from knowledge.models import Article, Status
from knowledge.tenants.actors import Right
from knowledge.tenants.admin.forms import whole_number
from knowledge.tenants.admin.site import MenuItem, PageRequest, show, site
from knowledge.tenants.scope import inside
from knowledge.tenants.shops import first_shop
from support import explaining, writing
from support.actions.saved_questions import save_questions
from support.api.shapes import MAX_MESSAGE
from support.composing import Composer, prepare
from support.models import Action

TITLE = _("Try it")
site.menu.append(MenuItem(20, TITLE, "smart_toy", "admin:try", Right.VIEW, on_tab_bar=True))


@site.page("try/", "try", Right.VIEW, in_transaction=False)
def try_it(request: PageRequest) -> HttpResponse:
    merchant = request.actor.merchant
    text = (request.POST.get("text") or request.GET.get("text", "")).strip()[:MAX_MESSAGE]
    questions = prepare(merchant, text)
    context: dict[str, Any] = {"text": text, "degraded": questions.degraded}
    advice = None
    if text and writing.is_on(merchant):
        with inside(merchant):
            composer = Composer(first_shop(merchant), questions)
            brief = writing.brief_for(text, composer.reply(text), composer)
        advice = writing.advise(brief, merchant, questions.degraded) if brief else None
    with inside(merchant):
        if text:
            composer = Composer(first_shop(merchant), questions, advice=advice)
            reply = context["reply"] = composer.reply(text)
            context["shop"] = composer.shop
            if reply.action != Action.SMALLTALK:
                context |= {
                    "why": explaining.why(reply.found, reply.reason, reply.trigger),
                    "candidates": [
                        (r, explaining.details(r)) for r in reply.found.results if not reply.trigger
                    ],
                    "teachable": request.actor.can(Right.EDIT)
                    and not (reply.trigger or reply.found.is_verbatim),
                    "others": Article.objects.filter(
                        request.actor.writable, status=Status.PUBLISHED
                    ).order_by("pk")[:500],
                }
        template = "support/tried.html" if text and request.headers.get("HX-Request") else "support/try.html"
        return show(request, template, TITLE, **context)


@site.button("try/teach/", "teach", Right.EDIT)
def teach_question(request: PageRequest) -> HttpResponse:
    text = request.POST.get("text", "").strip()
    again = f"{reverse('admin:try')}?{urlencode({'text': text})}"
    chosen = whole_number(request.POST, "article") or whole_number(request.POST, "other")
    if not chosen:
        return redirect(again)
    outcome = teach(get_object_or_404(Article, pk=chosen), [text], by=request.actor)
    save_questions([text], by=request.actor)
    return report(request, outcome, again)
