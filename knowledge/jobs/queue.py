"""Sends tasks to Celery after a commit, and keeps periodic tasks from piling up."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps

from celery import current_app
from django.db import transaction

from knowledge.concurrency.shares import ShareTaken, ThreadShare

logger = logging.getLogger(__name__)


class Broker:
    """Remembers when the broker last failed. It then rests a while, so that customers do not each wait for it."""

    REST_SECONDS = 10
    failed_at = float("-inf")

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self.failed_at + self.REST_SECONDS


task_broker = Broker()


def queue_after_commit(task: str, *ids: int) -> None:
    """Queue a task once the transaction has committed.

    This never fails the caller: the work is a state on a row, and a periodic sweep finds what the broker missed.
    """

    def send() -> None:
        if task_broker.is_resting:
            return
        try:
            current_app.send_task(task, ids, retry=False)
        except Exception as error:  # Each broker's client has exceptions of its own.
            task_broker.failed_at = time.monotonic()
            logger.warning("Could not queue %s: %s", task, type(error).__name__)

    transaction.on_commit(send)


def one_at_a_time(sweep: Callable[[], None]) -> Callable[[], None]:
    """Skip a periodic task while its last run is still going in this process, so that runs cannot pile up."""
    share = ThreadShare(total=1, each=1)

    @wraps(sweep)
    def guarded() -> None:
        with suppress(ShareTaken), share.slot(None):
            sweep()

    return guarded
