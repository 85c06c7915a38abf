"""Keeps slow work, such as a call to a model, out of transactions, where it would hold locks and a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

_ignored_depth = ContextVar("ignored_depth", default=0)


@contextmanager
def outside_transaction() -> Iterator[None]:
    """Refuse to run inside a transaction. Use it as a decorator: `@outside_transaction()`.

    `atomic(durable=True)` makes the same check, but then opens a transaction itself.
    """
    if len(connection.atomic_blocks) > _ignored_depth.get():
        raise RuntimeError("This may wait for a long time, so it must not be called inside a transaction.")
    yield


@contextmanager
def rolled_back() -> Iterator[None]:
    """Run a trial whose writes are all undone. It has the rows to itself, so slow work is allowed in it."""
    with transaction.atomic():
        token = _ignored_depth.set(len(connection.atomic_blocks))
        try:
            yield
        finally:
            _ignored_depth.reset(token)
        transaction.set_rollback(True)
