"""Starts, runs and cancels background jobs.

A handler takes the job, its author and a progress callback, and returns a report. A running job renews a
short lease, so one whose worker has died is soon due again.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from knowledge.concurrency.shares import ThreadShare
from knowledge.concurrency.transactions import outside_transaction
from knowledge.jobs.queue import queue_after_commit
from knowledge.models import Job, JobState
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Busy, Conflict, UserError
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import all_shops, merchant_scope
from knowledge.web.errors import explain_failure
from knowledge.web.fields import printable

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 1.5
BUSY_PAUSE_SECONDS = 1
MAX_ATTEMPTS = 3
MAX_SUBJECT_LENGTH = 255

# Interrupted jobs run one at a time. Otherwise the one that kills its worker would use up the others' attempts.
second_attempts = ThreadShare(total=1, each=1)


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


@transaction.atomic
def start_job(kind: str, subject: str = "", *, by: Actor, **fields: Any) -> Job:
    """Queue a job. The caller has checked the actor's permission, and the handler checks it again."""
    job = Job.objects.create(
        kind=kind, subject=subject[-MAX_SUBJECT_LENGTH:], author=by.user, author_name=by.name, **fields
    )
    queue_after_commit("knowledge.tasks.run_job", job.merchant_id, job.pk)
    return job


def due_jobs() -> QuerySet[Job]:
    return Job.objects.filter(due_at__lte=timezone.now()).order_by("pk")


def may_cancel(job: Job, actor: Actor) -> bool:
    return actor.can(Permission.EDIT) or (actor.user is not None and job.author_id == actor.user.pk)


@transaction.atomic
def cancel_job(job: Job, *, by: Actor) -> None:
    """Stop a job at its next step. What it has already saved stays."""
    if not may_cancel(job, by):
        by.require(Permission.EDIT)
    job.refresh_from_db(from_queryset=Job.objects.select_for_update(no_key=True))
    if job.state == JobState.CANCELLED:
        return
    if not job.is_busy:
        raise Conflict(_("This work has already ended: %s.") % job.get_state_display())
    _end_job(job, JobState.CANCELLED)


@outside_transaction()
def run_if_due(merchant: Merchant, job_id: int) -> None:
    """Take a job's lease and run it, unless it is not due or another worker takes it first."""
    with merchant_scope(merchant):
        attempts = due_jobs().filter(pk=job_id).values_list("attempts", flat=True).first()
    if attempts is None:
        return
    slot = second_attempts.slot(merchant.pk) if attempts else nullcontext()
    with slot:
        with merchant_scope(merchant):
            lease = {"state": JobState.RUNNING, "due_at": timezone.now() + LEASE, "attempts": attempts + 1}
            if not due_jobs().filter(pk=job_id, attempts=attempts).update(**lease):
                return
            job = Job.objects.select_related("author", "shop").get(pk=job_id)
        Attempt(merchant, job).run()


class Attempt:
    """One try at a job. It writes to the job only while the job is still its own."""

    def __init__(self, merchant: Merchant, job: Job) -> None:
        self.merchant = merchant
        self.job = job
        self.percent = 0

    def run(self) -> None:
        try:
            with self._lease_renewed():
                report = self._call_handler()
        except Stopped:
            pass
        except Busy:
            # Giving way to other work is no failed attempt.
            time.sleep(BUSY_PAUSE_SECONDS)
            self._update(
                state=JobState.WAITING, due_at=timezone.now(), attempts=self.job.attempts - 1, percent=0
            )
        except OperationalError:
            raise  # The lease runs out, and the sweep tries again.
        except PermissionDenied:
            self._save_failure(
                _("%s, who started this, is no longer allowed to do it.") % self.job.author_name
            )
        except UserError as error:
            self._save_failure(str(error))
        except Exception as error:
            logger.exception("Job %s failed", self.job.pk)
            self._save_failure(explain_failure(error))
        else:
            self._update(state=JobState.DONE, due_at=None, data=b"", percent=100, report=report)

    def _call_handler(self) -> dict[str, Any]:
        if self.job.attempts > MAX_ATTEMPTS:
            raise UserError(
                _("This was interrupted %d times, and given up. If it is a large file, split it.")
                % MAX_ATTEMPTS
            )
        handler = import_string(settings.JOBS[self.job.kind])
        return handler(self.job, self._author(), self._progress)

    def _author(self) -> Actor:
        """Return whoever started the job, with the permissions that they have now."""
        author = Actor.of(self.merchant, self.job.author, self.job.author_name)
        if not (author.can(Permission.VIEW) and author.may_write(self.job.shop_id)):
            raise PermissionDenied
        return author.limited_to([self.job.shop_id] if self.job.shop_id else [])

    def _progress(self, done: int, total: int) -> None:
        """Note the handler's progress, and raise Stopped if the job is no longer this attempt's."""
        self.percent = 100 * done // max(total, 1)
        with merchant_scope(self.merchant):
            if not self._own_row().exists():
                raise Stopped

    @contextmanager
    def _lease_renewed(self) -> Iterator[None]:
        """Save the lease and the progress from another thread, since the job may be one long transaction."""
        finished = threading.Event()

        def renew() -> None:
            while not finished.wait(RENEW_SECONDS):
                with suppress(DatabaseError, Busy):
                    self._update(due_at=timezone.now() + LEASE, percent=self.percent)
                connection.close()

        renewer = threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            finished.set()
            renewer.join()

    def _own_row(self) -> QuerySet[Job]:
        """Return a query for the job's row, which is empty once the job is cancelled or taken over."""
        return Job.objects.filter(pk=self.job.pk, state=JobState.RUNNING, attempts=self.job.attempts)

    def _update(self, **values: Any) -> None:
        with merchant_scope(self.merchant):
            self._own_row().update(**values)

    def _save_failure(self, cause: str) -> None:
        with merchant_scope(self.merchant):
            if self._own_row().select_for_update(no_key=True).exists():
                _end_job(self.job, JobState.FAILED, printable(cause))


def _end_job(job: Job, state: JobState, error: str = "") -> None:
    """Save a job as failed or cancelled, drop its file and run the clean-up for its kind."""
    job.state = state
    job.error = error
    job.due_at = None
    job.data = b""
    job.save(update_fields=["state", "error", "due_at", "data"])
    if clean_up := settings.JOB_CLEAN_UPS.get(job.kind):
        with all_shops():
            import_string(clean_up)(job)
