"""The pages that compare a chain's shops, and trace what one of them told a customer."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analytics.metrics import rollup
from analytics.metrics.rates import Rate, rates_of
from analytics.models import ShopDay
from analytics.views.dashboard import PERIODS, TILES
from analytics.views.periods import period_asked
from knowledge.tenants.actors import Permission
from knowledge.tenants.models import Shop
from knowledge.web.decorators import merchant_page
from knowledge.web.forms import DateInput
from knowledge.web.site import PageRequest, render_page
from support.desk.provenance import provenance
from support.models import Turn

COMPARED = ("hit", "useful", "resolution")
TRACE = _("Trace a reply")
TURNS_PER_PAGE = 20


class ShopRates(NamedTuple):
    shop: Shop
    rates: list[Rate]  # In the order of COMPARED.


def _worst_first(rate: Rate) -> tuple[bool, bool, float]:
    """Return a sort key that puts low rates first, but small samples last: a handful of questions says little."""
    return rate.small_sample, rate.rate is None, rate.rate or 0


@merchant_page(Permission.VIEW)
def compare(request: PageRequest) -> HttpResponse:
    period = period_asked(request)
    by = request.GET.get("by", "")
    rollup.update_counts(period.merchant)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for shop_id, day in ShopDay.objects.filter(period.holds()).values_list("shop", "counts"):
        counts[shop_id].update(day)
    shops = Shop.objects.filter(Q(closed_at=None) | Q(pk__in=counts)).order_by("code")
    rows = [ShopRates(shop, [rates_of(counts[shop.pk])[name] for name in COMPARED]) for shop in shops]
    column = COMPARED.index(by) if by in COMPARED else 0
    rows.sort(key=lambda row: _worst_first(row.rates[column]))
    columns = [(name, TILES[name].label) for name in COMPARED]
    context: dict[str, Any] = {
        "rows": rows,
        "columns": columns,
        "by": COMPARED[column],
        "period": period,
        "choices": PERIODS,
    }
    return render_page(
        request, "analytics/compare.html", _("Compare the shops"), back=reverse("admin:index"), **context
    )


class TraceForm(forms.Form):
    shop = forms.ModelChoiceField(
        Shop.objects.order_by("code"),
        label=_("Shop"),
        required=False,
        to_field_name="code",
        empty_label=_("All shops"),
    )
    day = forms.DateField(label=_("Business day"), required=False, widget=DateInput)
    words = forms.CharField(
        label=_("The customer's id, an order number, or words that were said"), required=False
    )


@merchant_page(Permission.SERVE)
def trace(request: PageRequest) -> HttpResponse:
    form = TraceForm(request.GET)
    turns = Turn.objects.none()
    if form.is_valid():
        shop = form.cleaned_data["shop"]
        day = form.cleaned_data["day"]
        words = form.cleaned_data["words"]
        wanted = {"conversation__shop": shop, "conversation__business_date": day}
        filters = {lookup: value for lookup, value in wanted.items() if value}
        turns = Turn.objects.filter(conversation__is_test=False, **filters)
        if words:
            theirs = Q(conversation__customer=words) | Q(conversation__reference=words)
            said = Q(text__icontains=words) | Q(response__reply__icontains=words)
            turns = turns.filter(theirs | said | Q(conversation__tickets__order_number=words)).distinct()
    paginator = Paginator(turns.select_related("conversation__shop").order_by("-at"), TURNS_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    rows = [(turn, provenance(turn)) for turn in page]
    return render_page(request, "analytics/trace.html", TRACE, form=form, page=page, rows=rows)
