"""Reads a period from a page's query string, and writes one back."""

from datetime import date, timedelta

from django import forms
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from analytics.metrics.rates import DEFAULT_DAYS, MAX_DAYS, Period
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.shops import find_shop
from knowledge.web.forms import DateInput
from knowledge.web.site import PageRequest

# Bounds on the last day, which keep date arithmetic from overflowing.
EARLIEST = date(2000, 1, 1)
LATEST = date(3000, 1, 1)


class PeriodForm(forms.Form):
    days = forms.IntegerField(min_value=1, max_value=MAX_DAYS, required=False)
    first = forms.DateField(required=False, widget=DateInput)
    last = forms.DateField(required=False, widget=DateInput)
    shop = forms.CharField(required=False)


def period_asked(request: PageRequest) -> Period:
    form = PeriodForm(request.GET)
    merchant = request.actor.merchant
    if form.is_valid():
        asked = form.cleaned_data
        shop = find_shop(merchant, asked["shop"], even_closed=True) if asked["shop"] else None
        last = asked["last"] or (shop or merchant).clock.today()
        if EARLIEST < last < LATEST:
            first = asked["first"] or last - timedelta(days=(asked["days"] or DEFAULT_DAYS) - 1)
            return Period.of(merchant, first, last, shop)
    raise UserError(_("Choose a period of at most 366 days."))


def as_query(period: Period) -> str:
    return urlencode(
        {
            "first": str(period.first),
            "last": str(period.last),
            "shop": period.shop.code if period.shop else "",
        }
    )
