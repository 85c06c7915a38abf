"""Gets a PostgreSQL database ready for ShopKB, whether embedded or outside."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import psycopg
from pgmq.install import get_embedded_install_sql
from psycopg import sql

from config import environment
from config.environment import SetupError
from config.runtime import home
from config.runtime.binaries import OLDEST_MAJOR
from config.runtime.postgres import Cluster
from knowledge.tenants.privileges import LOGIN_IS_PRIVILEGED, PLAIN_ROLE

# The variables that hold the application's login and the privileged one.
APP = "DATABASE_URL"
ADMIN = "SHOPKB_ADMIN_DATABASE_URL"
MIGRATION_LOCK = 0x5B0B4B
COUNT_TRIGRAMS = "SELECT cardinality(show_trgm('几点关门'))"
NO_TRIGRAMS = "this database cannot search Chinese; create it with TEMPLATE template0 ENCODING 'UTF8' LC_CTYPE 'C.UTF-8'."


@cache
def is_embedded() -> bool:
    """Say whether ShopKB runs its own PostgreSQL.

    The answer is cached, because `available` later points DATABASE_URL at the embedded server.
    """
    return not environment.text(APP)


@contextmanager
def available() -> Iterator[None]:
    """Have DATABASE_URL lead to a live server for the block, starting the embedded one if need be."""
    with ExitStack() as stack:
        if is_embedded():
            os.environ.update(stack.enter_context(Cluster(home.data_folder()).running()))
        _connect(APP).close()
        yield


@contextmanager
def migrating() -> Iterator[None]:
    """Prepare the server for the migrations in the block, then hand their tables to the application."""
    variable = ADMIN if environment.text(ADMIN) else APP
    # A session's lock would stay behind on a pooler's connection, so a transaction of its own holds it.
    with _connect(variable) as admin, _connect(variable) as lock_holder, lock_holder.transaction():
        lock_holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        try:
            _prepare_server(admin)
            role = _application_role(admin)
            with admin.transaction():
                if not _value(admin, "SELECT to_regnamespace('pgmq')"):
                    admin.execute(get_embedded_install_sql().encode())
                _hand_over_queue(admin, role)
            yield
            for privileges in ("SELECT, INSERT, UPDATE, DELETE ON ALL TABLES", "USAGE ON ALL SEQUENCES"):
                admin.execute(sql.SQL(f"GRANT {privileges} IN SCHEMA public TO {{}}").format(role))
        except psycopg.errors.InsufficientPrivilege as error:
            raise _needs_privileges(error.diag.message_primary or "") from error


def _needs_privileges(cause: str) -> SetupError:
    return SetupError(f"the database login lacks a right ({cause}); set {ADMIN} to a privileged login.")


def _connect(variable: str) -> psycopg.Connection:
    try:
        return psycopg.connect(
            autocommit=True, prepare_threshold=None, **environment.database_parameters(variable)
        )
    except psycopg.Error as error:
        cause = str(error).splitlines()[0].rpartition("failed: ")[2]
        raise SetupError(
            f"cannot reach the database ({cause}); correct {variable} or start the server."
        ) from error


def _value(connection: psycopg.Connection, query: str) -> object:
    row = connection.execute(query.encode()).fetchone()
    return row[0] if row else None


def _prepare_server(admin: psycopg.Connection) -> None:
    """Check that the server is suitable, and create the extensions that ShopKB needs."""
    if admin.info.server_version < OLDEST_MAJOR * 10_000:
        raise SetupError(f"this PostgreSQL is too old; point {APP} at version {OLDEST_MAJOR} or newer.")
    if not _value(admin, "SELECT has_schema_privilege('public', 'CREATE')"):
        raise _needs_privileges("it may not create tables")
    if not _value(admin, "SELECT 1 FROM pg_available_extensions WHERE name = 'pg_trgm'"):
        raise SetupError("the server has no pg_trgm; install PostgreSQL's contrib package.")
    if environment.text("SHOPKB_EMBEDDING_MODEL"):
        if not _value(admin, "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            raise SetupError("the server has no pgvector; install it, or unset SHOPKB_EMBEDDING_MODEL.")
        admin.execute("CREATE EXTENSION IF NOT EXISTS vector")
    admin.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    if admin.info.parameter_status("server_encoding") != "UTF8" or not _value(admin, COUNT_TRIGRAMS):
        raise SetupError(NO_TRIGRAMS)


def _application_role(admin: psycopg.Connection) -> sql.Identifier:
    """Return the role that the application runs as. For a privileged login, create and grant a plain one."""
    with _connect(APP) as app:
        login = app.info.user
        if not _value(app, LOGIN_IS_PRIVILEGED):
            return sql.Identifier(login)
    role = sql.Identifier(PLAIN_ROLE)
    if not _value(admin, f"SELECT to_regrole('{PLAIN_ROLE}')"):
        admin.execute(sql.SQL("CREATE ROLE {} NOLOGIN").format(role))
    admin.execute(sql.SQL("GRANT {} TO {}").format(role, sql.Identifier(login)))
    return role


def _hand_over_queue(admin: psycopg.Connection, role: sql.Identifier) -> None:
    """Grant the role the queue's schema, because the worker creates its queue's tables itself."""
    admin.execute(sql.SQL("GRANT ALL ON SCHEMA pgmq TO {}").format(role))
    admin.execute(sql.SQL("GRANT ALL ON ALL TABLES IN SCHEMA pgmq TO {}").format(role))
    # Declaring a queue again needs its owner, and an earlier login may have created it.
    queues = "SELECT tablename, tableowner FROM pg_tables WHERE schemaname = 'pgmq' AND tablename ~ '^[qa]_'"
    for table, owner in admin.execute(queues).fetchall():
        if sql.Identifier(owner) != role:
            admin.execute(sql.SQL("ALTER TABLE {} OWNER TO {}").format(sql.Identifier("pgmq", table), role))
