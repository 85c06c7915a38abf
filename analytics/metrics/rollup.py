"""Keeps the daily counts current. Every write to a conversation clears its `counted` flag."""

from collections import defaultdict
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, F, Q, Sum, When
from django.utils import timezone

from analytics.metrics import definitions
from analytics.models import ArticleDay, ShopDay
from knowledge.models import Article, Usage
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import all_shops
from support.models import Citation, Conversation, Outcome, Ticket, Turn, ongoing

_USAGE_COUNTS = {
    "hits": Count("pk"),
    "useful": Count("pk", Q(turn__outcome=Outcome.ANSWERED, turn__feedback__useful=True)),
    "not_useful": Count("pk", Q(turn__outcome=Outcome.ANSWERED, turn__feedback__useful=False)),
}


@transaction.atomic
@all_shops()
def update_counts(merchant: Merchant) -> None:
    """Score the conversations that changed, and rebuild the counts of their days."""
    advisory_lock("figures", merchant.pk)
    now = timezone.now()
    changed = Conversation.objects.filter(counted=False, is_test=False)
    # The flag is set before counting, under a row lock: a write that comes later clears it again.
    rows = list(changed.select_for_update(no_key=True, skip_locked=True).values_list("pk", "business_date"))
    if rows:
        # An ongoing conversation stays uncounted, because nothing is written when it ends.
        has_ended = Case(When(ongoing(now), then=False), default=True)
        changed.filter(pk__in=[pk for pk, _day in rows]).update(counted=has_ended, score=definitions.score())
        _rebuild_days({day for _pk, day in rows})


@transaction.atomic
def recount(merchant: Merchant) -> None:
    """Make the daily counts and the articles' counters again from the turns and votes."""
    live = Conversation.objects.filter(is_test=False)
    live.update(counted=False)
    ShopDay.objects.all().delete()
    ArticleDay.objects.all().delete()
    update_counts(merchant)
    Usage.objects.bulk_create(
        (Usage(article_id=pk) for pk in Article.objects.values_list("pk", flat=True)), ignore_conflicts=True
    )
    # Locked first, so that a turn in flight is either counted here or adds itself afterwards.
    counters = list(Usage.objects.select_for_update().order_by("pk"))
    cited = Citation.objects.filter(turn__conversation__in=live).values("article").annotate(**_USAGE_COUNTS)
    counts: dict[int, Any] = {row["article"]: row for row in cited}
    for usage in counters:
        for name in _USAGE_COUNTS:
            setattr(usage, name, counts.get(usage.pk, {}).get(name, 0))
    Usage.objects.bulk_update(counters, list(_USAGE_COUNTS), batch_size=500)


def _per_day(rows: Any, path: str, days: set[date], *fields: str) -> Any:
    """Group the rows of real conversations by day, shop and `fields`. `path` leads to a row's conversation."""
    live = rows.filter(**{f"{path}is_test": False, f"{path}business_date__in": days})
    return live.values(*fields, day=F(f"{path}business_date"), place=F(f"{path}shop")).order_by()


def _as_counts(conditions: dict[str, Q]) -> dict[str, Count]:
    return {name: Count("pk", condition) for name, condition in conditions.items()}


def _shop_counts(days: set[date]) -> dict[tuple[date, int], dict[str, float]]:
    """Return the counts of turns, conversations and tickets, by day and shop."""
    counts: dict[tuple[date, int], dict[str, float]] = defaultdict(dict)
    waits = {"replied": Count("first_reply_at"), "waited": Sum(F("first_reply_at") - F("opened_at"))}
    turns = _per_day(Turn.objects, "conversation__", days)
    conversations = _per_day(Conversation.objects, "", days)
    tickets = _per_day(Ticket.objects.exclude(first_reply_at=None), "conversation__", days)
    for row in (
        *turns.annotate(**_as_counts(definitions.TURNS)),
        *conversations.annotate(**_as_counts(definitions.conversations(timezone.now()))),
        *tickets.annotate(**waits),
    ):
        day = row.pop("day")
        shop_id = row.pop("place")
        if "waited" in row:
            row["waited"] = row["waited"].total_seconds()
        counts[day, shop_id] |= row
    return counts


def _rebuild_days(days: set[date]) -> None:
    """Replace the `ShopDay` and `ArticleDay` rows of these days."""
    counts = _shop_counts(days)
    citations = _per_day(Citation.objects, "turn__conversation__", days, "article_id", "version")
    cited = citations.annotate(**_USAGE_COUNTS)
    ShopDay.objects.filter(date__in=days).delete()
    ArticleDay.objects.filter(date__in=days).delete()
    ShopDay.objects.bulk_create(
        ShopDay(date=day, shop_id=shop, counts=found) for (day, shop), found in counts.items()
    )
    ArticleDay.objects.bulk_create(
        (ArticleDay(date=row.pop("day"), shop_id=row.pop("place"), **row) for row in cited), batch_size=2000
    )
