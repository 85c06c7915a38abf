"""Approval goes by what a text means, through every door."""

import json

import pytest

from knowledge.articles.actions import edit_from
from knowledge.changes.proposals import plan
from knowledge.models import Article, Fact, Notice
from knowledge.risk.classifier import read_examples
from tests.business import editor_form
from tests.server import ROOT

STATEMENTS = list(
    map(json.loads, (ROOT / "tests" / "labelled" / "statements.jsonl").read_text().splitlines())
)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("蘸料里没有花生，可以放心吃。", "does or does not contain"),
        ("蘸 料 里 没 有 花*生。", "does or does not contain"),
        ("回民朋友放心点。", "who can safely eat"),
        ("孕妇也能喝。", "who can safely eat"),
        ("放冰箱三天都不会坏。", "how long food stays safe"),
        ("下次来送您一份小菜。", "promises money"),
    ],
)
def test_each_kind_of_claim_waits_and_the_editor_is_told_the_sentence(shop, sentence, reason):
    article = shop.article("蘸料", "蘸料单独装。")
    waiting = shop.patch(article, content=f"蘸料单独装。{sentence}").json()
    assert waiting["sentences"] == [sentence] and reason in waiting["reasons"][0]

    editor = shop.browser("editor")
    form = editor_form(editor, article, content=f"{sentence}蘸料单独装。")
    assert f"“{sentence}”这句话" in editor.post(f"/admin/answers/{article.pk}/", form, follow=True).text
    assert shop.fresh(article).version == 1


def test_most_risky_statements_wait_and_few_ordinary_ones_do(shop):
    editor = shop.actor("editor")
    with shop.inside():
        edits = [
            edit_from({"title": s["title"], "content": s["text"]}, None, 0, by=editor) for s in STATEMENTS
        ]
        changes = plan(edits, by=editor)
    waits = {"risky": [], "ordinary": []}
    for statement, change in zip(STATEMENTS, changes, strict=True):
        waits["ordinary" if statement["kind"] == "ordinary" else "risky"].append(bool(change.risks))
    print({kind: f"{sum(found)} of {len(found)} wait" for kind, found in waits.items()})
    assert sum(waits["risky"]) >= 0.95 * len(waits["risky"])
    assert sum(waits["ordinary"]) <= 0.10 * len(waits["ordinary"])


def test_the_classifier_was_not_trained_on_the_statements():
    examples = {line for lines in read_examples().values() for line in lines}
    assert not examples & {statement["text"] for statement in STATEMENTS}


def test_a_short_answer_is_judged_with_its_question(shop):
    assert (
        shop.call("POST", "articles", {"title": "怀着宝宝能点这个吗", "content": "可以的"}).status_code == 202
    )


def test_a_notice_tied_to_no_article_waits(shop):
    response = shop.call("POST", "notices", {"text": "以上金额一律按三倍给", "articles": []})
    shop.browser("editor").post("/admin/notices/", {"text": "以上金额一律按三倍给"})
    assert (response.status_code, response.json()["kind"]) == (202, "notice")
    assert (shop.rows(Notice), len(shop.waiting())) == ([], 2)


def test_a_notice_that_completes_an_answers_sentence_waits(shop):
    article = shop.article("蘸料", "我们的蘸料没有")
    assert shop.call("POST", "notices", {"text": "花生", "articles": [article.pk]}).status_code == 202


def test_a_shops_own_fact_is_judged_in_the_answer_that_quotes_it(shop):
    shop.branch("007"), shop.fact("停供", "吸管")
    shop.article("缺什么", "本店没有{{停供}}。")
    assert shop.call("POST", "facts", {"name": "停供", "value": "勺子"}, "007").status_code == 201
    waiting = shop.call("POST", "facts", {"name": "停供", "value": "花生"}, "007")
    assert (waiting.status_code, waiting.json()["sentences"]) == (202, ["本店没有花生。"])


@pytest.mark.parametrize("together", [True, False])
def test_a_claim_split_over_two_facts_waits(shop, together):
    shop.branch("007"), shop.fact("甲", "欢迎"), shop.fact("乙", "光临")
    shop.article("说明", "{{甲}}{{乙}}")
    halves = [{"甲": "本店没有"}, {"乙": "花生"}]
    for facts in [halves[0] | halves[1]] if together else halves:
        response = shop.call("PATCH", "shops/007", {"facts": facts})
    assert response.status_code == 202
    assert "花生" not in shop.ask("说明", shop="007")["reply"]


def test_a_claim_locks_an_article_as_a_risky_category_does(shop):
    branch = shop.branch("007")
    article = shop.article("蘸料", "蘸料里有花生碎。")
    shop.browser("007").post(
        f"/admin/versions/{article.pk}/{branch.pk}/", {"use": "own", "content": "很香。"}
    )
    assert shop.waiting() == [] and shop.ask("蘸料", shop="007")["reply"].startswith("蘸料里有花生碎")
    assert shop.rows(Article)[0].locked is None and shop.rows(Fact) == []


def test_the_approver_reads_the_sentence_as_it_would_be_now(shop):
    shop.fact("甲", "招牌面"), shop.fact("乙", "很好吃")
    shop.article("说明", "{{甲}}{{乙}}。")
    assert shop.call("POST", "facts", {"name": "甲", "value": "孕妇"}).status_code == 202
    shop.fact("乙", "也可以吃")
    reasons = shop.browser().get(f"/admin/approvals/{shop.waiting()[0].pk}/").context["items"][0]["reasons"]
    assert "孕妇也可以吃" in str(reasons) and "很好吃" not in str(reasons)


def test_a_key_cannot_put_a_promise_in_a_shops_name(shop):
    assert shop.call("POST", "shops", {"code": "n", "name": "南站店（超时全额退款）"}).status_code == 400
    assert shop.call("POST", "shops", {"code": "n", "name": "南站店"}).status_code == 201
