"""Keeps slow work, such as a call to a model, out of transactions, where it would hold locks and a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

# How many of the open atomic blocks `outside_transaction` overlooks, because they are private.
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
def private_transaction() -> Iterator[None]:
    """Open a transaction on rows that nobody else can see yet. Nobody waits for it, so slow work is allowed."""
    with transaction.atomic():
        token = _ignored_depth.set(len(connection.atomic_blocks))
        try:
            yield
        finally:
            _ignored_depth.reset(token)


@contextmanager
def rolled_back() -> Iterator[None]:
    """Run a trial in a private transaction, and undo all its writes."""
    with private_transaction():
        yield
        transaction.set_rollback(True)
