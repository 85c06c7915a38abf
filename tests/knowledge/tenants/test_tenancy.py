import json
import logging
from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from knowledge.models import Article
from knowledge.tenants.models import Activity, ApiKey, Merchant
from knowledge.tenants.tasks import forget_expired_state
from tests.business import editor_form
from tests.factories import MembershipFactory, UserFactory


def log_in(client, username, password, **extra):
    return client.post("/admin/login/", {"username": username, "password": password}, **extra)


def test_merchant_create_prints_a_working_login_and_keys(db, client):
    call_command("merchant", "create", "tea", "--template", "奶茶", "--json", stdout=(output := StringIO()))
    printed = json.loads(output.getvalue())
    assert log_in(client, **printed["owner"]).url == "/admin/"
    listed = client.get("/api/v1/articles", headers={"Authorization": f"Bearer {printed['keys']['manage']}"})
    assert {article["status"] for article in listed.json()["results"]} == {"draft"}
    assert printed["keys"]["bot"] not in str(list(ApiKey.objects.values()))


@pytest.mark.parametrize("arguments", [["harbour"], ["no spaces"], ["tea", "--template", "pizza"]])
def test_merchant_create_refuses_and_leaves_nothing(shop, arguments):
    with pytest.raises(CommandError):
        call_command("merchant", "create", *arguments)
    assert Merchant.objects.count() == 1


def test_login_is_throttled_by_name_and_address(shop, client):
    for _ in range(5):
        log_in(client, "harbour", "wrong")
    refused = log_in(client, "harbour", shop.password)
    assert (refused.status_code, "15 分钟" in refused.text) == (429, True)
    assert log_in(client, "harbour", shop.password, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_pages_are_chinese_until_switched(shop):
    browser = shop.browser()
    assert "命中率" in browser.get("/admin/", headers={"Accept-Language": "en"}).text
    browser.post("/language/", {"language": "en"})
    assert "Hit rate" in browser.get("/admin/").text


def test_a_user_of_two_merchants_switches(shop, rival):
    shop.article("海鲜拼盘"), rival.article("珍珠奶茶")
    MembershipFactory(merchant=rival.merchant, user=shop.member("owner").user, role="viewer")
    browser = shop.browser()
    assert "海鲜拼盘" in browser.get("/admin/answers/").text
    browser.post(f"/admin/merchants/{rival.merchant.pk}/enter/")
    page = browser.get("/admin/answers/").text
    assert "珍珠奶茶" in page and "海鲜拼盘" not in page
    assert browser.get("/admin/answers/new/").status_code == 403


def test_a_form_left_open_does_not_save_into_the_next_merchant(shop, rival):
    user = shop.member("owner").user
    MembershipFactory(merchant=rival.merchant, user=user, role="owner")
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
    form = editor_form(browser, title="停车", content="门口可以停车")
    token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"].value}
    browser.post(f"/admin/merchants/{rival.merchant.pk}/enter/", token)
    response = browser.post("/admin/answers/new/", form | token)
    assert (response.status_code, "门口可以停车" in response.text) == (403, True)
    assert shop.rows(Article) == rival.rows(Article) == []


def test_the_operator_creates_a_merchant_and_enters_on_the_record(db, client):
    client.force_login(
        UserFactory(username="ops", is_operator=True), "django.contrib.auth.backends.ModelBackend"
    )
    assert client.get("/admin/").url == "/admin/merchants/"
    opened = client.post("/admin/merchants/new/", {"name": "阿强烧烤", "slug": "qiang"}).context["opened"]
    assert log_in(Client(), opened.username, opened.password).status_code == 302
    client.post(f"/admin/merchants/{opened.merchant.pk}/enter/")
    latest = client.get("/admin/activity/").context["cl"].result_list[0]
    assert (type(latest), latest.actor, latest.deed) == (Activity, "ShopKB ops", "entered")


def test_a_password_can_be_changed(shop, client):
    passwords = {
        "old_password": shop.password,
        "new_password1": "new-secret-9",
        "new_password2": "new-secret-9",
    }
    assert "密码已修改" in shop.browser().post("/admin/password_change/", passwords, follow=True).text
    assert log_in(client, "harbour", "new-secret-9").status_code == 302


def test_logs_hide_personal_details(settings):
    record = logging.makeLogRecord({"msg": "Failing row contains (13812345678)"})
    assert logging.getLogger().handlers[0].format(record).endswith("Failing row contains ([电话])")


def test_expired_sessions_are_forgotten(shop):
    shop.browser(), shop.browser("viewer")
    Session.objects.filter(pk=Session.objects.first().pk).update(expire_date=timezone.now())
    forget_expired_state()
    assert Session.objects.count() == 1


@pytest.mark.parametrize("query", ["q=%00", "category=x", "p=99", "usage__hits__gt=0", "o=9", "tag=%25"])
def test_odd_list_addresses_are_no_server_error(shop, query):
    shop.article()
    assert shop.browser().get(f"/admin/answers/?{query}", follow=True).status_code in (200, 400)


def test_the_openapi_schema_is_valid(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/answer" in (tmp_path / "schema.yaml").read_text()
