"""Tells the user what became of a proposal or an undo, and redirects."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from knowledge.changes import ProposalResult

# The session key for a waiting change set's id, and where to go once it is decided.
ONWARD = "after_approval"
MAX_NAMES_SHOWN = 20


def redirect_after_proposal(request: HttpRequest, result: ProposalResult, onward: str) -> HttpResponse:
    """Say what became of a proposal. What waits is shown, so that a sole owner can confirm it there."""
    if result.applied and result.waiting:
        messages.info(request, _("Part of it is saved and in effect. The rest is not yet."))
    elif result.applied:
        messages.success(request, _("Saved. It takes effect at once."))
    if result.waiting:
        messages.warning(request, _("This is a sensitive change, so it needs approval first."))
        change_set_id = result.waiting[0].change_set_id
        request.session[ONWARD] = (change_set_id, onward)
        return redirect("admin:change_set", change_set_id)
    if not result.applied:
        messages.info(request, _("Nothing was changed."))
    return redirect(onward)


def redirect_after_undo(
    request: HttpRequest, result: ProposalResult, edited_since: list[str], onward: str
) -> HttpResponse:
    if edited_since:
        names = "、".join(edited_since[:MAX_NAMES_SHOWN])
        messages.warning(request, _("These were edited since, and are kept: %s") % names)
    return redirect_after_proposal(request, result, onward)
