"""Registers the runtime's commands as an app, and connects Celery's signals to monitoring."""

from celery import signals
from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "config.runtime"

    def ready(self) -> None:
        from config import monitoring  # noqa: PLC0415 (it imports models)

        signals.before_task_publish.connect(monitoring.stamp_task)
        signals.task_prerun.connect(monitoring.note_task)
        signals.worker_ready.connect(monitoring.start_flushing)
