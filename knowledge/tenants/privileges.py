"""Makes a superuser's login act as a plain role, since superusers bypass row security.

The role is set for each transaction and never for the session. Behind a pooler such as PgBouncer, the next
transaction may run on another server connection, where the session's settings are gone.
"""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS
from psycopg.pq import TransactionStatus

PLAIN_ROLE = "shopkb_plain"
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
LOGIN_IS_PRIVILEGED = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = session_user"
BECOME_PLAIN = f"SET LOCAL ROLE {PLAIN_ROLE}"

# By psycopg connection, so that one taken from the pool again is not asked again.
_is_privileged: WeakKeyDictionary[Any, bool] = WeakKeyDictionary()


def drop_privileges(connection: Any, **_: Any) -> None:
    """Receive `connection_created`, and send a privileged login's statements through the plain role."""
    if connection.alias != DEFAULT_DB_ALIAS:
        return
    raw = connection.connection
    if raw not in _is_privileged:
        _is_privileged[raw] = raw.execute(LOGIN_IS_PRIVILEGED).fetchone()[0]
    if _is_privileged[raw] and execute_as_plain_role not in connection.execute_wrappers:
        # It goes first, because Django's `execute_wrapper()` removes whichever wrapper is last.
        connection.execute_wrappers.insert(0, execute_as_plain_role)


def execute_as_plain_role(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Begin each transaction by taking the plain role. A lone statement gets a transaction of its own."""
    connection = context["connection"]
    raw = connection.connection
    if raw.info.transaction_status != TransactionStatus.IDLE:
        return execute(sql, params, many, context)
    with connection.wrap_database_errors:
        if not raw.autocommit:
            raw.execute(BECOME_PLAIN)
            return execute(sql, params, many, context)
        with raw.transaction():
            raw.execute(BECOME_PLAIN)
            return execute(sql, params, many, context)
