"""Superusers bypass row security, and many people put one in DATABASE_URL: drop to a plain role."""

from typing import Any
from weakref import WeakSet

PLAIN_ROLE = "shopkb_plain"
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"

_checked: WeakSet[Any] = WeakSet()


def drop_privileges(connection: Any, **_: Any) -> None:
    pooled = connection.connection
    if connection.alias == "default" and pooled not in _checked:
        if pooled.execute(BYPASSES_ROW_SECURITY).fetchone()[0]:
            pooled.execute(f"SET ROLE {PLAIN_ROLE}")
        _checked.add(pooled)
