"""Starts, runs and retries jobs. A handler takes the job, its author and a progress callback, and returns a report."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import OperationalError, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from knowledge.models import Job, JobState
from knowledge.tenants.actors import READER, Actor, Right
from knowledge.tenants.background import queue_after_commit
from knowledge.tenants.fields import printable
from knowledge.tenants.models import Merchant
from knowledge.tenants.refusals import Refusal
from knowledge.tenants.scope import inside

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
MAX_ATTEMPTS = 3


@transaction.atomic
def start(kind: str, subject: str = "", *, by: Actor, **fields: Any) -> Job:
    """The caller has checked the actor's right."""
    job = Job.objects.create(kind=kind, subject=subject[-255:], author=by.user, author_name=by.name, **fields)
    queue_after_commit("knowledge.tasks.run_job", job.merchant_id, job.pk)
    return job


def run(merchant: Merchant, job_id: int) -> None:
    """Call it outside any transaction. Does nothing unless the job is due."""
    this = Job.objects.filter(pk=job_id)

    def update(**values: Any) -> None:
        with inside(merchant):
            this.update(**values)

    def progress(done: int, total: int) -> None:
        update(percent=100 * done // max(total, 1), due_at=timezone.now() + LEASE)

    with inside(merchant):
        taken = {"state": JobState.RUNNING, "due_at": timezone.now() + LEASE, "attempts": F("attempts") + 1}
        if not this.filter(due_at__lte=timezone.now()).update(**taken):
            return
        job = this.select_related("author", "shop").get()
    author = Actor(merchant, job.author_name, READER | Right.EDIT, job.author)
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise Refusal(_("This was interrupted several times, and given up."))
        report = import_string(settings.JOBS[job.kind])(job, author, progress)
    except OperationalError:
        raise  # The lease runs out, and the sweep tries again.
    except Exception as error:
        if not isinstance(error, Refusal):
            logger.exception("Job %s failed", job_id)
        cause = (
            str(error)
            if isinstance(error, Refusal)
            else _("Something went wrong on our side. Please try again.")
        )
        update(state=JobState.FAILED, due_at=None, data=b"", error=printable(cause))
    else:
        update(state=JobState.DONE, due_at=None, data=b"", percent=100, report=report)
