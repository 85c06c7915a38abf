from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import wraps
from threading import BoundedSemaphore

from celery import shared_task
from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from knowledge.actions import jobs
from knowledge.exchange import uploads
from knowledge.models import Import, Job, Stage
from knowledge.tenants.actors import Actor
from knowledge.tenants.background import claim
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import inside

BUSY = (Stage.CHECKING, Stage.SAVING)


_bulk_slots = BoundedSemaphore(settings.BULK_TASKS)


def bulk(task: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Slow work takes only some of a worker's threads, so alerts always find one. The sweep brings back the rest."""

    @wraps(task)
    def limited(merchant_id: int, row_id: int) -> None:
        if _bulk_slots.acquire(timeout=0.2):
            try:
                task(merchant_id, row_id)
            finally:
                _bulk_slots.release()

    return limited


@shared_task
@bulk
def run_job(merchant_id: int, job_id: int) -> None:
    merchant = Merchant.objects.get(pk=merchant_id)
    next_id: int | None = job_id
    while next_id:
        jobs.run(merchant, next_id)
        with inside(merchant):
            next_id = _due_jobs().first()


def _due_jobs() -> QuerySet[Job, int]:
    return Job.objects.filter(due_at__lte=timezone.now()).order_by("pk").values_list("pk", flat=True)


@shared_task
@bulk
def run_import(merchant_id: int, import_id: int) -> None:
    merchant = Merchant.objects.get(pk=merchant_id)

    def show_progress(percent: int) -> None:
        with inside(merchant):
            Import.objects.filter(pk=import_id).update(percent=percent)
        connection.close()

    # The import is one transaction, so its progress is written on another connection.
    with ThreadPoolExecutor(1) as aside, inside(merchant):
        if claim("import", import_id) and (
            job := Import.objects.filter(pk=import_id, stage__in=BUSY).first()
        ):
            author = Actor.of(merchant, job.author)
            author = author.limited_to([job.shop_id] if job.shop_id and author.may_write(job.shop_id) else [])
            with inside(author.merchant):
                uploads.work(
                    job, author, lambda done, total: aside.submit(show_progress, 100 * done // total).result()
                )


@shared_task
def sweep() -> None:
    """Picks up what a crash or a busy worker dropped, and forgets files that nobody imported."""
    for merchant in Merchant.objects.all():
        with inside(merchant):
            Import.objects.filter(
                stage=Stage.CHECKED, created_at__lt=timezone.now() - timedelta(days=7)
            ).delete()
            waiting = list(Import.objects.filter(stage__in=BUSY).values_list("pk", flat=True))
            job_id = _due_jobs().first()
        if job_id:
            run_job.delay(merchant.pk, job_id)
        for import_id in waiting:
            run_import.delay(merchant.pk, import_id)
