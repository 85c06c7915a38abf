"""The current merchant, and perhaps some of its shops: the only ones whose rows PostgreSQL shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, Protocol

from django.db import connection, transaction
from django.utils import timezone


class Tenant(Protocol):
    pk: int
    time_zone: str
    limited_to: tuple[int, ...]


class Scope(NamedTuple):
    merchant_id: int | None = None
    shop_ids: tuple[int, ...] = ()  # Empty means all.


_current = ContextVar("scope", default=Scope())  # noqa: B039 (it is a tuple)


def current_merchant_id() -> int | None:
    return _current.get().merchant_id


def current_shop_id() -> int | None:
    """What a limited actor writes is filed under its first shop, and head office's under none."""
    return next(iter(_current.get().shop_ids), None)


@contextmanager
def inside(merchant: Tenant) -> Iterator[None]:
    """One transaction in which only this merchant's rows exist, in the merchant's time zone."""
    with _applied(Scope(merchant.pk, merchant.limited_to)), timezone.override(merchant.time_zone):
        yield


@contextmanager
def all_shops() -> Iterator[None]:
    """Lifts the limit to some shops, for what they all share: caches, counts and unique names."""
    if not _current.get().shop_ids:
        yield
        return
    with _applied(Scope(current_merchant_id())):
        yield


@contextmanager
def _applied(scope: Scope) -> Iterator[None]:
    outer, nested = _current.get(), connection.in_atomic_block
    token = _current.set(scope)
    try:
        with transaction.atomic():
            _apply(scope)
            yield
            # A rollback restores the setting by itself; a released savepoint does not.
            if nested and not connection.needs_rollback:
                _apply(outer)
    finally:
        _current.reset(token)


def _apply(scope: Scope) -> None:
    # The shop policies inflate the planner's estimates, and it would then spend seconds compiling.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config('app.merchant', %s, true), set_config('app.shops', %s, true), set_config('jit', 'off', true)",
            [str(scope.merchant_id or ""), ",".join(map(str, scope.shop_ids))],
        )
