"""Whatever a release offered is still offered."""

from copy import deepcopy

import pytest

from scripts.releases import surface
from scripts.releases.surface import http
from tests.releases import frozen

PARTS = sorted({name for release in frozen.ALL for name in release.surface})
LISTED = {}


@pytest.fixture
def current(request):
    """It is listed once, but not by a wider fixture, which could not use the test database."""
    if not LISTED:
        key = request.getfixturevalue("new_merchant")["keys"]["manage"]
        response = request.getfixturevalue("client").post(
            "/mcp", http.LIST_TOOLS, "application/json", headers={"Authorization": f"Bearer {key}"}
        )
        LISTED.update(surface.current(response.json()["result"]["tools"]))
    return LISTED


@pytest.fixture(params=PARTS)
def part(request, release):
    if request.param not in release.surface:
        pytest.skip("Only later releases list this part.")
    return request.param


@pytest.mark.django_db
def test_nothing_is_gone_or_newly_required(release, part, current):
    problems = release.surface[part].broken_by(current[part])
    assert not problems, "\n".join(problems)


@pytest.mark.django_db
def test_a_loss_would_be_noticed(release, part, current):
    released = release.surface[part]
    doctored = deepcopy(current[part])
    lost = min(released.offers)
    doctored.offers.discard(lost)
    assert f"gone: {lost}" in released.broken_by(doctored)
