"""The Celery tasks that run background jobs, and the sweep that finds the jobs that were dropped."""

from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from knowledge.concurrency.shares import ShareTaken, ThreadShare
from knowledge.import_export import uploads
from knowledge.jobs import due_jobs, one_at_a_time, run_if_due
from knowledge.models import Import, Stage
from knowledge.tenants.exceptions import Busy
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope

UNCONFIRMED_KEPT_FOR = timedelta(days=7)
THREAD_WAIT_SECONDS = 0.2

# One merchant never has all of them. A job that finds none free stays due, and the sweep brings it back.
job_threads = ThreadShare(total=settings.BULK_TASKS, each=settings.BULK_TASKS - 1)


@shared_task
def run_job(merchant_id: int, job_id: int) -> None:
    """Run a job, and then the merchant's other jobs that are due."""
    merchant = Merchant.objects.get(pk=merchant_id)
    next_id: int | None = job_id
    with suppress(ShareTaken), job_threads.slot(merchant_id, patience=THREAD_WAIT_SECONDS):
        while next_id:
            run_if_due(merchant, next_id)
            with merchant_scope(merchant):
                next_id = _next_due_job_id()


@shared_task
def run_import(merchant_id: int, import_id: int) -> None:
    """Carry out an import that the first release queued, when imports were not yet jobs."""
    with merchant_scope(Merchant.objects.get(pk=merchant_id)):
        job = uploads.ensure_job(import_id)
    if job:
        run_job(merchant_id, job.pk)


@shared_task
@one_at_a_time
def sweep() -> None:
    """Pick up what a crash or a busy worker dropped, and forget files that nobody imported."""
    for merchant in Merchant.objects.all():
        with suppress(Busy):
            _sweep_merchant(merchant)


def _sweep_merchant(merchant: Merchant) -> None:
    with merchant_scope(merchant):
        forgotten = Import.objects.filter(created_at__lt=timezone.now() - UNCONFIRMED_KEPT_FOR)
        forgotten.filter(stage=Stage.CHECKED).delete()
        for import_id in Import.objects.filter(stage__in=uploads.BUSY).values_list("pk", flat=True):
            uploads.ensure_job(import_id)
        job_id = _next_due_job_id()
    if job_id:
        run_job.delay(merchant.pk, job_id)


def _next_due_job_id() -> int | None:
    """Return the id of the oldest due job among those with the fewest attempts."""
    return due_jobs().order_by("attempts", "pk").values_list("pk", flat=True).first()
