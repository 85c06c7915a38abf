"""The current merchant: the only one whose rows PostgreSQL shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from django.db import connection, transaction
from django.utils import timezone


class Tenant(Protocol):
    pk: int
    time_zone: str


_current: ContextVar[int | None] = ContextVar("merchant", default=None)


def current_merchant_id() -> int | None:
    return _current.get()


@contextmanager
def inside(merchant: Tenant) -> Iterator[None]:
    """One transaction in which only this merchant's rows exist, in the merchant's time zone."""
    outer, nested = _current.get(), connection.in_atomic_block
    token = _current.set(merchant.pk)
    try:
        with transaction.atomic(), timezone.override(merchant.time_zone):
            _apply(merchant.pk)
            yield
            # A rollback restores the setting by itself; a released savepoint does not.
            if nested and not connection.needs_rollback:
                _apply(outer)
    finally:
        _current.reset(token)


def _apply(merchant_id: int | None) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('app.merchant', %s, true)", [str(merchant_id or "")])
