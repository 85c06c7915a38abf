import hmac
from base64 import b64encode
from ipaddress import ip_network
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from django.db import connection
from django.utils import timezone

from support.alerts import outbound
from support.models import AlertChannel, Delivery
from support.tasks import deliver, sweep_desk

REPORT = '吃完拉肚子 @all <at user_id="all"></at> {{7*7}} 电话13812345678'


@pytest.fixture(autouse=True)
def inline_worker(monkeypatch):
    monkeypatch.setattr(deliver, "delay", deliver)


@pytest.fixture
def connect(shop, outside, settings):
    settings.ALERT_ALLOWED_NETWORKS, settings.LINK_URL = [ip_network("127.0.0.1")], "https://kb.example"

    def add(service, secret="s3cret"):
        shop.browser().post(
            "/admin/alerts/", {"service": service, "url": f"{outside.url}/hook?key=k", "secret": secret}
        )
        return shop.rows(AlertChannel)[-1]

    return add


def signed(key, message):
    return b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


@pytest.mark.parametrize("service", ["wecom", "dingtalk", "feishu"])
def test_a_robot_gets_its_format_with_the_customers_words_masked_and_defused(shop, connect, outside, service):
    connect(service)
    ticket = shop.ask(REPORT)["handoff"]["ticket_id"]
    shop.ask(REPORT, key="test")
    sweep_desk(), sweep_desk()
    [request] = outside.requests
    body, query = (
        request.body,
        {name: value for name, [value] in parse_qs(urlsplit(request.path).query).items()},
    )
    text = body["content"]["text"] if service == "feishu" else body["text"]["content"]
    assert (
        "食品安全" in text
        and "{{7*7}} 电话[电话]" in text
        and text.endswith(f"https://kb.example/admin/desk/{ticket}/")
    )
    assert not set("@<") & set(request.raw.decode()) and query["key"] == "k"
    if service == "dingtalk":
        assert (
            query["sign"] == signed("s3cret", f"{query['timestamp']}\ns3cret")
            and len(query["timestamp"]) == 13
        )
    if service == "feishu":
        assert body["sign"] == signed(f"{body['timestamp']}\ns3cret", "") and len(body["timestamp"]) == 10


def test_a_webhook_is_signed_and_its_secret_is_stored_encrypted(shop, connect, outside):
    channel = connect("webhook", secret="")
    shop.ask(REPORT, conversation_id="c")
    sweep_desk()
    [request] = outside.requests
    expected = hmac.new(
        channel.secret.encode(), f"{request.headers['X-ShopKB-Timestamp']}.".encode() + request.raw, "sha256"
    )
    assert request.headers["X-ShopKB-Signature"] == f"sha256={expected.hexdigest()}"
    assert (request.body["type"], request.body["conversation_id"]) == ("ticket.opened", "c")
    assert "13812345678" not in request.raw.decode()
    with shop.inside(), connection.cursor() as cursor:
        cursor.execute("SELECT url || secret FROM support_alertchannel")
        stored = cursor.fetchone()[0]
    assert channel.secret not in stored and "hook" not in stored


def test_failures_are_logged_and_retried_later(shop, connect, outside, time_machine):
    shop.browser().post(f"/admin/alerts/{connect('wecom').pk}/")
    outside.script = [(500, {}), {"errcode": 93000, "errmsg": "invalid webhook url"}]
    sweep_desk(), sweep_desk()
    assert (len(outside.requests), shop.rows(Delivery)[0].error) == (1, "HTTP 500")
    time_machine.move_to(timezone.now().timestamp() + 20)
    sweep_desk()
    assert "93000 invalid webhook url" in shop.browser().get("/admin/alerts/").text
    time_machine.shift(70)
    sweep_desk()
    [delivery] = shop.rows(Delivery)
    assert (delivery.attempts, bool(delivery.sent_at), delivery.due_at) == (3, True, None)


def test_a_burst_is_merged_within_the_size_limit_and_an_escalation_calls_everyone(
    shop, connect, outside, time_machine
):
    connect("wecom")
    for _ in range(12):
        shop.ask("吃完拉肚子" + "很难受" * 40)
    sweep_desk()
    texts = [request.body["text"]["content"] for request in outside.requests]
    assert len(texts) < 6 and max(len(text.encode()) for text in texts) <= 2048
    assert "".join(texts).count("顾客说") == 12
    time_machine.move_to(timezone.now().timestamp() + 400)
    sweep_desk(), sweep_desk()
    assert outside.requests[-1].body["text"]["mentioned_list"] == ["@all"]


@pytest.fixture
def network(monkeypatch):
    """A made-up resolver and transport: no test here opens a connection."""

    class Network:
        addresses, seen, reply = ["93.184.216.34"], [], httpx.Response(200, json={"errcode": 0})

    def handle(request):
        Network.seen.append(request)
        return Network.reply

    monkeypatch.setattr(outbound, "resolve", lambda host: Network.addresses)
    real_client = httpx.AsyncClient
    monkeypatch.setattr(
        httpx, "AsyncClient", lambda **options: real_client(transport=httpx.MockTransport(handle), **options)
    )
    return Network


def add_robot(shop):
    return shop.browser().post("/admin/alerts/", {"service": "wecom", "url": "https://robot.example/hook"})


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fe80::1",
        "::ffff:10.1.2.3",
        "64:ff9b::a01:203",
    ],
)
def test_a_name_that_leads_inside_is_refused(shop, network, address):
    network.addresses = ["93.184.216.34", address]
    assert "内部网络" in add_robot(shop).text
    assert shop.rows(AlertChannel) == []


def test_the_checked_address_is_the_one_used_and_neither_dns_nor_a_redirect_changes_it(shop, network):
    add_robot(shop)
    network.reply = httpx.Response(307, headers={"Location": "http://inside.example/"})
    shop.ask("转人工"), sweep_desk()
    network.addresses = ["10.1.2.3"]
    shop.ask("转人工"), sweep_desk()
    [request] = network.seen
    assert (request.url.host, request.headers["Host"], request.extensions["sni_hostname"]) == (
        "93.184.216.34",
        *["robot.example"] * 2,
    )
    assert [delivery.error for delivery in shop.rows(Delivery)] == [
        "HTTP 307",
        "这个地址指向内部网络，不能使用。",
    ]
