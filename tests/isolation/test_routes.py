"""Every route, as each role, as a stranger, as another merchant and as another shop of the same chain.

Each check is also run with its protection removed, and must then fail.
"""

import html
import io
import re
import zipfile
from contextlib import suppress

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from knowledge.concurrency.transactions import rolled_back
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import KeyKind, Role
from tests.factories import UserFactory
from tests.isolation import cases
from tests.isolation.cases import ACCOUNT, BY_TOKEN, CASES, PUBLIC, Page
from tests.isolation.world import CHAIN_SECRET, SECRET


def routes(patterns=None, namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        else:
            yield f"{namespace}{pattern.name}", re.findall(r"<(?:\w+:)?(\w+)>", str(pattern.pattern))


ROUTES = dict(routes())
CALLS = [f"{method} {name}" for name, case in CASES.items() for method in case.methods]


def address(name, ids):
    ids = ids | ({"article_id": ids["shared_id"]} if name == "admin:override" else {})
    return reverse(name, kwargs={argument: ids[argument] for argument in ROUTES[name]})


def readable(data):
    """The text of a response. Archives and workbooks are unpacked, and so are those inside them."""
    if not data.startswith(b"PK"):
        return html.unescape(data.decode(errors="ignore"))
    archive = zipfile.ZipFile(io.BytesIO(data))
    return "".join(name + readable(archive.read(name)) for name in archive.namelist())


class Call:
    """One method of one route, and the checks on it."""

    def __init__(self, label, ids, shop, rival):
        self.label = label
        self.method, self.name = label.split()
        self.case = CASES[self.name]
        self.url = address(self.name, ids)
        self.shop = shop
        self.rival = rival
        self.is_page = isinstance(self.case, Page)
        self.allowed = self.case.allowed(self.method)
        self.status = cases.SUCCESS.get(label, 302 if self.is_page and self.method == "POST" else 200)

    def send(self, business, caller):
        body = self.case.methods[self.method]
        with rolled_back():
            if self.is_page:
                response = getattr(business.browser(caller), self.method.lower())(self.url, body)
            else:
                response = business.call(self.method, self.url, body, caller)
        return response

    @property
    def callers(self):
        return Role.values if self.is_page else KeyKind.values

    def check_roles(self, callers):
        for caller in callers:
            expected = self.status if caller in self.allowed else 403
            assert self.send(self.shop, caller).status_code == expected, caller

    def check_stranger(self):
        if self.is_page:
            assert Client().generic(self.method, self.url).url.startswith("/admin/login/")
        else:
            # A session is no key. Dify's protocol asks for 403.
            response = self.shop.browser().generic(self.method, self.url)
            assert response.status_code == (403 if self.name == "dify" else 401)

    def check_other_merchant(self):
        response = self.send(self.rival, "owner" if self.is_page else min(self.allowed))
        usual = 404 if ROUTES[self.name] else self.status if self.allowed else 403
        assert CHAIN_SECRET not in readable(response.content)
        assert response.status_code == cases.OTHER_MERCHANT.get(self.label, usual)

    def check_other_shop(self):
        response = self.send(self.shop, "other")
        usual = 404 if ROUTES[self.name] else self.status
        if self.label in cases.HEAD_OFFICE_ONLY or not self.allowed & {"manager", "manage"}:
            usual = 403
        text = readable(response.content)
        assert SECRET not in text and "ours号店" not in text
        assert response.status_code == cases.OTHER_SHOP.get(self.label, usual)


@pytest.fixture(params=CALLS)
def call(request, ids, shop, rival):
    return Call(request.param, ids, shop, rival)


def passes(check, *arguments):
    # Without its protection, a page may also crash on rows that it never expected.
    with suppress(Exception):
        check(*arguments)
        return True
    return False


def test_every_route_has_a_case():
    assert set(ROUTES) == set(CASES) | PUBLIC | ACCOUNT | BY_TOKEN


def test_each_caller_gets_the_one_expected_result(call):
    call.check_roles(call.callers)
    call.check_stranger()
    call.check_other_merchant()
    call.check_other_shop()


def test_each_check_fails_without_its_protection(call, without_row_security, monkeypatch):
    with without_row_security():
        assert passes(call.check_other_merchant) == (call.label in cases.SAFE_WITHOUT_ROW_SECURITY)
    with monkeypatch.context() as patch:
        patch.setattr(Actor, "limited_to", lambda actor, shop_ids: actor)
        if call.allowed & {"manager", "manage"}:
            assert passes(call.check_other_shop) == (call.label in cases.SAME_IN_EVERY_SHOP)
    refused = [caller for caller in call.callers if caller not in call.allowed]
    if refused and call.allowed:
        monkeypatch.setattr(Actor, "can", lambda actor, right: True)
        assert not passes(call.check_roles, refused[:1])


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "xlsx", "markdown"])
def test_each_export_holds_only_the_callers_rows(format_name, shop, rival):
    def exported(browser):
        response = browser.get(reverse("admin:export"), {"format": format_name})
        assert response.status_code == 200
        return readable(response.content)

    assert SECRET in exported(shop.browser())
    assert SECRET not in exported(shop.browser("other"))
    assert CHAIN_SECRET not in exported(rival.browser())


@pytest.mark.parametrize("name", sorted(PUBLIC | ACCOUNT))
def test_routes_outside_merchants_show_no_merchants_data(name, ids, client):
    response = client.get(reverse(name), follow=True)
    assert response.status_code == 200
    assert CHAIN_SECRET not in response.content.decode()


def test_someone_with_no_membership_sees_nothing(ids, client):
    client.force_login(UserFactory(), "django.contrib.auth.backends.ModelBackend")
    response = client.get(address("admin:article", ids), follow=True)
    assert response.request["PATH_INFO"] == reverse("admin:switch")
    assert CHAIN_SECRET not in response.content.decode()
