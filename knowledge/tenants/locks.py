"""Locks that last until the end of the transaction, and that nobody waits for without limit.

A short wait is normal. A wait behind slow work has a deadline and needs one of a few threads, so that one
merchant's queue cannot take the threads of the others. An urgent write asks the slow work to give way.
"""

import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar
from zlib import crc32

from django.conf import settings
from django.db import connection, transaction

from knowledge.concurrency.shares import ShareTaken, ThreadShare
from knowledge.tenants.exceptions import Busy
from knowledge.tenants.scope import current_merchant_id, lock_timeouts_as_busy

T = TypeVar("T")
Key = tuple[int, int]

KNOWLEDGE = "knowledge"  # Held by every write to a merchant's knowledge.
GIVE_WAY = "give way"  # Held by the urgent writes that wait for it.
SLOW_AFTER_SECONDS = 0.4  # Whoever keeps a lock for this long is doing slow work.
URGENT_SECONDS = 15
LOOK_EVERY_SECONDS = 0.05

HOLDERS = """
    SELECT virtualtransaction, pid = pg_backend_pid() FROM pg_locks
    WHERE locktype = 'advisory' AND granted AND objsubid = 2 AND classid = %s::oid AND objid = %s::oid
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""

slow_waits = ThreadShare(total=settings.WEB_THREADS // 8, each=2)
_known_to_be_slow: set[Key] = set()


def claim(kind: str, row_id: int) -> bool:
    """Take a lock if it is free, and say whether it was."""
    [(was_free,)] = _execute("SELECT pg_try_advisory_xact_lock(%s, %s)", _key(kind, row_id))
    return was_free


def advisory_lock(kind: str, row_id: int) -> None:
    """Wait for a lock. Raise Busy when slow work keeps it too long, or too many are waiting already."""
    if claim(kind, row_id):
        return
    key = _key(kind, row_id)
    deadline = time.monotonic() + settings.LOCK_SECONDS
    if not _wait_behind_quick_work(key, deadline):
        _wait_behind_slow_work(key, deadline)


def _wait_behind_quick_work(key: Key, deadline: float) -> bool:
    """Wait for a lock as long as it keeps changing hands, and say whether it was taken."""
    while key not in _known_to_be_slow and time.monotonic() < deadline:
        holders = _holders(key)
        if _wait(key, SLOW_AFTER_SECONDS):
            return True
        if _holders(key) == holders:
            break
    return False


def _wait_behind_slow_work(key: Key, deadline: float) -> None:
    """Wait for a lock in one of the few threads that may. Raise Busy if none is free, or at the deadline."""
    try:
        with slow_waits.slot(current_merchant_id()):
            _known_to_be_slow.add(key)
            try:
                if not _wait(key, deadline - time.monotonic()):
                    raise Busy
            finally:
                _known_to_be_slow.discard(key)
    except ShareTaken:
        raise Busy from None


def take_knowledge_lock_urgently(merchant_id: int) -> None:
    """Take the knowledge lock ahead of bulk work, which rolls back at its next `giving_way` step."""
    _execute("SELECT pg_advisory_xact_lock_shared(%s, %s)", _key(GIVE_WAY, merchant_id))
    if not _wait(_key(KNOWLEDGE, merchant_id), URGENT_SECONDS):
        raise Busy


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """Yield the items of a long loop, and raise Busy as soon as an urgent write waits for this transaction."""
    looked_at = time.monotonic()
    for item in items:
        if time.monotonic() > looked_at + LOOK_EVERY_SECONDS:
            if _is_in_the_way():
                raise Busy
            looked_at = time.monotonic()
        yield item


def _is_in_the_way() -> bool:
    """Say whether this transaction holds the knowledge lock that an urgent write waits for."""
    merchant_id = current_merchant_id() or 0
    urgent_writes = _holders(_key(GIVE_WAY, merchant_id))
    is_urgent_itself = any(urgent_writes.values())
    if not urgent_writes or is_urgent_itself:
        return False
    return any(_holders(_key(KNOWLEDGE, merchant_id)).values())


def _key(kind: str, row_id: int) -> Key:
    # The two-number form of an advisory lock can be looked up in pg_locks.
    return crc32(kind.encode()) % 2**31, row_id % 2**31


def _holders(key: Key) -> dict[str, bool]:
    """Return the transactions that hold a lock, each with whether it is this one."""
    return dict(_execute(HOLDERS, key))


def _wait(key: Key, seconds: float) -> bool:
    """Wait for a lock in a savepoint, so that running out of time leaves the transaction usable."""
    try:
        with lock_timeouts_as_busy(), transaction.atomic():
            _set_lock_timeout(seconds)
            _execute("SELECT pg_advisory_xact_lock(%s, %s)", key)
            _set_lock_timeout(settings.LOCK_SECONDS)
    except Busy:
        return False
    return True


def _set_lock_timeout(seconds: float) -> None:
    milliseconds = max(round(1000 * seconds), 1)  # Zero would mean no limit.
    _execute("SELECT set_config('lock_timeout', %s, true)", [str(milliseconds)])


def _execute(query: str, parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()
