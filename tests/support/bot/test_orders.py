import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.bot import order_numbers
from support.models import Event, Ticket

NUMBER = "2301987654321098"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("订单号：Mt20270108001", "Mt20270108001"),
        ("#23", "23"),
        ("23", "23"),
        ("尾号3721", "3721"),
        ("２７０１２３４５６７８９", "270123456789"),
        ("电话13812345678，单号 2701 2345 6789", "270123456789"),
        *((text, None) for text in ("电话13812345678", "138 1234 5678", "少了2份", "手机尾号5678", "128元")),
        *((text, None) for text in ("订单128元", "6222021234567890123", "卡号 4367 1234 5678 9012")),
    ],
)
def test_an_order_number_is_told_from_other_numbers(text, number):
    found = order_numbers.find(text, asked=True)
    assert (found and found.value) == number


@given(st.from_regex(r"[2-5][0-9]{11,19}", fullmatch=True), st.sampled_from(["", "少了可乐 ", "订单号"]))
def test_a_long_number_is_found_whole_and_taken_out(number, before):
    found = order_numbers.find(f"{before}{number}汤洒了")
    assert found.value == number and not any(character.isdigit() for character in found.rest)


@pytest.mark.parametrize(
    "messages",
    [
        [f"订单{NUMBER}少了一份米饭"],
        [f"少了一份米饭 {NUMBER}"],
        [NUMBER, "少了一份米饭"],
        [f"{NUMBER} 有问题", "2", "少了一份米饭"],
        ["少了一份米饭", NUMBER, "手机尾号5678", "128元", "退到6222021234567890123", "汤也洒了"],
        ["少了一份米饭", "2301000000000000", f"发错了 {NUMBER}"],
    ],
)
def test_one_ticket_gets_the_right_number_wherever_it_comes(shop, messages):
    shop.article("漏送少送", "请拍照给我们。", key="missing", synonyms=["少了一份"])
    shop.article("虾", synonyms=["有问题"]), shop.article("蟹", synonyms=["有问题"])
    replies = [shop.ask(text, conversation_id="c") for text in messages]
    assert "missing" in [citation["key"] for reply in replies for citation in reply["citations"]]
    [ticket] = shop.call("GET", "tickets").json()["results"]
    assert (ticket["order_number"], ticket["reason"], ticket["state"]) == (NUMBER, "order", "open")
    assert shop.call("GET", f"tickets/{ticket['id']}").json() == ticket


def test_tickets_are_filtered_and_test_traffic_is_left_out(shop):
    shop.ask(f"汤洒了 {NUMBER}", conversation_id="a"), shop.ask("转人工"), shop.ask("转人工", key="test")

    def reasons(query):
        return [ticket["reason"] for ticket in shop.call("GET", f"tickets?{query}").json()["results"]]

    assert reasons("") == reasons("state=open") == ["order", "requested"]
    assert reasons(f"order_number={NUMBER}") == reasons("conversation_id=a") == ["order"]
    assert (reasons("state=closed"), reasons("reason=requested")) == ([], ["requested"])


def test_illness_on_a_claimed_ticket_reminds_staff_and_is_answered_once(shop):
    shop.ask("汤里有头发", conversation_id="c")
    shop.browser("agent").post(f"/admin/desk/{shop.rows(Ticket)[0].pk}/", {"step": "claim"})
    first, again = (shop.ask("现在开始拉肚子了", conversation_id="c") for _ in range(2))
    assert ("就医" in first["reply"], again["action"]) == (True, "silent")
    assert len(shop.rows(Event, kind="ticket.raised")) == 1
