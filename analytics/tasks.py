"""The scheduled work. Each run does whatever is due and not yet done, in the merchant's time zone."""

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
GRACE = timedelta(hours=2)  # Lets Sunday night's last conversations end before their week is closed.
MAX_CATCH_UP = timedelta(days=60)
MAX_TITLES = 8
MAX_TITLE_LENGTH = 20


@shared_task
@one_at_a_time
def keep_calendar() -> None:
    for merchant in Merchant.objects.all():
        with suppress(Busy):
            keep_calendar_of(merchant)


def keep_calendar_of(merchant: Merchant) -> None:
    """Update a merchant's counts and snapshots, and queue the reminders that are due."""
    with merchant_scope(merchant), translation.override(settings.LANGUAGE_CODE):
        if claim("calendar", merchant.pk):
            rollup.update_counts(merchant)
            today = merchant.clock.today()
            _save_stale_days(merchant, today)
            _save_finished_weeks(merchant, today)
            if timezone.localtime().hour in WAKING_HOURS and AlertChannel.objects.exists():
                _queue_reminders(merchant, today)


def _save_stale_days(merchant: Merchant, today: date) -> None:
    """Save the stale rate of today and of any missed day.

    Today's is rewritten until the day ends. A missed day is judged by the clock then and the articles now.
    """
    latest = StaleDay.objects.order_by("date").last()
    first = max(latest.date + timedelta(days=1), today - MAX_CATCH_UP) if latest else today
    missed = [first + timedelta(days=n) for n in range((today - first).days)]
    for day in {today, *missed}:
        rate = stale(min(merchant.clock.end_of(day), timezone.now()))
        StaleDay.objects.update_or_create(
            date=day, defaults={"stale": rate.numerator, "published": rate.denominator}
        )


def _save_finished_weeks(merchant: Merchant, today: date) -> None:
    this_monday = agenda.monday_of(merchant.clock.date_of(timezone.now() - GRACE))
    latest = Week.objects.order_by("monday").last()
    first_day = ShopDay.objects.order_by("date").first()
    first_monday = agenda.monday_of(first_day.date if first_day else today)
    monday = latest.monday + WEEK if latest else first_monday
    while monday < this_monday:
        found = figures(Period(merchant, monday, monday + timedelta(days=6)))
        rates = {
            name: [rate.numerator, rate.denominator] for name, rate in found.items() if isinstance(rate, Rate)
        }
        Week.objects.create(monday=monday, rates=rates)
        monday += WEEK


def _mark_sent(key: str) -> bool:
    """Record the message with this key as sent, and return whether it is the first time."""
    _sent, created = Sent.objects.get_or_create(key=key)
    return created


def _titles(articles: list[Article]) -> str:
    titles = defuse("、".join(article.title[:MAX_TITLE_LENGTH] for article in articles[:MAX_TITLES]))
    return f"{titles}…" if len(articles) > MAX_TITLES else titles


def _queue_reminders(merchant: Merchant, today: date) -> None:
    """Queue one message with last week's digest and the articles that need attention, each mentioned only once."""
    lines = []
    week = Week.objects.filter(monday=agenda.monday_of(today) - WEEK).first()
    if week and _mark_sent(f"digest {week.monday}"):
        rates = {name: Rate(*pair) for name, pair in week.rates.items()}
        lines.append(_("Last week: %s") % agenda.sentence(rates))
    ending = [
        article for article in agenda.ending_soon() if _mark_sent(f"ends {article.pk} {article.valid_until}")
    ]
    if ending:
        lines.append(_("Ending soon or ended; extend or take down: %s") % _titles(ending))
    due = [
        article
        for article in agenda.due_for_a_check()
        if _mark_sent(f"check {article.pk} {article.checked_at}")
    ]
    if due:
        lines.append(_("Due for a check: %s") % _titles(due))
    if lines:
        link = desk_address("admin:review")
        text = "\n".join([f"【{defuse(merchant.name)}】", *lines, link])
        queue(AlertChannel.objects.filter(shop=None), text)
