from importlib import import_module

from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "config.runtime"

    def ready(self) -> None:
        import_module("config.monitoring")  # It listens to Celery's signals.
