import logging
import time

from celery import current_app
from django.db import connection, transaction

logger = logging.getLogger(__name__)


class Broker:
    """After a failure it is left alone for a while, so that customers do not each wait for a dead one."""

    REST_SECONDS = 10
    failed_at = float("-inf")

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self.failed_at + self.REST_SECONDS


task_broker = Broker()


def queue_after_commit(task: str, *ids: int) -> None:
    """Never fails the caller: the work is a state on a row, and a periodic sweep finds what the broker missed."""

    def send() -> None:
        if task_broker.is_resting:
            return
        try:
            current_app.send_task(task, ids, retry=False)
        except Exception as error:  # Each broker's client has exceptions of its own.
            task_broker.failed_at = time.monotonic()
            logger.warning("Could not queue %s: %s", task, type(error).__name__)

    transaction.on_commit(send)


def claim(kind: str, row_id: int) -> bool:
    """Whether this transaction alone is doing the work: a task may be delivered twice. Locks no row."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(hashtextextended(%s, %s))", [kind, row_id])
        return cursor.fetchone()[0]


def take_turns(kind: str, row_id: int) -> None:
    """Wait until no other transaction is doing this, and keep the others waiting until the commit."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [kind, row_id])
