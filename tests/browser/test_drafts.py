import pytest
from playwright.sync_api import expect

from tests.browser.conftest import log_in

pytestmark = pytest.mark.slow


def write_draft(page, server, title, content):
    page.goto(f"{server.address}/admin/drafts/")
    page.get_by_role("link", name="写草稿").first.tap()
    page.get_by_label("标题").fill(title)
    page.get_by_label("内容").fill(content)
    page.get_by_role("button", name="保存").tap()


def test_a_merge_that_disagrees_is_settled_by_tapping(server, new_page):
    page = log_in(new_page(), server)
    write_draft(page, server, "雨伞", "雨伞15元一把，下雨天门口有卖。")
    page.get_by_role("link", name="新建问答").tap()
    page.get_by_role("button", name="保存").first.tap()
    page.wait_for_url(lambda url: "accept" not in url)

    write_draft(page, server, "雨伞", "雨伞20元一把")
    page.get_by_role("link", name="合并到“雨伞”").tap()
    expect(page.locator("mark")).to_have_text(["雨伞15元一把", "雨伞20元一把"])
    page.get_by_label("以草稿为准").tap()
    page.get_by_role("button", name="下一步").tap()
    expect(page.locator("textarea[name=content]")).to_have_value("雨伞20元一把，下雨天门口有卖。")
