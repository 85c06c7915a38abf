"""Rate limits that hold across servers."""

from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from knowledge.concurrency.transactions import outside_transaction

# A count lost in a crash is harmless, so the commit does not wait for the disk.
COUNT = """
    INSERT INTO tenants_ratewindow AS w (bucket, minute, count) VALUES (%s, %s, 1)
    ON CONFLICT (bucket) DO UPDATE
    SET count = CASE WHEN w.minute >= excluded.minute THEN w.count + 1 ELSE 1 END,
        minute = greatest(w.minute, excluded.minute)
    RETURNING count, set_config('synchronous_commit', 'off', true)
"""


@outside_transaction()
def seconds_to_wait(bucket: str, limit: int) -> int:
    """Count one request, and return the seconds until it would be allowed. Zero means that it may go ahead."""
    if not limit:
        return 0
    minute, second = divmod(int(timezone.now().timestamp()), 60)
    with connection.cursor() as cursor:
        cursor.execute(COUNT, [bucket, minute])
        count, _setting = cursor.fetchone()
    return 60 - second if count > limit else 0


def client_address(request: HttpRequest) -> str:
    if settings.BEHIND_PROXY and (forwarded := request.headers.get("X-Forwarded-For")):
        return forwarded.rpartition(",")[2].strip()  # Only the last entry was written by our proxy.
    return request.META.get("REMOTE_ADDR", "")
