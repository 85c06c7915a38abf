"""Configures the tenants app, so that each new database connection is subject to row security."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from knowledge.tenants.privileges import drop_privileges


class TenantsConfig(AppConfig):
    name = "knowledge.tenants"

    def ready(self) -> None:
        connection_created.connect(drop_privileges)
