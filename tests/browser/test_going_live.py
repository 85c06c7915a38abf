import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, log_in

pytestmark = pytest.mark.slow


def assert_fits_and_speaks_plainly(page):
    expect(page.locator(".tabs")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url
    text = page.evaluate("""() => {
        const copy = document.querySelector(".kb").cloneNode(true);
        copy.querySelectorAll(".material-symbols-outlined, code").forEach((node) => node.remove());
        return copy.textContent;
    }""")
    assert not re.search(
        r"\bRAG\b|(?i:tenant|vector|threshold)|租户|向量|阈值|[a-z]{2,} [a-z]{2,} [a-z]{2,}", text
    ), page.url


def test_from_the_invitation_to_a_right_answer_on_a_phone(server, new_page):
    opened = server.json("merchant", "create", "tea", "--name", "小茶铺")
    page = new_page()
    page.goto(opened["invitation"])
    page.get_by_label("设置密码").fill("naicha-2027")
    page.get_by_role("button", name="继续").click()
    page.wait_for_url("**/setup/")
    assert_fits_and_speaks_plainly(page)
    taps = []

    def tap(role, name):
        assert_fits_and_speaks_plainly(page)
        taps.append(name)
        with page.expect_navigation():
            page.get_by_role(role, name=name).tap()

    tap("button", "奶茶")
    for name in ("门店地址", "联系电话", "配送范围", "起送价", "配送费", "打包费", "招牌菜", "人工客服时间"):
        page.get_by_label(name).fill(f"我们的{name}")
    page.get_by_label("营业时间").fill("每天10:00到次日01:00")
    tap("button", "下一步")
    page.get_by_label("或者直接粘贴").fill("珍珠奶茶 中10/大13\n杨枝甘露 18元")
    tap("button", "预览")
    tap("button", "确认导入")
    tap("link", "下一步")
    tap("button", "启用勾选的问答")
    while page.locator(".verdict").count():
        tap("button", "没问题")
    assert len(taps) + 2 <= 20  # With the tap on the invitation, and the one for the poster.
    page.get_by_role("button", name="珍珠奶茶多少钱").tap()
    expect(page.locator("#tried")).to_contain_text("大13元")

    page.get_by_label("像顾客一样问一句").fill("灯灭了没")
    page.get_by_role("button", name="提问").click()
    expect(page.locator("#tried")).to_contain_text("灯灭了没")  # The last reply has the same controls.
    page.get_by_label("其他问答").select_option(label="营业时间")
    page.get_by_role("button", name="加到这条").click()
    expect(page.locator("#tried")).to_contain_text("次日01:00")

    page.locator(".tabs").get_by_role("link", name="菜单").tap()
    page.get_by_role("button", name="杨枝甘露 卖完").tap()
    expect(page.get_by_role("button", name="杨枝甘露 恢复")).to_be_in_viewport()

    page.goto(f"{server.address}/admin/keys/")
    page.get_by_role("button", name="生成密钥").click()
    key = page.locator("code").inner_text()
    assert (
        "每天10:00到次日01:00" in server.post("answer", {"text": "你们晚上开到几点呀"}, key).json()["reply"]
    )


def test_every_page_in_the_menu_fits_a_phone(server, new_page):
    page = log_in(new_page(), server)
    links = page.locator(".side a").evaluate_all("links => links.map((link) => link.href)")
    assert len(links) > 10
    for link in links:
        assert page.goto(link).ok
        assert_fits_and_speaks_plainly(page)


def test_a_spreadsheet_is_previewed_and_imported(server, new_page):
    page = log_in(new_page(), server)
    page.goto(f"{server.address}/admin/moving/")
    sheet = {
        "name": "问答.csv",
        "mimeType": "text/csv",
        "buffer": "问题,答案\n能停车吗,门口有车位".encode("gbk"),
    }
    page.get_by_label("选择文件").set_input_files(sheet)
    page.get_by_role("button", name="确认导入").click()
    expect(page.get_by_role("button", name="撤销这次导入")).to_be_visible()
    assert server.post("answer", {"text": "能停车吗"}).json()["reply"] == "门口有车位"
