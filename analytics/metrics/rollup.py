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

_USE = {
    "hits": Count("pk"),
    "useful": Count("pk", Q(turn__outcome=Outcome.ANSWERED, turn__feedback__useful=True)),
    "not_useful": Count("pk", Q(turn__outcome=Outcome.ANSWERED, turn__feedback__useful=False)),
}


@transaction.atomic
@all_shops()
def update_counts(merchant: Merchant) -> None:
    advisory_lock("figures", merchant.pk)
    now, changed = timezone.now(), Conversation.objects.filter(counted=False, is_test=False)
    # The flag is set before counting, under a row lock: a write that comes later clears it again.
    rows = list(changed.select_for_update(no_key=True, skip_locked=True).values_list("pk", "business_date"))
    if rows:
        # One that is still going stays uncounted, since its end is no write.
        has_ended = Case(When(ongoing(now), then=False), default=True)
        changed.filter(pk__in=[pk for pk, _day in rows]).update(counted=has_ended, score=definitions.score())
        _count({day for _pk, day in rows})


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
    cited = Citation.objects.filter(turn__conversation__in=live).values("article").annotate(**_USE)
    counts: dict[int, Any] = {row["article"]: row for row in cited}
    for usage in counters:
        for name in _USE:
            setattr(usage, name, counts.get(usage.pk, {}).get(name, 0))
    Usage.objects.bulk_update(counters, list(_USE), batch_size=500)


def _count(days: set[date]) -> None:
    def per_day(rows: Any, path: str, *more: str) -> Any:
        live = rows.filter(**{f"{path}is_test": False, f"{path}business_date__in": days})
        return live.values(*more, day=F(f"{path}business_date"), place=F(f"{path}shop")).order_by()

    def tally(conditions: dict[str, Q]) -> dict[str, Count]:
        return {name: Count("pk", condition) for name, condition in conditions.items()}

    counts: dict[tuple[date, int], dict[str, float]] = defaultdict(dict)
    waits = {"replied": Count("first_reply_at"), "waited": Sum(F("first_reply_at") - F("opened_at"))}
    for row in (
        *per_day(Turn.objects, "conversation__").annotate(**tally(definitions.TURNS)),
        *per_day(Conversation.objects, "").annotate(**tally(definitions.conversations(timezone.now()))),
        *per_day(Ticket.objects.exclude(first_reply_at=None), "conversation__").annotate(**waits),
    ):
        key = row.pop("day"), row.pop("place")
        counts[key] |= row | ({"waited": row["waited"].total_seconds()} if "waited" in row else {})
    cited = per_day(Citation.objects, "turn__conversation__", "article_id", "version").annotate(**_USE)
    ShopDay.objects.filter(date__in=days).delete()
    ArticleDay.objects.filter(date__in=days).delete()
    ShopDay.objects.bulk_create(
        ShopDay(date=day, shop_id=shop, counts=found) for (day, shop), found in counts.items()
    )
    ArticleDay.objects.bulk_create(
        (ArticleDay(date=row.pop("day"), shop_id=row.pop("place"), **row) for row in cited), batch_size=2000
    )
