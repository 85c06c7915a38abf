"""Notices, facts and shops by API."""

from datetime import timedelta

import pytest
from django.utils import timezone

from knowledge.tenants.models import Shop


def test_a_notice_is_posted_once_edited_and_ended(shop):
    hours = shop.article("几点关门", "十点关门。")
    body = {"text": "今晚提前打烊", "articles": [hours.pk]}
    posted, again = (shop.call("POST", "notices", body) for _ in range(2))
    assert (posted.status_code, again.status_code, posted.json()) == (201, 200, again.json())
    assert shop.ask("几点关门")["reply"] == "十点关门。\n今晚提前打烊"

    path = f"notices/{posted.json()['id']}"
    assert shop.call("PATCH", path, {"base_version": 1, "text": "今晚九点打烊"}).json()["version"] == 2
    assert shop.call("PATCH", path, {"base_version": 1, "text": "今晚八点打烊"}).status_code == 409
    assert shop.call("PATCH", path, {"base_version": 2, "text": "今晚下单送可乐一瓶"}).status_code == 202
    assert [notice["text"] for notice in shop.call("GET", "notices").json()["results"]] == ["今晚九点打烊"]
    assert shop.call("DELETE", path).status_code == 200
    assert shop.ask("几点关门")["reply"] == "十点关门。"


@pytest.mark.parametrize(
    ("days", "articles", "cause"),
    [(-1, [], "already passed"), (92, [], "90 days"), (1, [987654], "id 987654")],
)
def test_a_bad_notice_is_refused_with_its_cause(shop, days, articles, cause):
    ends_at = (timezone.now() + timedelta(days=days)).isoformat()
    response = shop.call("POST", "notices", {"text": "店休", "ends_at": ends_at, "articles": articles})
    assert response.status_code == 400 and cause in response.text


def test_a_fact_is_added_and_changed_by_name(shop):
    assert shop.call("POST", "facts", {"name": "关门时间", "value": "十点"}).status_code == 201
    shop.article("几点关门", "{{关门时间}}关门。")
    changed = shop.call("POST", "facts", {"name": "关门时间", "value": "九点"})
    assert (changed.status_code, shop.ask("几点关门")["reply"]) == (200, "九点关门。")
    assert (
        shop.call("POST", "facts", {"name": "关门时间", "value": "八点", "base_version": 1}).status_code
        == 409
    )
    assert shop.call("GET", "facts?name=关门时间").json()["results"] == [changed.json()]
    assert shop.call("POST", "facts", {"name": "{a}", "value": "x"}).status_code == 400


def test_a_shop_is_added_with_its_facts_and_its_own_key_changes_only_those(shop):
    new = {"code": "007", "name": "学府路店", "facts": {"地址": "学府路1号"}}
    assert shop.call("POST", "shops", new).json()["facts"] == {"地址": "学府路1号"}
    assert shop.call("POST", "shops", new).status_code == 409
    assert shop.call("PATCH", "shops/007", {"time_zone": "Mars/Base"}).status_code == 400
    shop.branch("117")
    assert shop.call("PATCH", "shops/117", {"facts": {"地址": "江边"}}, "117").status_code == 200
    assert shop.call("PATCH", "shops/117", {"name": "别的名字"}, "117").status_code == 403
    assert [row["code"] for row in shop.call("GET", "shops", key="117").json()["results"]] == ["117"]
    assert shop.rows(Shop, code="117")[0].name == "117号店"
