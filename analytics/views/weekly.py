"""The weekly review and the list of gaps. Every task is done on the page itself."""

from datetime import date, timedelta
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analytics.metrics import rollup
from analytics.metrics.rates import Period, Rate, figures
from analytics.models import Done, Fix, Week
from analytics.review import agenda, fixes, gaps
from analytics.views.dashboard import TILES
from knowledge.articles.serializers import MAX_CONTENT
from knowledge.changes import Edit, approve, propose
from knowledge.models import Article, ChangeSet, ChangeSource, Fact, Status
from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import Conflict, UserError
from knowledge.tenants.models import Merchant
from knowledge.tenants.shops import first_shop
from knowledge.views.results import redirect_after_proposal
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import ParagraphField, post_data, user_errors_on
from knowledge.web.site import PageRequest, render_page
from support.desk.tickets import close_ticket
from support.models import Ending, Ticket, Turn

TITLE = _("Weekly review")
LISTED_GAPS = 20


class FixForm(forms.Form):
    fix = forms.TypedChoiceField(choices=Fix.choices, coerce=Fix)
    id = forms.IntegerField(required=False)
    version = forms.IntegerField(required=False)
    name = forms.CharField(required=False, max_length=40)
    text = ParagraphField(required=False, max_length=MAX_CONTENT)

    def turns(self, name: str) -> QuerySet[Turn]:
        ids = ",".join(self.data.getlist(name)).split(",")  # type: ignore[attr-defined]
        return Turn.objects.filter(
            pk__in=[pk for pk in ids if pk.isascii() and pk.isdecimal() and len(pk) < 16]
        )


def _done_in(request: PageRequest, monday: date) -> QuerySet[Done]:
    clock = request.actor.merchant.clock
    return Done.objects.filter(
        at__range=(clock.start_of(monday), clock.start_of(monday + timedelta(days=7)))
    ).order_by("-pk")


def _page(request: PageRequest, template: str, title: object, context: Any) -> HttpResponse:
    form = FixForm(post_data(request))
    if form.is_valid():
        with user_errors_on(form):
            return _fix(request, form) or redirect(request.path)
    elif form.is_bound:
        form.add_error(None, _("That could not be saved. An answer may have 4,000 characters at most."))
    articles = (
        Article.objects.filter(request.actor.writable, status=Status.PUBLISHED)
        .order_by("pk")
        .only("title")[:500]
    )
    return render_page(request, template, title, form=form, articles=list(articles), **context())


@merchant_page(Permission.VIEW)
def this_week(request: PageRequest) -> HttpResponse:
    merchant = request.actor.merchant
    return _page(
        request,
        "analytics/review.html",
        TITLE,
        lambda: {
            "sentence": _sentence_of_the_week(merchant),
            "tasks": agenda.tasks(request.actor),
            "done": _done_in(request, agenda.monday_of(merchant.clock.today())),
            "weeks": Week.objects.order_by("-monday")[:26],
        },
    )


@merchant_page(Permission.VIEW)
def all_gaps(request: PageRequest) -> HttpResponse:
    groups = islice(gaps.groups(first_shop(request.actor.merchant)), LISTED_GAPS)
    return _page(
        request,
        "analytics/gaps.html",
        _("Unanswered questions"),
        lambda: {"groups": list(groups), "back": reverse("admin:review")},
    )


@merchant_page(Permission.VIEW)
def past_week(request: PageRequest, week_id: int) -> HttpResponse:
    week = get_object_or_404(Week, pk=week_id)
    rates = {name: Rate(*pair) for name, pair in week.rates.items()}
    return render_page(
        request,
        "analytics/week.html",
        _("The week from %s") % week.monday,
        sentence=agenda.sentence(rates),
        tiles=[
            {"name": name, "label": label, "rate": rates[name]} for name, (label, _meaning) in TILES.items()
        ],
        done=_done_in(request, week.monday),
        back=reverse("admin:review"),
    )


def _fix(request: PageRequest, form: FixForm) -> HttpResponse | None:
    actor, given = request.actor, form.cleaned_data
    fix, row_id, text = given["fix"], given["id"] or 0, given["text"]
    actor.require(Permission.SERVE if fix == Fix.CLOSED else Permission.EDIT)
    if not text and fix in (Fix.FILLED, Fix.WROTE, Fix.REWROTE):
        raise UserError(_("Write something first."))
    if fix == Fix.TAUGHT and not row_id:
        raise UserError(_("Choose an answer"))
    if fix == Fix.CLOSED:
        close_ticket(get_object_or_404(Ticket, pk=row_id), Ending.SOLVED, text, by=actor)
        fixes.record(fix, "", by=actor)
    elif fix == Fix.APPROVED:
        approve(change_set := get_object_or_404(ChangeSet, pk=row_id), by=actor)
        fixes.record(fix, change_set, by=actor)
    elif fix == Fix.FILLED:
        values, fact = (
            {"name": given["name"], "value": text[:200], "shop_id": actor.own_shop_id()},
            Fact.objects.filter(name=given["name"], shop=actor.own_shop_id()).first(),
        )
        fixes.record(fix, given["name"], by=actor)
        return redirect_after_proposal(
            request,
            propose(
                [Edit.of(fact, **values) if fact else Edit(Fact, values)], by=actor, door=ChangeSource.ADMIN
            ),
            request.path,
        )
    elif fix == Fix.IGNORED:
        fixes.ignore_gap(form.turns("group"), by=actor)
    elif fix in (Fix.TAUGHT, Fix.WROTE):
        target = text if fix == Fix.WROTE else get_object_or_404(Article, pk=row_id)
        replay = fixes.fill_gap(form.turns("ticked"), form.turns("group"), target, by=actor)
        said = (
            _("Once it is approved, %(answered)d of these %(asked)d will be answered.")
            if replay.outcome.waiting
            else _("%(answered)d of these %(asked)d are now answered.")
        )
        messages.success(request, said % vars(replay))
        return (
            redirect_after_proposal(request, replay.outcome, request.path) if replay.outcome.waiting else None
        )
    else:
        return _fix_article(request, get_object_or_404(Article, actor.writable, pk=row_id), given)
    return None


def _fix_article(request: PageRequest, article: Article, given: dict[str, Any]) -> HttpResponse | None:
    if article.version != given["version"]:
        raise Conflict(_("“%s” was changed meanwhile. Please look at it again.") % article)
    if given["fix"] == Fix.CHECKED:
        fixes.confirm_still_right(article, by=request.actor)
    elif given["fix"] == Fix.REMATCHED:
        fixes.mark_wrong_matches(article, by=request.actor)
        messages.success(
            request, _("Those questions are now among the unanswered ones, to be given to another answer.")
        )
    else:
        return redirect_after_proposal(
            request,
            fixes.change_article(article, given["fix"], given["text"], by=request.actor),
            request.path,
        )
    return None


def _sentence_of_the_week(merchant: Merchant) -> str:
    rollup.update_counts(merchant)
    return agenda.sentence(figures(Period.of(merchant)))
