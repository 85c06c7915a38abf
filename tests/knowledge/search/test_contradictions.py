import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.text.numerals import value_of

PAIRS = [
    ("A1套餐有什么", "A3套餐有什么"),
    ("套餐A多少钱", "套餐B多少钱"),
    ("二号套餐的内容", "3号套餐的内容"),
    ("4人餐多少钱", "六人餐多少钱"),
    ("双人套餐有什么", "3人套餐有什么"),
    ("3公里内配送费多少", "三公里外配送费多少"),
    ("3公里内配送费多少", "5公里配送费多少"),
    ("满30减多少", "满50减多少"),
    ("辣的菜有哪些", "不辣的菜有哪些"),
    ("不辣的菜有哪些", "辣的菜有哪些"),
    ("多放香菜", "别放香菜"),
    ("会员有什么优惠", "非会员有什么优惠"),
    ("商家接单后能取消吗", "商家没接单能取消吗"),
]


@pytest.mark.parametrize(("title", "asked"), PAIRS)
def test_an_article_about_another_is_neither_sent_nor_offered_and_the_right_one_is(shop, title, asked):
    shop.article(title, "见点单页面。")
    reply = shop.ask(f"请问{asked}")
    assert reply["citations"] == reply["options"] == []
    right = shop.article(asked, "见点单页面。")
    assert shop.ask(f"想知道{asked}")["cited_article_ids"] == [right.pk]


@pytest.mark.parametrize(
    ("title", "asked"),
    [
        ("4人餐多少钱", "四人餐要多少钱"),
        ("3公里内配送费多少", "2公里配送费多少"),
        ("多放香菜", "能不能多放香菜"),
        ("可以加辣吗", "可不可以加辣"),
        ("辣度选择", "不辣的辣度能选吗"),
        ("小龙虾多少钱一斤", "小龙虾两斤多少钱"),
    ],
)
def test_what_agrees_is_still_sent(shop, title, asked):
    article = shop.article(title, "见点单页面。")
    assert shop.ask(asked)["cited_article_ids"] == [article.pk]


@given(st.integers(1, 9), st.integers(0, 9), st.integers(0, 9))
def test_numerals_have_their_values(hundreds, tens, ones):
    digit = "零一二三四五六七八九"
    written = (
        f"{digit[hundreds]}百"
        + (f"{digit[tens]}十" if tens else "零" * bool(ones))
        + digit[ones] * bool(ones)
    )
    assert value_of(written) == 100 * hundreds + 10 * tens + ones
    assert value_of(f"{digit[hundreds]}百{digit[tens]}") == 100 * hundreds + 10 * tens


def test_twins_are_offered_when_the_question_names_neither(shop):
    twins = {shop.article(title, "见点单页面。").pk for title in ("3公里内配送费多少", "3公里外配送费多少")}
    reply = shop.ask("配送费多少")
    assert (reply["action"], {option["id"] for option in reply["options"]}) == ("clarify", twins)
