"""The `shopkb` command: Django's management commands, with the database running and up to date."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation

from config import celery, environment
from config.environment import SetupError
from config.runtime import database

NEED_NO_DATABASE = {"help", "version", "--version", "check", "makemessages", "compilemessages", "spectacular"}
NEED_NO_TABLES = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that the database is stopped too.
    try:
        run(sys.argv[1:] or ["help"])
    except SetupError as error:
        sys.exit(f"shopkb: {error}")
    except OperationalError as error:
        sys.exit(f"shopkb: the database failed ({str(error).splitlines()[0]}); check that it is running.")
    except KeyboardInterrupt:
        sys.exit(130)


def run(arguments: list[str]) -> None:
    with started("help" if {"-h", "--help"} & set(arguments) else arguments[0]):
        execute_from_command_line(["shopkb", *arguments])


@contextmanager
def started(command: str = "") -> Iterator[None]:
    """Django, set up with as much of a database as the command needs."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    embedded = not environment.text(database.APP)
    with ExitStack() as stack:
        if command not in NEED_NO_DATABASE:
            stack.enter_context(database.available())
        django.setup()
        celery.app.set_current()
        stack.callback(disconnect)
        if command not in NEED_NO_DATABASE | NEED_NO_TABLES:
            update_tables(always=command == "up", may_upgrade=embedded)
        with translation.override("zh-hans" if environment.text("LANG").startswith("zh") else "en"):
            yield


def update_tables(*, always: bool, may_upgrade: bool) -> None:
    executor = MigrationExecutor(connections["admin"])
    behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if behind and executor.loader.applied_migrations and not (always or may_upgrade):
        # Other servers may still be using an outside database's old tables.
        raise SetupError("the database is from an older version; run: shopkb migrate")
    if behind:
        print("Updating the database...", file=sys.stderr)
    if behind or always:
        call_command("migrate", verbosity=0, skip_checks=True)
    connections["admin"].close()


def disconnect() -> None:
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]
