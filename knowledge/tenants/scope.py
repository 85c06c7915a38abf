"""Sets the current merchant, and perhaps some of its shops. PostgreSQL then shows only their rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, Protocol

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.utils import timezone
from psycopg.errors import LockNotAvailable

from knowledge import old_names
from knowledge.tenants.exceptions import Busy

# Every setting ends with the transaction, so none depends on which connection a pooler hands out.
# JIT is off because the shop policies inflate the planner's estimates, and it would spend seconds compiling.
APPLY_SCOPE = """
    SELECT set_config('app.merchant', %s, true), set_config('app.shops', %s, true),
        set_config('lock_timeout', %s, true), set_config('jit', 'off', true)
"""


class Tenant(Protocol):
    """What a scope needs of a `Merchant`, which cannot be imported here because the models import this module."""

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
    """Return the shop that new rows belong to: the scope's first shop, or None for head office."""
    return next(iter(_current.get().shop_ids), None)


@contextmanager
def merchant_scope(merchant: Tenant) -> Iterator[None]:
    """Open a transaction in which only this merchant's rows exist, and use the merchant's time zone."""
    with _scoped_transaction(Scope(merchant.pk, merchant.limited_to)), timezone.override(merchant.time_zone):
        yield


@contextmanager
def all_shops() -> Iterator[None]:
    """Widen the scope to all the merchant's shops, for what they share: caches, counts and unique names."""
    if not _current.get().shop_ids:
        yield
        return
    with _scoped_transaction(Scope(current_merchant_id())):
        yield


@contextmanager
def lock_timeouts_as_busy() -> Iterator[None]:
    """Turn PostgreSQL's lock timeout into `Busy`, which pages, the API and commands can all report."""
    try:
        yield
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise Busy from error
        raise


@contextmanager
def _scoped_transaction(scope: Scope) -> Iterator[None]:
    outer = _current.get()
    is_nested = connection.in_atomic_block
    token = _current.set(scope)
    try:
        with lock_timeouts_as_busy(), transaction.atomic():
            _apply(scope)
            yield
            # A rollback restores the setting by itself; a released savepoint does not.
            if is_nested and not connection.needs_rollback:
                _apply(outer)
    finally:
        _current.reset(token)


def _apply(scope: Scope) -> None:
    merchant = str(scope.merchant_id or "")
    shops = ",".join(map(str, scope.shop_ids))
    with connection.cursor() as cursor:
        cursor.execute(APPLY_SCOPE, [merchant, shops, f"{settings.LOCK_SECONDS}s"])


# Old names that a release offered.
if not TYPE_CHECKING:
    __getattr__ = old_names.forward(inside="knowledge.tenants.scope.merchant_scope")
