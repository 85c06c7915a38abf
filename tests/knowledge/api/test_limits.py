"""A stated limit holds on every path, and the refusal names it."""

import pytest

from knowledge.chains import shop_sheets
from knowledge.documents.actions import file_insight
from knowledge.tenants.exceptions import UserError
from tests import files


def test_fifty_facts(shop):
    names = [f"信息{number}" for number in range(51)]
    response = shop.call("POST", "shops", {"code": "1", "name": "店", "facts": dict.fromkeys(names, "x")})
    assert response.status_code == 400 and "at most 50" in response.text
    assert shop.call("GET", "shops/1").status_code == 404
    sheet = "\n".join([",".join(["门店编号", "门店名称", *names]), ",".join(["1", "店", *names])])
    with pytest.raises(UserError, match="50"):
        shop_sheets.read(sheet.encode())


def test_366_days(shop):
    assert shop.call("GET", "metrics?from=2024-01-01&to=2024-12-31").status_code == 200
    assert "366 days" in shop.call("GET", "metrics?from=2024-01-01&to=2025-01-01").text
    for page in ("/admin/", "/admin/figures/export/"):
        assert "366 天" in shop.browser().get(page, {"first": "2024-01-01", "last": "2025-01-01"}).text


def test_two_million_characters_and_two_thousand_pages(shop):
    text = "字" * 2_000_001
    failed = shop.documents({"a.txt": text, "b.pdf": files.pdf(*["页"] * 2001)}).failed
    assert "200 万字" in failed["a.txt"] and "2000 页" in failed["b.pdf"]
    with pytest.raises(UserError, match="200 万字"), shop.inside():
        file_insight("a.md", text, None, by=shop.actor())
