"""Opens a frozen release on the current code, as an operator would."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from scripts.releases import dumps
from scripts.releases.installation import ADMIN_URL, APP_URL

# A backup leaves out the queue, the counters, and what migrations make again.
NOT_BACKED_UP = (
    "pgmq.",
    "public.auth_",
    "public.django_admin_",
    "public.django_content_type",
    "public.django_migrations",
    "public.tenants_ratewindow",
    "public.tenants_tally",
)
MOVE_ALERTS = """
from django.apps import apps
from knowledge.tenants.scope import inside
with inside(apps.get_model("tenants", "Merchant").objects.get(slug={slug!r})):
    channels = apps.get_model("support", "AlertChannel").objects
    print(channels.get().url)
    channels.update(url={url!r})
"""


@contextmanager
def migrated(installation, release):
    """Yields the tables that must have come through."""
    with installation.embedded_database():
        with installation.connect() as connection:
            connection.execute("CREATE DATABASE released")
        for name in (APP_URL, ADMIN_URL):
            url = urlsplit(installation.environment[name])
            installation.environment[name] = url._replace(path="released").geturl()
        installation.environment["SHOPKB_SECRET_KEY"] = release.notes["secret_key"]
        dumps.load(installation, release.dump)
        installation.run("migrate")
        yield list(release.tables.values())


@contextmanager
def restored(installation, release):
    """Yields the tables that must have come through. The secret key must come from the backup."""
    installation.run("restore", release.backup)
    with installation.embedded_database():
        yield [table for table in release.tables.values() if not table.name.startswith(NOT_BACKED_UP)]


def lost_rows(installation, tables):
    with installation.connect() as connection:
        lost = {table.name: dumps.lost_rows(connection, table) for table in tables}
    return {name: rows for name, rows in lost.items() if rows}


def move_alerts(installation, slug, url):
    """Sends alerts to a stand-in, as the frozen port is no longer ours. Returns the address before."""
    return installation.shell(MOVE_ALERTS.format(slug=slug, url=url)).strip()


def release_queue(installation):
    """The queue goes by PostgreSQL's clock, which may be behind the one that froze it."""
    if installation.value("SELECT to_regclass('pgmq.q_celery')"):
        with installation.connect() as connection:
            connection.execute("UPDATE pgmq.q_celery SET vt = now()")
