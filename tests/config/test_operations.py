import json
import logging
import re
import zipfile
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from analytics.models import ShopDay
from config import logs
from knowledge.models import Link, Passage, SearchRow, Usage
from knowledge.tenants.models import User
from knowledge.tenants.policies import merchant_models
from tests.factories import MembershipFactory
from tests.server import ROOT


def busy(business):
    business.article("几点关门", "十点。", synonyms=["啥时候打烊"])
    business.documents({"a.md": "钥匙在抽屉里，见[[b]]。", "b.md": "左边。"})
    business.vote(business.ask("啥时候打烊", customer_id="u"), True), business.ask("吃完拉肚子")
    business.draft("停车", "门口可停。")
    return business


def test_reindex_rebuilds_everything_derived_and_gives_the_same_answers(shop):
    def observed():
        asked = shop.look_up("钥匙在哪")
        return (
            shop.search("几点打烊"),
            asked["answer"],
            asked["sources"],
            shop.metrics(),
            shop.call("GET", "articles").json(),
        )

    busy(shop)
    before = observed()
    with shop.inside():
        for model in (SearchRow, Passage, Link, ShopDay, Usage):
            model.objects.all().delete()
    call_command("reindex", stdout=StringIO())
    assert observed() == before


def test_a_merchant_is_exported_whole_and_deleted_whole(shop, rival, tmp_path):
    busy(shop), busy(rival)
    shared = shop.member("agent").user
    MembershipFactory(user=shared, merchant=rival.merchant, role="viewer")
    call_command("merchant", "export", "harbour", "-o", tmp_path / "a.zip", stdout=StringIO())
    archive = zipfile.ZipFile(tmp_path / "a.zip")
    rows = {name: list(map(json.loads, archive.open(name))) for name in archive.namelist()}
    assert [turn["text"] for turn in rows["support_turn.jsonl"]] == ["啥时候打烊", "吃完拉肚子"]
    assert rows["knowledge_historicalarticle.jsonl"] and "digest" not in rows["tenants_apikey.jsonl"][0]
    assert {row["merchant_id"] for name in rows if name.endswith("l") for row in rows[name]} == {
        shop.merchant.pk
    }

    with pytest.raises(CommandError, match="--yes"):
        call_command("merchant", "delete", "harbour")
    call_command("merchant", "delete", "harbour", "--yes", stdout=StringIO())
    connection.check_constraints()
    assert not any(shop.rows(model, merchant=shop.merchant.pk) for model in merchant_models())
    assert set(User.objects.values_list("username", flat=True)) == {"rival", shared.username}
    assert rival.ask("几点关门")["reply"] == "十点。"


def test_a_logged_error_keeps_its_place_and_kind_but_not_its_words():
    words = "我对花生过敏"
    with pytest.raises(ValueError) as caught:
        int(words)
    details = (caught.type, caught.value, caught.tb)
    records = [
        logging.LogRecord("celery", logging.ERROR, "", 1, "Task failed: %s", (words,), details),
        logging.LogRecord(
            "x", logging.ERROR, "", 1, "Key skb_bot_0123456789abcdef at redis://:pw@host", (), None
        ),
    ]
    failure, keys = map(logs.Formatter().format, records)
    assert words not in failure and "ValueError" in failure and "test_operations.py" in failure
    assert keys.endswith("Key [secret] at redis://[secret]@host")


def test_the_committed_schema_is_the_servers(client):
    served = client.get("/api/schema", headers={"Accept-Language": "en"}).text
    assert served == (ROOT / "docs" / "openapi.yaml").read_text(), (
        "run: shopkb spectacular --lang en --file docs/openapi.yaml"
    )


def test_every_setting_is_in_the_manual_and_every_link_leads_somewhere():
    manual = (ROOT / "docs" / "operations.md").read_text()
    names = set(
        re.findall(r'"(SHOPKB_\w+)"', "".join(path.read_text() for path in (ROOT / "config").rglob("*.py")))
    )
    assert [
        name for name in names if name not in manual and f"`_{name.split('_', 2)[-1]}`" not in manual
    ] == []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
