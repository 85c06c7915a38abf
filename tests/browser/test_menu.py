import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, log_in

pytestmark = pytest.mark.slow


def swipe_up(page):
    touch = page.context.new_cdp_session(page)
    for kind, heights in (
        ("touchStart", [400]),
        ("touchMove", range(390, 190, -20)),
        ("touchMove", [200] * 5),
    ):
        for y in heights:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 120, "y": y}]})
            page.wait_for_timeout(20)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(200)


def tap_with_a_thumb(page, target):
    """Swipe until the target shows, and tap there. Playwright's own tap() scrolls even what a person cannot."""
    expect(target).to_be_visible()
    for _ in range(8):
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        is_on_top = "(element, [x, y]) => element.contains(document.elementFromPoint(x, y))"
        if y < PHONE["height"] and target.evaluate(is_on_top, [x, y]):
            return page.touchscreen.tap(x, y)
        swipe_up(page)
    pytest.fail(f"{target.inner_text()} cannot be reached")


def test_every_menu_item_can_be_reached_by_tapping(server, new_page):
    page = log_in(new_page(), server)
    links = page.locator(".side a")
    addresses = [link.get_attribute("href") for link in links.all()]
    assert {"/admin/team/", "/admin/keys/", "/admin/settings/"} < set(addresses)

    def open_menu():
        page.goto(f"{server.address}/admin/")
        tap_with_a_thumb(page, page.locator(".tabs").get_by_text("更多"))

    for number, address in enumerate(addresses):
        open_menu()
        with page.expect_navigation() as arrival:
            tap_with_a_thumb(page, links.nth(number))
        assert (arrival.value.status, page.url) == (200, server.address + address)

    open_menu()
    tap_with_a_thumb(page, page.locator("#nav-sidebar-inner").get_by_text("unfold_more"))
    with page.expect_navigation():
        tap_with_a_thumb(page, page.locator("#logout-form button"))
    page.goto(f"{server.address}/admin/")
    expect(page.get_by_label("密码")).to_be_visible()
