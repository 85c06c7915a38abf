import os
import secrets
from contextlib import contextmanager

import psycopg
import pytest
from django.db import connection

from config.runtime.database import ADMIN
from config.runtime.database import _application_role as application_role
from knowledge.concurrency.transactions import rolled_back
from knowledge.tenants.models import Role
from tests.business import Business
from tests.isolation.world import CHAIN_SECRET, fill


@pytest.fixture(scope="module")
def unprotected_role(django_db_setup):
    """A database role that row security does not hold, and that the application's role may switch to."""
    role = f"unprotected_{secrets.token_hex(4)}"
    with psycopg.connect(os.environ[ADMIN], autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role} BYPASSRLS")
        for objects in ("TABLES", "SEQUENCES"):
            admin.execute(f"GRANT ALL ON ALL {objects} IN SCHEMA public TO {role}")
        admin.execute(f"GRANT {role} TO {application_role(admin).as_string()}")
        yield role
        admin.execute(f"DROP OWNED BY {role}")
        admin.execute(f"DROP ROLE {role}")


@pytest.fixture
def without_row_security(unprotected_role, db):
    """A block in which row security is off, and whose writes are undone."""

    @contextmanager
    def block():
        with rolled_back():
            connection.cursor().execute(f"SET LOCAL ROLE {unprotected_role}")
            yield

    return block


@pytest.fixture(scope="module")
def world(unprotected_role, django_db_blocker):
    """Made once, in a transaction around this module's tests."""
    with django_db_blocker.unblock(), rolled_back():
        shop, rival = Business("harbour"), Business("rival")
        shop.merchant.name = CHAIN_SECRET
        with shop.inside():
            shop.merchant.save(update_fields=["name"])
        ids = fill(shop, shop.branch("ours"))
        shop.branch("other")
        for role in Role.values:
            shop.member(role)
        yield shop, rival, ids


@pytest.fixture
def shop(world, db):
    return world[0]


@pytest.fixture
def rival(world, db):
    return world[1]


@pytest.fixture
def ids(world, db):
    return world[2]
