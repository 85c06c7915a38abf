"""The home page."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analytics.metrics import definitions, rates, rollup
from analytics.metrics.rates import Period, Rate
from analytics.models import ArticleDay
from analytics.views.periods import as_query, period_asked
from knowledge.import_export.exporter import as_csv
from knowledge.models import Article
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.models import Shop
from knowledge.views import panels, setup
from knowledge.views.import_export import download
from knowledge.web.decorators import merchant_page
from knowledge.web.site import PageRequest, render_page

PERIODS = {1: _("Today"), 7: _("Last 7 days"), 30: _("Last 30 days")}
TILES = {
    "hit": (_("Hit rate"), _("Questions that got an answer")),
    "useful": (_("Useful rate"), _("Votes that said it helped")),
    "fallback": (_("Fallback rate"), _("Questions the bot did not know")),
    "stale": (_("Stale rate"), _("Answers expired or due for a check")),
    "resolution": (_("Resolution rate"), _("Conversations the bot settled alone")),
}
LOWER_IS_BETTER = ("fallback", "stale")
LISTED = 5


def _daily_rates(period: Period) -> dict[Any, dict[str, Rate]]:
    days = {day: rates.rates_of(counts) for day, counts in rates.daily_counts(period).items()}
    for snapshot in rates.stale_days(period):
        days.setdefault(snapshot.date, {})["stale"] = Rate(snapshot.stale, snapshot.published)
    return dict(sorted(days.items()))


def _trend(name: str, period: Period, days: dict[Any, dict[str, Rate]]) -> str:
    """The points of a line in a 100 by 30 box, from 0% at the bottom to 100% at the top."""
    known = [(day, rates[name].rate) for day, rates in days.items() if name in rates]
    span = max(period.length.days - 1, 1)
    points = [
        f"{(day - period.first).days / span * 100:.1f},{29 - rate * 28:.1f}"
        for day, rate in known
        if rate is not None
    ]
    return " ".join(points) if len(points) > 1 else ""


def _tiles(period: Period, found: dict[str, Any]) -> Sequence[dict[str, Any]]:
    earlier, days, tiles = rates.figures(period.before), _daily_rates(period), []
    for name, (label, meaning) in TILES.items():
        now, then = found[name].rate, earlier[name].rate
        change = None if now is None or then is None else round(100 * (now - then))
        if name == "stale":
            link = reverse("admin:articles") + "?status=stale"
        else:
            shown = definitions.RATES[name][0 if name in ("hit", "fallback") else 1]
            link = f"{reverse('admin:evidence')}?{as_query(period)}&count={shown}"
        tile = {
            "name": name,
            "label": label,
            "meaning": meaning,
            "rate": found[name],
            "link": link,
            "change": change,
        }
        tiles.append(
            tile
            | {
                "trend": _trend(name, period, days),
                "is_better": (change or 0) * (-1 if name in LOWER_IS_BETTER else 1) > 0,
            }
        )
    return tiles


@merchant_page(Permission.VIEW)
def dashboard(request: PageRequest) -> HttpResponse:
    can_set_up = request.actor.can(Permission.APPROVE | Permission.HEAD_OFFICE) and setup.is_unfinished()
    if can_set_up and not request.session.get("offered_setup"):
        request.session["offered_setup"] = True
        return redirect("admin:setup")
    period = period_asked(request)
    rollup.update_counts(period.merchant)
    found, by = rates.figures(period), rates.breakdowns(period)
    return render_page(
        request,
        "analytics/dashboard.html",
        period.shop or period.merchant.name,
        can_set_up=can_set_up,
        period=period,
        query=as_query(period),
        choices=PERIODS,
        shops=list(Shop.objects.order_by("code")),
        figures=found,
        tiles=_tiles(period, found),
        reply_minutes=None
        if found["first_reply_seconds"] is None
        else max(round(found["first_reply_seconds"] / 60), 1),
        tables=[
            (_("By category"), "category", by["category"]),
            (_("By tag"), "tag", [tally for tally in by["tag"] if tally.hits][: LISTED + 1]),
            (_("Most used"), "article", [tally for tally in by["article"] if tally.hits][:LISTED]),
            (
                _("Most disliked"),
                "article",
                sorted((t for t in by["article"] if t.not_useful), key=lambda t: -t.not_useful)[:LISTED],
            ),
        ],
        unused=rates.unused(period),
    )


@merchant_page(Permission.VIEW)
def export(request: PageRequest) -> HttpResponse:
    period = period_asked(request)
    rollup.update_counts(period.merchant)
    rows: list[list[Any]] = [[_("Date"), _("Figure"), _("Count"), _("Out of")]]
    for day, figures in _daily_rates(period).items():
        rows += [
            [day, TILES[name][0], figures[name].numerator, figures[name].denominator]
            for name in TILES
            if name in figures
        ]
    for kind, label in (("category", _("Category")), ("tag", _("Tags")), ("article", _("Answers"))):
        rows += [[], [label, _("Hits"), _("Not useful"), _("Last update")]]
        rows += [
            [t.label, t.hits, t.not_useful, period.merchant.clock.date_of(t.updated_at)]
            for t in rates.breakdowns(period)[kind]
        ]
    return download(as_csv(rows), f"{period.merchant.slug}-{period.first}-{period.last}.csv")


def usage_panel(article: Article, actor: Actor) -> panels.Panel:
    rollup.update_counts(actor.merchant)
    rows = ArticleDay.objects.filter(article=article).values("version").annotate(**rates.ARTICLE_SUMS)
    return panels.Panel("analytics/versions.html", list(rows.order_by("-version")))
