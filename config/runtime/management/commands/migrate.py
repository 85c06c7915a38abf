"""The `migrate` command, which extends Django's own with the privileged login and row security."""

from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from config.runtime import database
from knowledge.tenants.row_security import secure_tables


class Command(migrate.Command):
    help = "Create or update the tables with the privileged login, and put row security on them."

    def handle(self, *args: Any, **options: Any) -> None:
        options["database"] = "admin"
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with database.migrating():
            super().handle(*args, **options)
            secure_tables(connections["admin"])
        connections["admin"].close()
