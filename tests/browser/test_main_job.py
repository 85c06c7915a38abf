import pytest
from playwright.sync_api import expect

from tests.browser.conftest import log_in

pytestmark = pytest.mark.slow


def test_change_the_closing_time_vote_and_roll_back(server, new_page):
    page = log_in(new_page(), server)
    page.locator(".tabs").get_by_text("问答").click()
    page.get_by_role("searchbox").fill("几点关门")
    page.get_by_role("button", name="搜索").click()
    page.get_by_role("link", name="营业时间").first.click()
    editor = page.url
    page.get_by_label("标准回答").fill("每天营业到凌晨四点。")
    page.get_by_role("button", name="保存", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("立即生效")

    answer = server.paste_curl()
    assert answer["reply"] == "每天营业到凌晨四点。"
    page.goto(f"{server.address}/admin/?days=1")
    expect(page.locator("#useful")).to_contain_text("0 / 0")
    server.post(f"turns/{answer['turn_id']}/feedback", {"useful": True})
    page.reload()
    expect(page.locator("#useful")).to_contain_text("1 / 1")

    page.goto(editor)
    page.get_by_role("link", name="历史").click()
    expect(page.locator("ins").last).to_be_visible()
    page.get_by_role("button", name="恢复到这一版").first.click()
    expect(page.get_by_role("status")).to_contain_text("立即生效")
    assert "03:00" in server.paste_curl()["reply"]

    page.goto(server.address)
    page.get_by_label("像顾客一样问一句").fill("啥时候打烊")
    page.get_by_role("button", name="提问").click()
    expect(page.locator("#tried")).to_contain_text("03:00")


def test_the_api_page_works_without_a_cdn(server, new_page):
    page = new_page()
    page.goto(f"{server.address}/api/docs")
    expect(page.get_by_text("/api/v1/answer")).to_be_visible()


def test_the_demos_review_has_a_gap_that_one_tap_fills(server, new_page):
    page = log_in(new_page(), server)
    expect(page.get_by_text("示例数据")).to_be_visible()
    page.get_by_role("link", name="看看这周该做什么").click()
    page.get_by_label("或者写一条新的回答").first.fill("我们暂时没有这项服务。")
    page.get_by_role("button", name="存为新问答").first.click()
    expect(page.get_by_role("status")).to_contain_text("能答上了")
