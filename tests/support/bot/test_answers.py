from datetime import timedelta

import pytest
from django.utils import timezone

from knowledge.models import Usage
from support.models import Citation, Conversation, Ticket, Turn


def counters(shop):
    return [(usage.hits, usage.useful, usage.not_useful) for usage in shop.rows(Usage)]


def test_the_stored_answer_is_sent_cited_and_recorded(shop):
    article = shop.article("退多少", "退多少由店长确认", key="refund", boundary="内部底线")
    reply = shop.ask("退多少")
    assert (reply["action"], reply["reply"], reply["handoff"]) == ("answer", "退多少由店长确认", None)
    assert reply["citations"] == [{"id": article.pk, "key": "refund", "title": "退多少", "version": 1}]
    assert "内部底线" not in str(reply) + str(shop.search("退多少"))
    assert [(c.article_id, c.version) for c in shop.rows(Citation)] == [(article.pk, 1)]
    assert [turn.response for turn in shop.rows(Turn)] == [reply]


def test_not_knowing_is_a_200_in_the_shops_language(shop):
    reply = shop.ask("能停车吗")
    assert (reply["action"], reply["citations"], "不知道" in reply["reply"]) == ("fallback", [], True)


@pytest.mark.parametrize("chosen", [{"choice": None}, {"text": "2"}, {"text": "第二个"}])
def test_a_clarification_and_its_choice_are_one_question(shop, chosen):
    shop.article("虾", synonyms=["多少钱"]), shop.article("蟹", synonyms=["多少钱"])
    second = shop.ask("多少钱", conversation_id="c")["options"][1]
    body = {"text": "多少钱", "choice": second["id"]} if "choice" in chosen else chosen
    assert shop.ask(conversation_id="c", **body)["cited_article_ids"] == [second["id"]]
    assert shop.metrics()["hit"] == {"numerator": 1, "denominator": 1, "rate": 1}


def test_none_of_these_is_a_fallback_of_the_first_question(shop):
    shop.article("虾", synonyms=["多少钱"]), shop.article("蟹", synonyms=["多少钱"])
    shop.ask("多少钱", conversation_id="c")
    assert shop.ask("都不是", conversation_id="c")["action"] == "fallback"
    assert [turn.question for turn in shop.rows(Turn) if turn.outcome] == ["多少钱"]


def test_a_message_id_is_scoped_and_may_not_change_its_text(shop):
    shop.article()
    first = shop.ask("营业时间", conversation_id="a", message_id=1)
    assert shop.ask("营业时间", conversation_id="a", message_id="1") == first
    assert (
        shop.call("POST", "answer", {"text": "别的", "conversation_id": "a", "message_id": "1"}).status_code
        == 409
    )
    assert shop.ask("别的", conversation_id="b", message_id="1") != first
    assert shop.ask("别的", conversation_id="a", message_id="1", key="test") != first
    assert counters(shop) == [(1, 0, 0)]


def test_an_ended_conversation_starts_anew_unless_a_ticket_is_open(shop, time_machine):
    shop.ask("你好", conversation_id="idle"), shop.ask("转人工", conversation_id="waiting")
    time_machine.move_to(timezone.now() + timedelta(minutes=31))
    shop.ask("你好", conversation_id="idle"), shop.ask("你好", conversation_id="waiting")
    assert [conversation.reference for conversation in shop.rows(Conversation)] == ["idle", "waiting", "idle"]


def test_the_latest_vote_wins_and_null_withdraws_it(shop):
    shop.article()
    turn, seen = shop.ask("营业时间"), []
    for useful in (True, True, False, None):
        assert shop.vote(turn, useful).status_code == 200
        seen += counters(shop)
    assert seen == [(1, 1, 0), (1, 1, 0), (1, 0, 1), (1, 0, 0)]


def test_tests_searches_and_the_try_it_box_count_nowhere(shop):
    shop.article()
    shop.vote(shop.ask("营业时间", key="test"), True)
    shop.ask("吃完拉肚子", key="test"), shop.search("营业时间")
    assert "关于营业时间" in shop.browser().post("/admin/try/", {"text": "营业时间"}).text
    assert counters(shop) == [(0, 0, 0)]
    assert shop.metrics()["hit"] == {"numerator": 0, "denominator": 0, "rate": None}
    assert not shop.browser().get("/admin/desk/").context["cl"].result_list
    assert shop.vote(shop.ask("营业时间"), False, key="test").status_code == 404


def test_a_conversation_has_one_ticket_which_only_gets_graver(shop):
    handoffs = [
        shop.ask(text, conversation_id="c")["handoff"] for text in ("转人工", "吃完拉肚子了", "找真人")
    ]
    assert [(h["reason"], h["priority"]) for h in handoffs] == [
        ("requested", "normal"),
        *[("food_safety", "high")] * 2,
    ]
    assert len(shop.rows(Ticket)) == 1


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "JSON"),
        (b"{", 400, "JSON"),
        (b"[" * 100_000, 400, "JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b"[]", 400, "object"),
        ({}, 400, "empty"),
        ({"text": "  "}, 400, "empty"),
        ({"text": None}, 400, "text"),
        ({"text": 5}, 400, "text"),
        ({"text": ["a"]}, 400, "text"),
        ({"text": "a\0"}, 400, "Null"),
        ({"text": "a\ud800"}, 400, "Surrogate"),
        ({"text": "长" * 4001}, 400, "4000"),
        ({"text": "a", "conversation_id": {}}, 400, "conversation_id"),
        ({"text": "a", "customer_id": "\0"}, 400, "customer_id"),
        ({"text": "a", "choice": 10**30}, 400, "choice"),
        ({"text": "a", "choice": True}, 400, "choice"),
        ({"text": "a" * 2_000_000}, 413, "1 MB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(shop, body, status, cause):
    response = shop.call("POST", "answer", body, "bot")
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize(
    "text", ["虾" * 4000, "😀", "' OR 1=1 --", "a|b\\%_", "\u200b", "ﷺ" * 4000], ids=range(6)
)
def test_odd_text_gets_a_reply(shop, text):
    shop.article("虾|蟹", "a\\b")
    assert shop.ask(text)["reply"]


def test_too_many_requests_are_refused_per_key_until_the_next_minute(shop, settings, time_machine):
    settings.RATE_LIMIT = 2
    time_machine.move_to("2027-01-01T10:00:20+00:00", tick=False)
    responses = [shop.call("POST", "answer", {"text": "你好"}, "bot") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert (responses[2]["Retry-After"], responses[2].json()["error"]["code"]) == ("40", "throttled")
    assert shop.ask("你好", key="test")
    time_machine.shift(40)
    assert shop.ask("你好")
