from datetime import timedelta

from django.utils import timezone

from support.models import Correction, Turn

VOICES = "/admin/review/voices/"


def tallies(shop, name):
    return [(t.topic, t.now, t.before) for t in shop.browser().get("/admin/review/").context[name]]


def test_the_review_counts_complaints_and_praise_by_topic_against_last_week(shop, time_machine):
    shop.ask("送到都凉透了")
    time_machine.move_to(timezone.now() + timedelta(days=7))
    for text in ("饭是凉的", "菜都凉了", "难吃死了", "味道很好"):
        shop.ask(text)
    shop.ask("难吃死了", key="test")
    assert tallies(shop, "complaints") == [("cold-food", 2, 1), ("taste-complaint", 1, 0)]
    assert tallies(shop, "praise") == [("good-taste", 1, 0)]
    page = shop.browser().get(VOICES, {"act": "complaint", "topic": "cold-food"}).text
    assert "饭是凉的" in page and "难吃死了" not in page


def test_a_correction_counts_at_once_in_that_shop_and_can_be_withdrawn(shop):
    shop.branch("007"), shop.branch("008")
    text = "辣死我了太过分了"
    assert shop.ask(text, shop="007")["act"] == "complaint"
    browser = shop.browser("007")
    browser.post(VOICES, {"turn": shop.rows(Turn)[0].pk, "act": "praise"})
    assert [shop.ask(f"{text}啊哈", shop=code)["act"] for code in ("007", "008")] == ["praise", "complaint"]
    browser.post(VOICES, {"forget": shop.rows(Correction)[0].pk})
    assert shop.ask(text, shop="007")["act"] == "complaint"


def test_a_gap_that_needs_no_answer_stops_being_one_but_cannot_hide_a_risk(shop):
    assert shop.ask("今天天气怎么样")["action"] == "fallback"
    shop.ask("吃完拉肚子了")
    ticked = [turn.pk for turn in shop.rows(Turn)]
    shop.browser().post("/admin/review/gaps/", {"fix": "corrected", "ticked": ticked})
    assert [shop.ask(text)["action"] for text in ("今天天气怎么样啊", "吃完拉肚子了")] == [
        "smalltalk",
        "handoff",
    ]
    assert shop.browser().get("/admin/review/gaps/").context["groups"] == []
