import pytest
from playwright.sync_api import expect

from tests.browser.conftest import log_in
from tests.server import eventually

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="throw 1">{{7*7}}@all'


def test_an_illness_reaches_a_person_who_replies_and_hands_back(servers, tmp_path, new_page, outside):
    with servers.demo(tmp_path, SHOPKB_ALERT_ALLOWED_NETWORKS="127.0.0.1") as server:
        agent, customer = log_in(new_page(), server), new_page()
        agent.goto(f"{server.address}/admin/alerts/")
        agent.get_by_label("机器人地址").fill(outside.url)
        agent.get_by_role("button", name="添加").click()
        agent.goto(f"{server.address}/admin/chat-page/")
        agent.get_by_role("button", name="开启咨询页").click()
        customer.goto(agent.locator("code").inner_text())
        chat = customer.get_by_role("log")

        def say(text):
            customer.get_by_role("textbox").fill(text)
            customer.get_by_role("button", name="发送").click()
            expect(chat).to_contain_text(text)

        say(f"吃完一直拉肚子{MARKUP}")
        alert = eventually(lambda: outside.requests)[0].body["text"]["content"]
        assert "拉肚子" in alert and "{{7*7}}＠all" in alert and "<" not in alert

        agent.locator(".tabs").get_by_text("接待").click()
        agent.get_by_role("link", name=MARKUP).click()
        agent.get_by_role("button", name="我来接待").click()
        expect(agent.locator("#transcript")).to_contain_text(MARKUP)
        agent.get_by_label("用现成的回答").select_option(label="吃后不舒服")
        agent.get_by_role("button", name="发给顾客").click()
        expect(chat.locator(".staff")).to_contain_text("就医", timeout=15_000)

        say("几点关门")
        expect(agent.locator("#transcript")).to_contain_text("几点关门", timeout=15_000)
        expect(chat).not_to_contain_text("03:00")
        agent.get_by_label("处理情况").fill("已电话回访")
        agent.get_by_role("button", name="结束，交还机器人").click()
        say("营业到几点")
        expect(chat).to_contain_text("来源：营业时间")
        customer.get_by_role("button", name="没用").click()
        customer.get_by_role("button", name="信息不对").click()
        expect(customer.get_by_role("button", name="信息不对")).to_be_hidden()
