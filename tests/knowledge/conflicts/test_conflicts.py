import json
import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from drafts.merging import ASKED_FROM
from knowledge.conflicts.judge import conflicts_between
from knowledge.conflicts.measures import split_measures
from knowledge.conflicts.statements import statements_in
from knowledge.conflicts.survey import disagreements
from knowledge.text.normalise import normalise
from tests.business import Business
from tests.server import ROOT


def measures(text):
    return [(measure.kind, measure.low, measure.high) for measure in split_measures(normalise(text))[0]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("半小时", "30分钟"),
        ("两块五", "2.5元"),
        ("一斤", "500g"),
        ("八五折", "8.5折"),
        ("三公里", "3000米"),
        ("晚上十点半打烊", "营业到22:30"),
        ("充两百送五十", "充200元送50元"),
        ("免费", "0元"),
        ("两块五一个", "2.5元"),
        ("半价", "五折"),
        ("二十五一杯", "¥25/杯"),
        ("每周消毒一次", "7天"),
        ("试用期一个月", "30天"),
    ],
)
def test_one_value_in_two_spellings_is_the_same_measure(one, other):
    assert measures(one) == measures(other) != []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("单笔满88免配送费。", "单笔满99才免配送费。"),
        ("5元券7天内有效。", "5元券15天内有效。"),
        ("杨枝甘露可以做热的。", "杨枝甘露不能做热的，只有冰的。"),
        ("香料包用3次就换。", "香料包用5次再换。"),
        ("堂食米饭免费续。", "堂食续饭要加钱。"),
    ],
)
def test_a_merge_asks_about_each_kind_of_disagreement(one, other):
    assert conflicts_between(statements_in("店规", one), statements_in("店规", other), ASKED_FROM)


@seed(1)
@given(st.text("0123456789一二两十百半点:块元毛折分钟小时个月日号到-满减初天.g米 ", max_size=16))
def test_any_clause_can_be_read(text):
    assert all(statement.clause in text for statement in statements_in("", text))


def quotes(quotation, side, names):
    """A dish or a fact is quoted by its name. A table's row is read without its bars, so only words are compared."""
    source, sentence = side
    if quotation in names:
        return source.group in ("menu", "facts") and quotation == source.title
    return all(word in sentence for word in re.findall(r"\w+", quotation))


def test_most_of_what_is_listed_for_whole_shops_is_a_real_conflict(db):
    listed = []
    for path in sorted((ROOT / "tests" / "notes" / "held-out" / "shops").glob("*.json")):
        knowledge = json.loads(path.read_text())
        shop = Business(path.stem)
        shop.menu(knowledge["menu"])
        shop.documents(knowledge["documents"])
        for name, value in knowledge["facts"].items():
            shop.fact(name, value)
        for article in knowledge["articles"]:
            shop.article(article["title"], article["content"])
        with shop.inside():
            found = disagreements(shop.merchant, None)
        planted = [pair for sides in knowledge["conflicts"] for pair in (sides, sides[::-1])]
        names = {*knowledge["facts"], *(line.split(",")[0] for line in knowledge["menu"].splitlines())}
        listed += [
            any(
                all(
                    quotes(quotation, side, names)
                    for quotation, side in zip(pair, conflict.sides, strict=True)
                )
                for pair in planted
            )
            for conflict in found
        ]
    print(f"{sum(listed)} real conflicts among {len(listed)} listed")
    # A floor against regressions. With so few listed, one pair moves the share by five points.
    assert len(listed) >= 15 and sum(listed) >= 0.7 * len(listed)


def test_the_weekly_review_lists_articles_facts_dishes_and_documents_that_disagree(shop):
    shop.article("起送价", "满20元起送。")
    shop.fact("起送价", "30元")
    shop.menu("菜品,价格\n牛肉面,18\n鸡蛋面,12")
    shop.documents({"价目.md": "# 牛肉面\n\n牛肉面22元一碗。"})
    shop.article("打包费", "每份打包费1元。")
    browser = shop.browser()

    def listed():
        return [item for kind, item in browser.get("/admin/review/").context["tasks"] if kind == "conflict"]

    assert {conflict.sentences for conflict in listed()} == {
        ("满20元起送。", "起送价30元"),
        ("牛肉面18元。", "牛肉面22元一碗。"),
    }
    [dishes] = [conflict for conflict in listed() if "面" in conflict.sentences[0]]
    browser.post("/admin/review/", {"fix": "both_true", "text": dishes.digest})
    assert len(listed()) == 1
    shop.fact("起送价", "20元")
    assert listed() == []


def test_set_meals_other_dishes_and_special_cases_are_not_listed(shop):
    shop.menu("菜品,价格\n油泼面,13\n肉夹馍,12\n冰峰,4\n酸梅汤,5\nA套餐,24")
    shop.fact("配送费", "3元")
    shop.article("A套餐内容", "A套餐是油泼面+肉夹馍+冰峰，24元。")
    shop.article("饮料", "有冰峰和酸梅汤，冰峰4元一瓶。")
    shop.article("配送费", "3公里内配送费3元，满58元免配送费。")
    shop.article("团餐预订", "20份以上团餐请提前1天预订，免配送费。")
    shop.article("免费加面", "堂食可以免费加面一次，外卖加面3元。")
    shop.article("肉夹馍介绍", "肉夹馍13元一个。")
    shop.documents(
        {"价目.md": "优质肉夹馍18元一个。\n\nA+套餐28元。\n\nA套餐（大份）27元。\n\n外卖加面3元。"}
    )
    tasks = shop.browser().get("/admin/review/").context["tasks"]
    assert [item.sentences for kind, item in tasks if kind == "conflict"] == [
        ("肉夹馍13元一个。", "肉夹馍12元。")
    ]
