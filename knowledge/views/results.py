from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from knowledge.changes import ProposalResult

ONWARD = "after_approval"


def redirect_after_proposal(request: HttpRequest, outcome: ProposalResult, onward: str) -> HttpResponse:
    """Say what became of a proposal. What waits is shown, so that a sole owner can confirm it there."""
    if outcome.applied:
        messages.success(request, _("Saved. It takes effect at once."))
    if outcome.waiting:
        messages.warning(request, _("This is a sensitive change, so it needs approval first."))
        request.session[ONWARD] = (outcome.waiting[0].change_set_id, onward)
        return redirect("admin:change_set", outcome.waiting[0].change_set_id)
    if not outcome.applied:
        messages.info(request, _("Nothing was changed."))
    return redirect(onward)


def redirect_after_undo(
    request: HttpRequest, outcome: ProposalResult, edited_since: list[str], onward: str
) -> HttpResponse:
    if edited_since:
        messages.warning(
            request, _("These were edited since, and are kept: %s") % "、".join(edited_since[:20])
        )
    return redirect_after_proposal(request, outcome, onward)
