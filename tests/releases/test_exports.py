"""What a release exported imports again."""

import json

import pytest


def by_key(lines):
    articles = [json.loads(line) for line in lines.splitlines()]
    return {article["key"]: article for article in articles}


@pytest.mark.parametrize("name", ["articles.jsonl", "articles.csv", "articles.xlsx", "articles.zip"])
def test_an_export_comes_back_with_every_value(release, name, shopkb, new_merchant):
    merchant = f"--merchant={new_merchant['merchant']}"
    shopkb("shops", "import", release.exports / "shops.csv", merchant)
    shopkb("import", release.exports / name, merchant, "--approve")

    imported = by_key(shopkb("export", merchant, "--format=jsonl"))
    released = by_key((release.exports / "articles.jsonl").read_text(encoding="utf-8"))
    assert released
    assert imported.keys() == released.keys()
    for key, article in released.items():
        assert {field: imported[key][field] for field in article} == article
