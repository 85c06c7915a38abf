"""The `shopkb` command: Django's management commands, with the database running and up to date."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone, translation
from psycopg.errors import DiskFull

from config import celery, environment
from config.environment import SetupError
from config.runtime import database, home, storage

NEED_NO_DATABASE = {"help", "version", "--version", "check", "makemessages", "compilemessages", "spectacular"}
NEED_NO_TABLES = {"migrate", "makemigrations", "showmigrations", "sqlmigrate", "backup", "restore"}
# Shells report a signal as 128 plus its number.
EXIT_INTERRUPTED = 130
EXIT_TERMINATED = 143


def main() -> None:
    # Exit by an exception, so that the database is stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(EXIT_TERMINATED))
    try:
        run(sys.argv[1:] or ["help"])
    except SetupError as error:
        sys.exit(f"shopkb: {error}")
    except OperationalError as error:
        if isinstance(error.__cause__, DiskFull):
            sys.exit(f"shopkb: {storage.DISK_FULL}; free some space on it, or enlarge it.")
        sys.exit(f"shopkb: the database failed ({str(error).splitlines()[0]}); check that it is running.")
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


def run(arguments: list[str]) -> None:
    wants_help = "-h" in arguments or "--help" in arguments
    with started("help" if wants_help else arguments[0]):
        execute_from_command_line(["shopkb", *arguments])


@contextmanager
def started(command: str = "") -> Iterator[None]:
    """Set Django up for the block, with as much of a database as the command needs."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    embedded = database.is_embedded()
    if command == "serve" and (embedded or not environment.text("SHOPKB_SECRET_KEY")):
        raise SetupError(
            "separate processes must share DATABASE_URL and SHOPKB_SECRET_KEY; set both, or use: shopkb up"
        )
    with ExitStack() as stack:
        if command not in NEED_NO_DATABASE:
            stack.enter_context(database.available())
        django.setup()
        celery.app.set_current()
        stack.callback(disconnect)
        needs_tables = command not in NEED_NO_DATABASE | NEED_NO_TABLES
        if needs_tables and (embedded or command != "doctor"):
            update_tables(always=command == "up", may_upgrade=embedded)
        with translation.override("zh-hans" if environment.text("LANG").startswith("zh") else "en"):
            yield


def update_tables(*, always: bool, may_upgrade: bool) -> None:
    """Run the pending migrations, or with `always` run `migrate` in any case.

    With `may_upgrade`, an older database is backed up first. With neither flag, an older one is refused.
    """
    executor = MigrationExecutor(connections["admin"])
    behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    is_upgrade = bool(behind and executor.loader.applied_migrations)
    if is_upgrade and not (always or may_upgrade):
        # Other servers may still be using an outside database's old tables.
        raise SetupError("the database is from an older version; run: shopkb migrate")
    if is_upgrade and may_upgrade:
        copy = home.data_folder() / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
        print(f"Backing up to {copy}...", file=sys.stderr)
        call_command("backup", copy, stdout=io.StringIO())
    if behind:
        print("Updating the database...", file=sys.stderr)
    if behind or always:
        call_command("migrate", verbosity=0, skip_checks=True)
    connections["admin"].close()


def disconnect() -> None:
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]
