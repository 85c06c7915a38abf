"""Text leaves for an outside model only with the merchant's consent, and within its monthly budget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import F, Sum

from knowledge.ai.endpoint import Unavailable
from knowledge.models import ModelUsage
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope


@dataclass
class Call:
    tokens: int  # An estimate, until the endpoint says.


def monthly_budget(merchant: Merchant) -> int:
    return settings.AI_MONTHLY_TOKENS if merchant.ai_budget is None else merchant.ai_budget


def this_month(merchant: Merchant) -> dict[str, Any]:
    return {"month": merchant.clock.today().replace(day=1)}


@contextmanager
def metered(merchant: Merchant, purpose: str, characters: int) -> Iterator[Call]:
    """Wraps one call to an outside model. A character is about a token in Chinese."""
    if not merchant.ai_consent:
        raise Unavailable("the merchant has not agreed")
    with merchant_scope(merchant):
        spent = ModelUsage.objects.filter(**this_month(merchant)).aggregate(all=Sum("tokens"))["all"] or 0
    if spent + characters > monthly_budget(merchant):
        raise Unavailable("this month's budget is spent")
    call, started, failed = Call(characters), time.monotonic(), True
    try:
        yield call
        failed = False
    finally:
        with merchant_scope(merchant):
            usage, _ = ModelUsage.objects.get_or_create(purpose=purpose, **this_month(merchant))
            ModelUsage.objects.filter(pk=usage.pk).update(
                calls=F("calls") + 1,
                failures=F("failures") + int(failed),
                tokens=F("tokens") + (0 if failed else call.tokens),
                milliseconds=F("milliseconds") + round((time.monotonic() - started) * 1000),
            )


def tokens_reported(answer: dict[str, object], estimate: int) -> int:
    usage = answer.get("usage")
    total = usage.get("total_tokens") if isinstance(usage, dict) else None
    return total if isinstance(total, int) and 0 < total < 10**8 else estimate
