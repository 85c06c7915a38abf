from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from knowledge.tenants.models import RateWindow


@shared_task
def forget_expired_state() -> None:
    SessionStore.clear_expired()
    RateWindow.objects.filter(minute__lt=timezone.now().timestamp() // 60 - 1).delete()


@shared_task
def ping() -> None:
    """Its start is recorded, like any task's, which tells `doctor` that a worker is alive."""
