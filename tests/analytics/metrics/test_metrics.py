from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from support.desk.tickets import close_ticket
from support.models import Ticket

FRIDAY = "from=2027-01-08&to=2027-01-08"


def fraction(figures, name):
    return figures[name]["numerator"], figures[name]["denominator"]


@pytest.fixture
def at(time_machine):
    def move(day, clock):
        moment = datetime.fromisoformat(f"2027-01-{day:02}T{clock}").replace(tzinfo=ZoneInfo("Asia/Shanghai"))
        time_machine.move_to(moment.timestamp(), tick=False)

    move(8, "12:00")
    return move


def close_tickets(shop, ending="solved"):
    with shop.inside():
        for ticket in Ticket.objects.filter(closed_at=None):
            close_ticket(ticket, ending, "已回访", by=shop.actor())


def test_the_worked_example(shop, at):
    for title in ("营业时间", "发票", "配送费"):
        shop.article(title)
    shop.article("少送了", on_match="ticket")
    shop.article("虾", synonyms=["多少钱"]), shop.article("蟹", synonyms=["多少钱"])

    def chat(name, *texts, **fields):
        return [shop.ask(text, conversation_id=name, **fields) for text in texts][-1]

    chat("3", "能停车吗")
    chat("4", "配送费", "吃完一直呕吐")
    chat("5", *["营业时间"] * 10, key="test")
    chat("6", "在吗")
    chat("7", "发票", "转人工")
    chat("8", "多少钱", "1")
    chat("9", "少送了")
    chat("10", "多少钱")
    chat("11", "发票", "发票", "发票", message_id="m")
    at(8, "23:58")
    hours = chat("1", "营业时间")
    at(9, "00:03")
    chat("1", "发票")
    for _ in range(3):
        shop.vote(hours, True)
    at(9, "01:30")
    late = chat("2", "配送费")
    shop.vote(late, True), shop.vote(late, False)
    at(9, "05:00")
    chat("12", "发票")
    close_tickets(shop)

    at(10, "12:00")
    figures = shop.metrics(FRIDAY)
    names = ("hit", "fallback", "unclarified", "useful", "voted", "resolution", "confirmed")
    assert [fraction(figures, name) for name in names] == [
        (8, 10),
        (1, 10),
        (1, 10),
        (1, 2),
        (2, 8),
        (3, 8),
        (1, 8),
    ]
    assert figures["safety_cases"] == 1
    assert fraction(shop.metrics(), "hit") == (9, 11)
    browser = shop.browser("viewer")
    assert "82%" in browser.get("/admin/").text
    behind = {
        name: browser.get(f"/admin/figures/?first=2027-01-08&last=2027-01-08&count={name}")
        for name in ("answered", "eligible")
    }
    assert [response.context["page"].paginator.count for response in behind.values()] == [8, 8]
    assert "2027-01-08,命中率,8,10" in browser.get("/admin/figures/export/").content.decode()


def test_a_false_alarm_counts_as_unresolved(shop, at):
    shop.ask("吃完拉肚子")
    close_tickets(shop, "false_alarm")
    at(8, "13:00")
    figures = shop.metrics()
    assert (fraction(figures, "resolution"), figures["safety_cases"]) == ((0, 1), 0)


@pytest.mark.parametrize(("again", "resolved"), [((8, "12:00:09"), 2), ((9, "11:00"), 1), ((9, "12:01"), 2)])
def test_the_same_question_within_a_day_unresolves_the_first(shop, at, again, resolved):
    shop.article()
    shop.ask("营业时间", customer_id="u")
    assert fraction(shop.metrics(), "resolution") == (0, 0)
    at(*again)
    shop.ask("请问营业时间", customer_id="u")
    at(10, "12:00")
    assert fraction(shop.metrics(), "resolution") == (resolved, 2)


def test_each_stale_article_counts_once_and_only_new_content_resets_its_check(shop, at):
    now = timezone.now()
    shop.article("过期的", valid_until=now + timedelta(days=1))
    shop.article("过期又该复核", category="食品安全与过敏", valid_until=now + timedelta(days=1))
    open_ended = shop.article("长期活动", category="活动与优惠")
    shop.article("有结束日的活动", category="活动与优惠", valid_until=now + timedelta(days=40))
    shop.article("价格", category="价格与分量")
    shop.article("还没开始", valid_from=now + timedelta(days=60)), shop.article("草稿", status="draft")
    at(23, "12:00")
    shop.patch(open_ended, synonyms=["有优惠吗"])
    assert fraction(shop.metrics(), "stale") == (3, 5)
    shop.patch(open_ended, content="新活动")
    assert fraction(shop.metrics(), "stale") == (2, 5)


@pytest.mark.parametrize("query", ["from=yesterday", "from=2027-01-09&to=2027-01-08", "shop=nowhere"])
def test_a_bad_period_is_a_400(shop, query):
    assert shop.call("GET", f"metrics?{query}").status_code == 400
