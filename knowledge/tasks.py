from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from celery import shared_task
from django.db import connection
from django.utils import timezone

from knowledge.exchange import uploads
from knowledge.models import Import, Stage
from knowledge.tenants.actors import Actor
from knowledge.tenants.background import claim
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import inside

BUSY = (Stage.CHECKING, Stage.SAVING)


@shared_task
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
            uploads.work(
                job, author, lambda done, total: aside.submit(show_progress, 100 * done // total).result()
            )


@shared_task
def sweep_imports() -> None:
    """Picks up what a crash dropped, and forgets files that nobody imported."""
    for merchant in Merchant.objects.all():
        with inside(merchant):
            Import.objects.filter(
                stage=Stage.CHECKED, created_at__lt=timezone.now() - timedelta(days=7)
            ).delete()
            waiting = list(Import.objects.filter(stage__in=BUSY).values_list("pk", flat=True))
        for import_id in waiting:
            run_import.delay(merchant.pk, import_id)
