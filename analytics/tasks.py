"""What happens by the calendar. Each run does whatever is due and not yet done, in the merchant's time zone."""

from contextlib import suppress
from datetime import date, timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from analytics.metrics import rollup
from analytics.metrics.rates import Period, Rate, figures, stale
from analytics.models import Sent, ShopDay, StaleDay, Week
from analytics.review import agenda
from knowledge.jobs import one_at_a_time
from knowledge.models import Article
from knowledge.tenants.exceptions import Busy
from knowledge.tenants.locks import claim
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope
from support.alerts.events import defuse, desk_address, queue
from support.models import AlertChannel

WAKING_HOURS = range(10, 22)
WEEK = timedelta(days=7)


@shared_task
@one_at_a_time
def keep_calendar() -> None:
    for merchant in Merchant.objects.all():
        with suppress(Busy):
            keep_calendar_of(merchant)


def keep_calendar_of(merchant: Merchant) -> None:
    with merchant_scope(merchant), translation.override(settings.LANGUAGE_CODE):
        if claim("calendar", merchant.pk):
            rollup.update_counts(merchant)
            today = merchant.clock.today()
            _snapshot(merchant, today)
            _close_weeks(merchant, today)
            if timezone.localtime().hour in WAKING_HOURS and AlertChannel.objects.exists():
                _remind(merchant, today)


def _snapshot(merchant: Merchant, today: date) -> None:
    """Today's is rewritten until the day ends. A missed day is judged by the clock then and the articles now."""
    latest = StaleDay.objects.order_by("date").last()
    first = max(latest.date + timedelta(days=1), today - timedelta(days=60)) if latest else today
    for day in {today, *(first + timedelta(days=n) for n in range((today - first).days))}:
        rate = stale(min(merchant.clock.end_of(day), timezone.now()))
        StaleDay.objects.update_or_create(
            date=day, defaults={"stale": rate.numerator, "published": rate.denominator}
        )


def _close_weeks(merchant: Merchant, today: date) -> None:
    # Two hours' grace lets Sunday night's last conversations end.
    this_monday = agenda.monday_of(merchant.clock.date_of(timezone.now() - timedelta(hours=2)))
    latest, first_day = Week.objects.order_by("monday").last(), ShopDay.objects.order_by("date").first()
    monday = latest.monday + WEEK if latest else agenda.monday_of(first_day.date if first_day else today)
    while monday < this_monday:
        found = figures(Period(merchant, monday, monday + timedelta(days=6)))
        rates = {
            name: [rate.numerator, rate.denominator] for name, rate in found.items() if isinstance(rate, Rate)
        }
        Week.objects.create(monday=monday, rates=rates)
        monday += WEEK


def _is_new(key: str) -> bool:
    return Sent.objects.get_or_create(key=key)[1]


def _remind(merchant: Merchant, today: date) -> None:
    def titles(articles: list[Article]) -> str:
        return defuse("、".join(article.title[:20] for article in articles[:8])) + "…" * (len(articles) > 8)

    lines = []
    week = Week.objects.filter(monday=agenda.monday_of(today) - WEEK).first()
    if week and _is_new(f"digest {week.monday}"):
        lines.append(
            _("Last week: %s") % agenda.sentence({name: Rate(*pair) for name, pair in week.rates.items()})
        )
    if ending := [a for a in agenda.ending_soon() if _is_new(f"ends {a.pk} {a.valid_until}")]:
        lines.append(_("Ending soon or ended; extend or take down: %s") % titles(ending))
    if due := [a for a in agenda.due_for_a_check() if _is_new(f"check {a.pk} {a.checked_at}")]:
        lines.append(_("Due for a check: %s") % titles(due))
    if lines:
        link = desk_address("admin:review")
        queue(
            AlertChannel.objects.filter(shop=None), "\n".join([f"【{defuse(merchant.name)}】", *lines, link])
        )
