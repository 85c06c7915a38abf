"""Staff judge the worst conversations, and a random few."""

from datetime import timedelta

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analytics.metrics.definitions import PENALTIES
from analytics.metrics.rates import Period
from analytics.views.evidence import with_first_words
from knowledge.tenants.actors import Right
from knowledge.web.forms import posted, refusals_shown_on
from knowledge.web.site import MenuItem, PageRequest, show, site
from support.desk.harvests import harvest_of
from support.desk.transcript import transcript
from support.desk.verdicts import judge
from support.models import Channel, Conversation, Verdict

TITLE = _("Spot checks")
WORST, RANDOM = 8, 4
site.menu.append(MenuItem(28, TITLE, "fact_check", "admin:quality", Right.SERVE))


@site.page("quality/", "quality", Right.SERVE)
def queue(request: PageRequest) -> HttpResponse:
    today = Period.of(request.actor.merchant).last
    waiting = Conversation.objects.filter(counted=True, verdict="", erased=False, score__isnull=False)
    waiting = waiting.filter(business_date__gt=today - timedelta(days=14)).exclude(channel=Channel.RETRIEVAL)
    worst = list(waiting.filter(score__lt=100).order_by("score", "-pk").values_list("pk", flat=True)[:WORST])
    sample = list(waiting.exclude(pk__in=worst).order_by("?").values_list("pk", flat=True)[:RANDOM])
    lists = [
        (label, with_first_words(waiting.filter(pk__in=ids)).order_by("score"))
        for label, ids in ((_("Lowest scores"), worst), (_("Picked at random"), sample))
    ]
    return show(
        request,
        "analytics/quality.html",
        TITLE,
        lists=lists,
        is_empty=not (worst or sample),
        penalties=PENALTIES,
    )


class VerdictForm(forms.Form):
    verdict = forms.TypedChoiceField(choices=Verdict.choices, coerce=Verdict)


@site.page("quality/<int:conversation_pk>/", "conversation", Right.SERVE)
def one_conversation(request: PageRequest, conversation_pk: int) -> HttpResponse:
    found = Conversation.objects.filter(pk=conversation_pk, is_test=False)
    conversation, form, back = (
        get_object_or_404(found),
        VerdictForm(posted(request)),
        reverse("admin:quality"),
    )
    if form.is_valid():
        with refusals_shown_on(form):
            judge(conversation, form.cleaned_data["verdict"], by=request.actor)
            return redirect(back)
    items = transcript(found, with_notes=True)
    return show(
        request,
        "analytics/conversation.html",
        _("Conversation"),
        conversation=conversation,
        items=items,
        harvest=harvest_of(conversation),
        form=form,
        back=back,
    )
