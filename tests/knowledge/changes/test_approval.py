import pytest
from django.core.exceptions import PermissionDenied

from knowledge.articles.categories import get_or_create_category, set_risk_words
from knowledge.models import Article, Category, ChangeSet
from knowledge.tenants.models import Activity
from tests.business import editor_form

SAFETY = "食品安全与过敏"


def decide(browser, change_set, decision="approve", note=""):
    return browser.post(f"/admin/approvals/{change_set.pk}/", {"decision": decision, "note": note})


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ({}, {"content": "不满意可以退款"}),
        ({}, {"content": "對花生過 敏\u200b的請注意"}),
        ({}, {"synonyms": ["怎么赔偿"]}),
        ({}, {"category": SAFETY}),
        ({}, {"category": "食品安全"}),
        ({}, {"content": "不满意全额返还餐费"}),
        ({"category": SAFETY}, {"category": "菜品与口味"}),
        ({"category": SAFETY}, {"category": None}),
        ({"category": "证照", "parent_category": SAFETY}, {"content": "证照齐全"}),
        ({"content": "少送可以退款"}, {"content": "少送请联系我们"}),
        ({"boundary": "不承诺赔偿"}, {"boundary": ""}),
        ({"category": SAFETY, "status": "draft"}, {"status": "published"}),
        ({"category": SAFETY}, {"status": "archived"}),
    ],
)
def test_a_high_risk_edit_waits(shop, before, edit):
    article = shop.article(**before)
    response = shop.patch(article, **edit)
    assert response.status_code == 202
    assert response.json()["reasons"]
    assert shop.fresh(article).values() == article.values()


def test_the_merchants_own_risk_words_count(shop):
    article = shop.article()
    with shop.inside():
        set_risk_words(["河豚"], by=shop.actor("manager"))
    assert shop.patch(article, content="今天有河豚").json()["reasons"] == ["It mentions “河豚”."]


def test_the_old_answer_stays_live_until_another_person_approves(shop):
    article, manager, owner = shop.article("少送了", "请联系我们"), shop.browser("manager"), shop.browser()
    page = manager.post(
        f"/admin/answers/{article.pk}/", editor_form(manager, article, content="请联系我们退款"), follow=True
    )
    assert "<ins>退款</ins>" in page.text and "提到了“退款”" in page.text
    [change_set] = shop.waiting()
    assert decide(manager, change_set).status_code == 403
    assert "请联系我们" in shop.ask("少送了")["reply"] and "退款" not in shop.ask("少送了")["reply"]
    decide(owner, change_set)
    assert "请联系我们退款" in shop.ask("少送了")["reply"]
    saved = shop.fresh(article)
    assert (saved.version, saved.edited_by, saved.approved_by) == (
        2,
        shop.member("manager").user.username,
        "harbour",
    )


def test_a_sole_owner_confirms_and_that_is_recorded(shop):
    owner = shop.browser()
    owner.post("/admin/answers/new/", editor_form(owner, synonyms="能退款吗", content="可以"))
    assert shop.rows(Article) == []
    decide(owner, shop.waiting()[0])
    assert shop.rows(ChangeSet)[0].self_confirmed
    assert shop.rows(Activity)[-1].deed == "confirmed"
    assert shop.rows(Article)[0].title == "能退款吗"


def test_rejecting_takes_a_note_that_the_author_can_read(shop):
    article = shop.article()
    change_id = shop.patch(article, content="一律退款").json()["change_id"]
    assert "请写明原因" in decide(shop.browser(), shop.waiting()[0], "reject").text
    decide(shop.browser(), shop.waiting()[0], "reject", "不能一律退")
    status = shop.call("GET", f"changes/{change_id}").json()
    assert (status["state"], status["note"], shop.fresh(article).version) == ("rejected", "不能一律退", 1)


def test_a_newer_version_voids_what_waits(shop):
    article = shop.article()
    shop.patch(article, content="可以退款")
    [change_set] = shop.waiting()
    shop.patch(article, content="十点关门")
    assert "已被更新的修改取代" in decide(shop.browser(), change_set).text
    assert shop.fresh(article).content == "十点关门"


def test_the_same_proposal_twice_waits_once_and_another_replaces_it(shop):
    article = shop.article()
    first, again = (shop.patch(article, content="可以退款").json() for _ in range(2))
    assert first == again
    shop.patch(article, content="不可以退款")
    assert len(shop.waiting()) == 1
    assert shop.call("GET", f"changes/{first['change_id']}").json()["state"] == "outdated"


def test_restore_and_bulk_actions_do_not_skip_approval(shop):
    article, editor = shop.article(content="可以退款"), shop.browser("editor")
    editor.post("/admin/answers/", {"action": "archive", "index": 0, "_selected_action": article.pk})
    assert shop.fresh(article).is_published
    decide(shop.browser(), shop.waiting()[0])
    assert shop.call("POST", f"articles/{article.pk}/restore", {"version": 1}).status_code == 202
    editor.post(f"/admin/answers/{article.pk}/history/", {"version": 1})
    shop.browser().post("/admin/answers/", {"action": "publish", "index": 0, "_selected_action": article.pk})
    assert (shop.fresh(article).status, len(shop.waiting())) == ("archived", 3)


def test_a_manager_takes_an_article_down_at_once(shop):
    article = shop.article("有花生吗", category=SAFETY)
    shop.browser("manager").post(f"/admin/answers/{article.pk}/take-down/")
    assert shop.ask("有花生吗")["citations"] == []


def test_only_an_owner_loosens_a_rule_and_it_is_logged(shop):
    with shop.inside():
        child = get_or_create_category("证照", SAFETY, by=shop.actor())
        set_risk_words(["河豚"], by=shop.actor())
    for category in (child, shop.rows(Category, name=SAFETY)[0]):
        loosened = (f"/admin/categories/{category.pk}/", {"name": category.name, "review_days": 14})
        assert shop.browser("manager").post(*loosened).status_code == 403
        assert shop.browser().post(*loosened).status_code == 302
        assert shop.rows(Activity)[-1].deed == "category_loosened"
    with pytest.raises(PermissionDenied), shop.inside():
        set_risk_words([], by=shop.actor("manager"))
