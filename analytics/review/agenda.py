"""The week in one sentence, and the ten things most worth doing."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from analytics.metrics.rates import Rate, live_articles
from analytics.review import gaps
from knowledge.articles.quoted_facts import missing_facts
from knowledge.changes import diff_change, may_approve
from knowledge.models import Article, ChangeSet, State
from knowledge.models.articles import expired, overdue
from knowledge.tenants.actors import Actor
from knowledge.tenants.shops import first_shop
from support.models import RISK_REASONS, Feedback, Ticket

MOST_TASKS = 10
ENDS_SOON = timedelta(days=3)
MANY_HITS, MANY_BAD_VOTES = 5, 3
Task = tuple[str, Any]


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def sentence(rates: dict[str, Rate]) -> str:
    hit, useful = rates["hit"], rates["useful"]
    if not hit.denominator:
        return _("No customer asked anything.")
    counts = {
        "asked": hit.denominator,
        "answered": hit.numerator,
        "disliked": useful.denominator - useful.numerator,
    }
    return (
        _(
            "Customers asked %(asked)d questions; the bot answered %(answered)d, and %(disliked)d of those were voted not useful."
        )
        % counts
    )


def ending_soon() -> QuerySet[Article]:
    now = timezone.now()
    return live_articles(now).filter(valid_until__lte=now + ENDS_SOON).order_by("valid_until")


def due_for_a_check() -> QuerySet[Article]:
    now = timezone.now()
    return live_articles(now).filter(overdue(now)).exclude(expired(now)).order_by("checked_at")


def _disliked(writable: Q) -> Iterator[tuple[Article, list[Feedback]]]:
    """By votes on the current text only, so that a rewrite starts afresh."""
    votes = Feedback.objects.filter(
        Q(
            useful=False,
            looked_into=False,
            at__gt=timezone.now() - gaps.WINDOW,
            turn__conversation__is_test=False,
        ),
        turn__citations__version=F("turn__citations__article__version"),
    ).annotate(article_id=F("turn__citations__article"))
    counted = (
        votes.values("article_id").annotate(bad=Count("pk")).filter(bad__gte=MANY_BAD_VOTES).order_by("-bad")
    )
    for row in counted:
        if (
            article := live_articles(timezone.now())
            .filter(writable, pk=row["article_id"], usage__hits__gte=MANY_HITS)
            .first()
        ):
            yield (
                article,
                list(votes.filter(article_id=article.pk).select_related("turn").order_by("-pk")[:5]),
            )


def _all_tasks(actor: Actor) -> Iterator[Task]:
    shop, writable = first_shop(actor.merchant), actor.writable
    cases = Ticket.objects.filter(closed_at=None, reason__in=RISK_REASONS, conversation__is_test=False)
    yield from (("safety", ticket) for ticket in cases.order_by("priority", "opened_at")[:MOST_TASKS])
    for change_set in ChangeSet.objects.filter(state=State.PENDING).order_by("pk")[:MOST_TASKS]:
        # A long set is approved on its own page, where all of it can be read.
        yield (
            "approval",
            (
                change_set,
                diff_change(change_set.changes.get()) if change_set.size == 1 else None,
                may_approve(change_set, actor),
            ),
        )
    yield from (("fact", item) for item in missing_facts().items())
    yield from (("ending", article) for article in ending_soon().filter(writable)[:MOST_TASKS])
    # Gaps never run out, so they leave room for what follows.
    later = [
        *islice((("disliked", item) for item in _disliked(writable)), 2),
        *(("check", a) for a in due_for_a_check().filter(writable)[:MOST_TASKS]),
    ]
    frequent = gaps.groups(shop, at_least=2)
    yield from (("gap", group) for group in islice(frequent, MOST_TASKS - min(len(later), 4)))
    yield from later


def tasks(actor: Actor) -> list[Task]:
    """A shop is given none about head office's articles."""
    return list(islice(_all_tasks(actor), MOST_TASKS))
