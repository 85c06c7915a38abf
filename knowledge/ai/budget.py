"""Text leaves for an outside model only with the merchant's consent, and within its monthly budget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import F, Sum

from knowledge.ai.endpoint import Failure, Unavailable
from knowledge.models import ModelUsage
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope

IMPLAUSIBLE_TOKENS = 10**8  # An endpoint that reports this many for one call is not believed.


@dataclass
class Call:
    tokens: int  # An estimate, until the endpoint says.


def monthly_budget(merchant: Merchant) -> int:
    return settings.AI_MONTHLY_TOKENS if merchant.ai_budget is None else merchant.ai_budget


def this_month(merchant: Merchant) -> dict[str, Any]:
    """Return the lookup for the `ModelUsage` rows of the merchant's current month."""
    return {"month": merchant.clock.today().replace(day=1)}


@contextmanager
def metered(merchant: Merchant, purpose: str, characters: int) -> Iterator[Call]:
    """Check the consent and the budget before one call to an outside model, and record its usage afterwards.

    The characters stand in for tokens, since a character is about a token in Chinese.
    """
    if not merchant.ai_consent:
        raise Unavailable("the merchant has not agreed")
    with merchant_scope(merchant):
        spent = ModelUsage.objects.filter(**this_month(merchant)).aggregate(all=Sum("tokens"))["all"] or 0
    if spent + characters > monthly_budget(merchant):
        raise Unavailable("this month's budget is spent", Failure.OVER_BUDGET)
    call = Call(characters)
    started = time.monotonic()
    failed = True
    try:
        yield call
        failed = False
    finally:
        _record_usage(merchant, purpose, call, started=started, failed=failed)


def _record_usage(merchant: Merchant, purpose: str, call: Call, *, started: float, failed: bool) -> None:
    with merchant_scope(merchant):
        usage, _ = ModelUsage.objects.get_or_create(purpose=purpose, **this_month(merchant))
        ModelUsage.objects.filter(pk=usage.pk).update(
            calls=F("calls") + 1,
            failures=F("failures") + int(failed),
            tokens=F("tokens") + (0 if failed else call.tokens),
            milliseconds=F("milliseconds") + round((time.monotonic() - started) * 1000),
        )


def tokens_reported(answer: dict[str, object], estimate: int) -> int:
    """Return the tokens that an endpoint's answer says it used, or the estimate if it gives no sound number."""
    usage = answer.get("usage")
    total = usage.get("total_tokens") if isinstance(usage, dict) else None
    return total if isinstance(total, int) and 0 < total < IMPLAUSIBLE_TOKENS else estimate
