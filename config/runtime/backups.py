"""A backup is a zip of the tables as text, with the migrations that shaped them and the secret key.

It needs no PostgreSQL programs, so it moves between versions, and between embedded and outside servers.
"""

import json
import os
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.db import connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from psycopg import Cursor, sql

from config import environment
from config.environment import SetupError
from config.runtime import database, home
from knowledge.files.rows import DAMAGED_ARCHIVE
from knowledge.tenants.encryption import EncryptedText, cipher
from knowledge.tenants.policies import DIRECTORY
from knowledge.tenants.privileges import BYPASSES_ROW_SECURITY
from knowledge.tenants.row_security import secure_tables

FORMAT = 1
MANIFEST = "manifest.json"
# Made again by themselves. Leaving out the vectors is what lets a server without pgvector take the backup.
LEFT_OUT = (
    "vectors_",
    "django_migrations",
    "django_content_type",
    "django_admin_",
    "auth_",
    "tenants_ratewindow",
    "tenants_tally",
)
Say = Callable[[str], object]


def _own_tables(cursor: Cursor[Any]) -> dict[str, bool]:
    """Each with whether it shows one merchant at a time. An outside database may hold other programs' tables."""
    prefixes = ("django_", "vectors_", *(f"{app.label}_" for app in apps.get_app_configs()))
    directory = {apps.get_model(label)._meta.db_table for label in DIRECTORY}
    cursor.execute(
        "SELECT relname, relrowsecurity FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
    )
    return {
        name: is_secured and name not in directory
        for name, is_secured in sorted(cursor.fetchall())
        if name.startswith(prefixes)
    }


def back_up(path: Path, say: Say) -> None:
    """One snapshot, taken while the service goes on. The file appears whole or not at all."""
    if path.is_dir() or not path.parent.is_dir():
        raise SetupError(f"cannot write {path}; name a file in a folder that exists.")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".shopkb-", delete=False) as file:
        try:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                _dump(archive, say)
            file.flush()
            os.fsync(file.fileno())
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


def _dump(archive: zipfile.ZipFile, say: Say) -> None:
    with transaction.atomic("admin"), connections["admin"].connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL DateStyle = ISO")
        tables = {
            name: is_secured
            for name, is_secured in _own_tables(cursor).items()
            if not name.startswith(LEFT_OUT)
        }
        if "tenants_merchant" not in tables:
            raise SetupError("there is nothing to back up yet; check SHOPKB_HOME or DATABASE_URL.")
        cursor.execute(BYPASSES_ROW_SECURITY)
        # Forced row security binds the tables' owner too, unless it is a superuser.
        merchants = (
            []
            if cursor.fetchone()[0]
            else [pk for (pk,) in cursor.execute("SELECT id FROM tenants_merchant").fetchall()]
        )
        columns = {}
        for table, is_secured in tables.items():
            cursor.execute(sql.SQL("SELECT * FROM {} LIMIT 0").format(sql.Identifier(table)))
            columns[table] = [column.name for column in cursor.description]
            with archive.open(f"tables/{table}", "w", force_zip64=True) as member:
                for merchant in merchants if is_secured and merchants else [""]:
                    cursor.execute("SELECT set_config('app.merchant', %s, true)", [str(merchant)])
                    with cursor.copy(sql.SQL("COPY {} TO STDOUT").format(sql.Identifier(table))) as rows:
                        for row in rows:
                            member.write(row)
            if len(columns) % 10 == 0:
                say(f"{len(columns)} of {len(tables)} tables")
        manifest = {
            "format": FORMAT,
            "made": timezone.now().isoformat(),
            "migrations": cursor.execute(
                "SELECT app, name FROM django_migrations WHERE app <> 'vectors'"
            ).fetchall(),
            "tables": columns,
            "secret_key": settings.SECRET_KEY,
        }
        archive.writestr(MANIFEST, json.dumps(manifest))


def _checked(path: Path) -> tuple[zipfile.ZipFile, dict[str, Any]]:
    if not path.is_file():
        raise SetupError(f"there is no file {path}.")
    try:
        archive = zipfile.ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["format"] != FORMAT:
            raise SetupError(f"{path} is from a newer ShopKB; upgrade first.")
        if archive.testzip() or not {f"tables/{table}" for table in manifest["tables"]} <= set(
            archive.namelist()
        ):
            raise zipfile.BadZipFile
    except (KeyError, TypeError, NotImplementedError, *DAMAGED_ARCHIVE) as error:
        raise SetupError(f"{path} is damaged, or is not a ShopKB backup; nothing was changed.") from error
    return archive, manifest


def restore(path: Path, say: Say, *, overwrite: bool) -> None:
    """In one transaction: the tables as they were, their rows, and then any newer migrations."""
    archive, manifest = _checked(path)
    admin, made_by = connections["admin"], [(app, name) for app, name in manifest["migrations"]]
    if not set(made_by) <= MigrationExecutor(admin).loader.graph.nodes.keys():
        raise SetupError(f"{path} is from a newer ShopKB; upgrade first.")
    with database.migrating(), transaction.atomic("admin"), admin.connection.cursor() as cursor:
        tables = _own_tables(cursor)
        is_used = (
            "tenants_user" in tables
            and cursor.execute("SELECT FROM tenants_user UNION SELECT FROM tenants_merchant").rowcount
        )
        if is_used and not overwrite:
            raise SetupError("this database already holds data; to replace all of it, add --overwrite.")
        if tables:
            cursor.execute(
                sql.SQL("DROP TABLE {} CASCADE").format(sql.SQL(", ").join(map(sql.Identifier, tables)))
            )
        say("Making the tables...")
        executor = MigrationExecutor(admin)
        executor.migrate(
            [
                node
                for node in made_by
                if not set(executor.loader.graph.node_map[node].children) & set(made_by)
            ]
        )
        say("Loading the rows...")
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # Migrations leave some foreign keys immediate.
        for table, columns in manifest["tables"].items():
            _load(cursor, archive, table, columns)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        executor = MigrationExecutor(admin)
        executor.migrate(executor.loader.graph.leaf_nodes())
        # A new data folder takes the old key, so logins and chat visitors go on. Elsewhere servers are using another.
        takes_key = not (is_used or environment.text("SHOPKB_SECRET_KEY"))
        if not takes_key:
            _encrypt_again(cursor, manifest["secret_key"])
        secure_tables(admin)
        if takes_key:
            home.write_private(home.data_folder() / home.KEY_FILE, manifest["secret_key"])


def _load(cursor: Cursor[Any], archive: zipfile.ZipFile, table: str, columns: list[str]) -> None:
    name, listed = sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    with (
        archive.open(f"tables/{table}") as member,
        cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(name, listed)) as rows,
    ):
        while data := member.read(1 << 20):
            rows.write(data)
    for column in columns[:1] + ["history_id"] * ("history_id" in columns):
        if sequence := cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, column]).fetchall()[0][
            0
        ]:
            cursor.execute(
                sql.SQL("SELECT setval({}, max({})) FROM {}").format(sequence, sql.Identifier(column), name)
            )


def _encrypt_again(cursor: Cursor[Any], old_key: str) -> None:
    for model in apps.get_models():
        for field in (field for field in model._meta.fields if isinstance(field, EncryptedText)):
            names = sql.Identifier(model._meta.db_table), sql.Identifier(field.attname)
            for pk, stored in cursor.execute(sql.SQL("SELECT id, {1} FROM {0}").format(*names)).fetchall():
                with suppress(InvalidToken):  # It was unreadable before, too.
                    value = cipher().encrypt(cipher(old_key).decrypt(stored)).decode()
                    cursor.execute(sql.SQL("UPDATE {} SET {} = %s WHERE id = %s").format(*names), [value, pk])
