"""Finds out whether the database can still save anything."""

from django.db import DatabaseError, connection, transaction
from psycopg.errors import DiskFull

DISK_FULL = "the database's disk is full"
READ_ONLY = "the database is read-only"
# With so little memory allowed, these rows spill into a temporary file. That needs new space on the
# server's disk, which an update to an existing row might not, and it leaves nothing behind.
SPILL_TO_DISK = "SELECT count(*) FROM generate_series(1, 20000)"


def storage_fault() -> str | None:
    """Return why the database cannot save, or None if it can. Raise DatabaseError if it does not answer."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting('transaction_read_only'), set_config('work_mem', '64kB', true)"
            )
            if cursor.fetchone()[0] == "on":
                return READ_ONLY
            cursor.execute(SPILL_TO_DISK)
    except DatabaseError as error:
        if isinstance(error.__cause__, DiskFull):
            return DISK_FULL
        raise
    return None
