from datetime import timedelta

import pytest
from django.utils import timezone

from knowledge.catalog import snapshot
from knowledge.models import SearchRow
from support.models import Turn
from tests.factories import ShopFactory


@pytest.fixture
def stocked(shop):
    shop.article("几点关门", "凌晨三点关门。", key="hours")
    shop.article("发票", "在订单页申请。", key="invoice")
    shop.article("招牌菜", "推荐捞汁皮皮虾。", key="signature")
    shop.article("满30-5", "每天都有。", key="offer")
    shop.article("招牌蒜蓉小龙虾辣吗", "不辣。", key="spice")
    shop.article("招牌蒜蓉小龙虾多少钱", "88元一份。", key="price")
    return shop


def keys(found):
    return [result["key"] for result in found["results"]]


@pytest.mark.parametrize(
    ("question", "key"),
    [("请问你们几点关门呀", "hours"), ("幾點關門？", "hours"), ("发票", "invoice"), ("满30-5", "offer")],
)
def test_is_answered(stocked, question, key):
    reply = stocked.ask(question)
    assert (reply["action"], reply["citations"][0]["key"]) == ("answer", key)


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("fapiao", "invoice"),
        ("发飘", "invoice"),
        ("招牌蒜蓉小龙虾啥价", "price"),
        ("jidian guanmen", "hours"),
    ],
)
def test_comes_first(stocked, question, key):
    assert keys(stocked.search(question))[0] == key


def test_a_short_word_in_the_text_is_a_candidate(stocked):
    assert "signature" in keys(stocked.search("虾"))


def test_an_unrelated_question_is_not_answered_even_with_one_article(shop):
    shop.article("几点关门", "凌晨三点关门。")
    assert all(shop.ask(text)["citations"] == [] for text in ("门口能停车吗", "今天天气怎么样", "%", "_"))


def test_a_smaller_top_k_is_a_prefix_and_scores_fall_within_0_and_1(stocked):
    few, many = (stocked.search("招牌小龙虾几点有", top_k=k)["results"] for k in (3, 8))
    scores = [result["confidence"] for result in many]
    assert few == many[:3] and len(many) > 3
    assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] <= scores[0] <= 1


def test_the_score_is_the_same_on_the_try_it_page_and_the_api(stocked):
    for text in ("发票", "小龙虾辣不辣"):
        tried = stocked.browser().post("/admin/try/", {"text": text}).context["reply"]
        assert (
            tried.confidence
            == stocked.ask(text)["confidence"]
            == stocked.search(text)["results"][0]["confidence"]
        )


def test_every_channel_reports_its_rank(stocked):
    explained = stocked.search("蒜蓉小龙虾多少钱", explain=True)["results"][0]["explain"]
    assert {c["channel"]: c["rank"] for c in explained["channels"] if c["rank"]} == {
        "ranker": 1,
        "keyword": 1,
        "trigram": 1,
        "ilike": 1,
    }
    assert explained["phrasing"] == "招牌蒜蓉小龙虾多少钱"


def test_an_edit_counts_on_the_next_question(stocked):
    article = stocked.article("有可乐吗", "有可乐")
    assert stocked.ask("有可乐吗")["reply"] == "有可乐"
    stocked.patch(article, title="有雪碧吗", content="有雪碧")
    assert stocked.ask("有雪碧吗")["reply"] == "有雪碧"
    assert "可乐" not in str(stocked.search("可乐")["results"])


@pytest.mark.parametrize("status", ["archived", "draft"])
def test_what_is_not_published_is_never_served(stocked, status):
    article = stocked.article("满50减10")
    assert stocked.ask("满50减10")["cited_article_ids"] == [article.pk]
    stocked.patch(article, status=status)
    assert article.key not in keys(stocked.search("满50减10", top_k=50))
    assert stocked.call("POST", "answer", {"choice": article.pk}, "bot").status_code == 400


def test_validity_is_a_query_condition(stocked, time_machine):
    start = timezone.now() + timedelta(hours=1)
    article = stocked.article("国庆满50减10", valid_from=start, valid_until=start + timedelta(hours=1))
    served = []
    for moment in (start - timedelta(seconds=1), start, start + timedelta(hours=1, seconds=1)):
        time_machine.move_to(moment, tick=False)
        served.append(stocked.ask("国庆满50减10")["cited_article_ids"])
    assert served == [[], [article.pk], []]
    assert stocked.rows(Turn)[-1].cause == "expired"


def test_a_new_offer_wins_over_its_expired_twin(shop):
    shop.article("有什么活动", "满50减10", valid_until=timezone.now())
    shop.article("有什么活动", "满80减20")
    assert shop.ask("有什么活动")["reply"] == "满80减20"


def test_two_articles_with_the_same_wording_are_offered(shop):
    shop.article("虾", synonyms=["多少钱"]), shop.article("蟹", synonyms=["多少钱"])
    assert [option["title"] for option in shop.ask("多少钱")["options"]] in (["虾", "蟹"], ["蟹", "虾"])


def test_an_article_for_some_shops_is_served_only_there(shop):
    with shop.inside():
        ShopFactory(code="007")
    shop.article("停车", shops=["007"])
    assert [shop.ask("停车", shop=code)["action"] for code in ("007", "main")] == ["answer", "fallback"]
    for body in ({"text": "停车"}, {"text": "停车", "shop": "7"}):
        assert shop.call("POST", "answer", body, "bot").json()["error"]["code"] == "unknown_shop"


def test_rows_from_an_older_method_give_the_same_results(stocked):
    before = stocked.search("小龙虾辣不辣")
    with stocked.inside():
        SearchRow.objects.update(recipe="older", grams=b"", analysis={})
    snapshot._cache.entries.clear()
    assert stocked.search("小龙虾辣不辣") == before
