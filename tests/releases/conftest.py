import io
import json

import pytest
from django.core.management import call_command

from tests.releases import frozen


@pytest.fixture(scope="module", params=frozen.ALL, ids=str)
def release(request):
    return request.param


@pytest.fixture
def shopkb(db):
    """Runs a command in this process, on the test database, and returns what it printed."""

    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    return run


@pytest.fixture
def new_merchant(shopkb):
    return json.loads(shopkb("merchant", "create", "newcomer", "--json"))
