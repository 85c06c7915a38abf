import pytest


def test_create_read_patch_and_restore(shop):
    created = shop.call(
        "POST", "articles", {"synonyms": ["配送费多少"], "content": "3元", "category": "价格与分量"}
    )
    article = created.json()
    assert created.status_code == 201
    assert (article["title"], article["status"], article["version"], article["hits"]) == (
        "配送费多少",
        "published",
        1,
        0,
    )
    assert shop.call("GET", f"articles?key={article['key']}").json() == {"results": [article], "next": None}

    url = f"articles/{article['id']}"
    assert (
        shop.call("PATCH", url, {"base_version": 1, "content": "5元", "reason": "涨价"}).json()["version"]
        == 2
    )
    stale = shop.call("PATCH", url, {"base_version": 1, "content": "9元"})
    assert (stale.status_code, stale.json()["error"]["code"]) == (409, "stale")
    assert shop.call("POST", f"{url}/restore", {"version": 1}).status_code == 200
    assert shop.ask("配送费多少")["reply"] == "3元"
    history = shop.call("GET", f"{url}/versions").json()["results"]
    assert [(v["version"], v["content"], v["category"]) for v in history] == [
        (3, "3元", "价格与分量"),
        (2, "5元", "价格与分量"),
        (1, "3元", "价格与分量"),
    ]
    assert history[1]["reason"] == "涨价"


def test_what_was_read_can_be_sent_back_unchanged(shop):
    article = shop.article(
        category="做法", parent_category="菜品与口味", valid_until="2040-01-01T00:00:00+00:00"
    )
    stored = shop.call("GET", f"articles/{article.pk}").json()
    assert shop.patch(article, **stored).json() == stored


def test_pages_cover_every_article_once(shop):
    keys = [shop.article(f"问题{number}").key for number in range(5)]
    seen, url = [], "articles?limit=2"
    while url:
        page = shop.call("GET", url.removeprefix("http://testserver")).json()
        seen, url = seen + [article["key"] for article in page["results"]], page["next"]
    assert seen == keys


def test_a_date_is_a_whole_business_day(shop):
    dates = {"valid_from": "2027/1/31", "valid_until": "2027年1月31日"}
    article = shop.call("POST", "articles", {"title": "活动", "content": "满减", **dates}).json()
    assert (article["valid_from"], article["valid_until"]) == (
        "2027-01-31T05:00:00+08:00",
        "2027-02-01T05:00:00+08:00",
    )


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"content": ""}, "content"),
        ({"content": 5}, "content"),
        ({"content": "a\0b"}, "content"),
        ({"content": "长" * 4001}, "content"),
        ({"title": ""}, "synonyms"),
        ({"synonyms": "不是列表"}, "synonyms"),
        ({"synonyms": ["\ud800"]}, "synonyms"),
        ({"status": "\ud800"}, "status"),
        ({"status": ["live"]}, "status"),
        ({"valid_from": "2027-02-30"}, "valid_from"),
        ({"valid_until": "9999-12-31"}, "valid_until"),
        ({"shops": ["nowhere"]}, "shops"),
        ({"topics": ["nothing"]}, "topics"),
    ],
)
def test_a_bad_article_is_refused_by_field(shop, fields, named):
    response = shop.call("POST", "articles", {"title": "问", "content": "答", **fields})
    assert (response.status_code, response.json()["error"]["message"].startswith(named)) == (400, True)


def test_a_key_is_unique_within_its_merchant_only(shop, rival):
    body = {"key": "营业/时间", "title": "问", "content": "答"}
    statuses = [business.call("POST", "articles", body).status_code for business in (shop, rival, shop)]
    assert statuses == [201, 201, 409]


@pytest.mark.parametrize("path", ["articles/" + "9" * 30, "articles/", "nothing", "turns/x/feedback"])
def test_an_unknown_address_is_a_json_404(shop, path):
    response = shop.call("GET", path)
    assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")
