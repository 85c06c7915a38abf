"""The home page."""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from analytics.metrics import Period, figures
from knowledge.admin import setup
from knowledge.tenants.actors import Right
from knowledge.tenants.admin.forms import whole_number
from knowledge.tenants.admin.site import MenuItem, PageRequest, show, site

site.menu.append(MenuItem(0, _("Home"), "home", "admin:index", Right.VIEW, on_tab_bar=True))

PERIODS = {1: _("Today"), 7: _("Last 7 days"), 30: _("Last 30 days")}
TILES = {
    "hit": (_("Hit rate"), _("Questions that got an answer")),
    "useful": (_("Useful rate"), _("Votes that said it helped")),
    "fallback": (_("Fallback rate"), _("Questions the bot did not know")),
    "stale": (_("Stale rate"), _("Answers expired or due for a check")),
    "resolution": (_("Resolution rate"), _("Conversations the bot settled alone")),
}


@site.page("", "index", Right.VIEW)
def dashboard(request: PageRequest) -> HttpResponse:
    merchant = request.actor.merchant
    can_set_up = request.actor.can(Right.APPROVE) and setup.is_unfinished()
    if can_set_up and not request.session.get("offered_setup"):
        request.session["offered_setup"] = True
        return redirect("admin:setup")
    days = whole_number(request.GET, "days") or 7
    days = days if days in PERIODS else 7
    found = figures(Period.of(merchant.clock, merchant.clock.today() - timedelta(days=days - 1)))
    return show(
        request,
        "analytics/dashboard.html",
        merchant.name,
        can_set_up=can_set_up,
        days=days,
        choices=[{"days": number, "label": label} for number, label in PERIODS.items()],
        figures=found,
        tiles=[
            {"name": n, "label": label, "meaning": meaning, "rate": found[n]}
            for n, (label, meaning) in TILES.items()
        ],
    )
