"""The messages behind a count of complaints or praise, where a wrongly read one is corrected."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analytics.metrics.rates import Period
from analytics.review import voices
from knowledge.tenants.actors import Permission
from knowledge.web.decorators import merchant_page
from knowledge.web.fields import printable
from knowledge.web.forms import whole_number
from knowledge.web.site import PageRequest, render_page
from support.bot import corrections
from support.models import Act, Correction, Turn

LISTED = 50
CHOICES = [Act.COMPLAINT, Act.PRAISE, Act.QUESTION, Act.REQUEST, Act.SMALLTALK]


@merchant_page(Permission.VIEW, post=Permission.EDIT)
def what_customers_said(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        _correct_or_forget(request)
        return redirect(request.get_full_path())
    act = Act.PRAISE if request.GET.get("act") == Act.PRAISE else Act.COMPLAINT
    topic = printable(request.GET.get("topic", ""))
    turns = voices.turns_in(Period.of(request.actor.merchant), act, topic).exclude(text="")
    return render_page(
        request,
        "analytics/voices.html",
        f"{act.label} · {voices.name_of(topic)}" if topic else act.label,
        turns=turns.order_by("-pk")[:LISTED],
        choices=[choice for choice in CHOICES if choice != act],
        corrections=Correction.objects.order_by("-pk")[:LISTED],
        back=reverse("admin:review"),
    )


def _correct_or_forget(request: PageRequest) -> None:
    if correction_id := whole_number(request.POST, "forget"):
        corrections.forget(correction_id, by=request.actor)
        messages.success(request, _("That correction is withdrawn."))
    elif request.POST.get("act") in CHOICES:
        turns = Turn.objects.filter(pk=whole_number(request.POST, "turn") or 0)
        voices.correct(turns, Act(request.POST["act"]), by=request.actor)
        messages.success(request, _("Noted. The bot will read such messages that way from now on."))
