"""Menus as platforms export them and as owners type them."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.menu.readers import is_menu, read_file
from knowledge.menu.rows import gather
from knowledge.tenants.exceptions import UserError
from knowledge.text.prices import plain, read_sizes, write_size

MENU = {"牛肉面": "小 18 / 大 24", "拍黄瓜": "8.5", "蟹粉面": "时价"}


def prices(text, name="menu.csv"):
    rows = read_file(name, text.encode()).rows
    dishes = gather(rows)
    assert [row.error for row in rows if row.error] == []
    return {d.values["name"]: " / ".join(map(write_size, d.values["sizes"])) for d in dishes.values()}


@pytest.mark.parametrize(
    "text",
    [
        "菜品,规格,价格\n牛肉面,小,18\n牛肉面,大,24\n拍黄瓜,,8.50\n蟹粉面,,时价",
        "菜品,规格,价格\n牛肉面,小,18\n,大,24\n拍黄瓜,,8块5\n蟹粉面,,时价\n合计,,50.5",
        "老张面馆\n序号,商品分类,商品名称,原价,售价(元)\n1,面,牛肉面,30,小18/大24\n2,菜,拍黄瓜,,￥８.５\n3,面,蟹粉面,,时价\n4",
        "菜名,小,大,价格\n牛肉面,18,24,\n凉菜\n拍黄瓜,-,-,8.5元/份\n蟹粉面,,,时价",
        "菜品,规格,价格\n牛肉面,小/大,18/24\n拍黄瓜,,8.5\n蟹粉面,,时价",
        "名称,单价\n牛肉面(小),18\n牛肉面（大）,24\n拍黄瓜,8.5\n蟹粉面,时价",
        "1,主食,牛肉面,小18/大24\n2,主食,蟹粉面,时价\n3,凉菜,拍黄瓜,8.5",
        "分类,菜品,价格\n热销,拍黄瓜,8.5\n面,牛肉面,小18 大24\n面,蟹粉面,时价\n凉菜,拍黄瓜,8.5",
    ],
)
def test_a_sheet_in_any_layout_gives_the_same_dishes(text):
    assert prices(text) == MENU


@pytest.mark.parametrize(
    "text",
    [
        "【面】\n1. 牛肉面 小18/大24\n2. 蟹粉面……时价\n拍黄瓜8.5元\n订餐电话 13800000000\n满30减5",
        "面类：牛肉面 小18 大24，蟹粉面 时价；拍黄瓜：8.5",
        "菜品\t价格\n牛肉面\t小18/大24\n拍黄瓜\t8.5\n蟹粉面\t时价",
        "| 菜品 | 价格 |\n| --- | --- |\n| 牛肉面 | 小18/大24 |\n| 拍黄瓜 | 8.5 |\n| 蟹粉面 | 时价 |",
    ],
)
def test_pasted_text_gives_the_same_dishes(text):
    assert prices(text, "pasted") == MENU


def test_prices_as_owners_type_them():
    typed = "1. 儿童套餐……18\n米饭 两元\n烤肠 3元一根 5元两根\n卤蛋2元一个 豆干3元一份\n三元里烧鹅 48"
    assert prices(typed, "a.txt") == {
        "儿童套餐": "18",
        "米饭": "2",
        "烤肠": "一根 3 / 两根 5",
        "卤蛋": "2",
        "豆干": "3",
        "三元里烧鹅": "48",
    }


def test_a_typed_set_meal_lists_its_dishes():
    [row] = read_file("a.txt", "双人套餐 45元 含宫保鸡丁饭、可乐".encode()).rows
    assert (row.ingredients, row.description) == ("宫保鸡丁饭、可乐", "")


def test_a_remark_is_named_and_kept_from_customers():
    [row] = read_file("a.csv", "菜品,价格,备注\n奶茶,10,成本3元".encode()).rows
    assert "成本3元" in row.doubt and row.description == ""


def test_a_number_in_a_name_is_no_price():
    assert prices("3人餐 88\nA1套餐 25元\n水饺(12个) 15\n可乐500ml 4", "a.txt") == {
        "3人餐": "88",
        "A1套餐": "25",
        "水饺(12个)": "15",
        "可乐500ml": "4",
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("面,十八", "十八"),
        ("面,-5", "-5"),
        ("面,18-24", "18-24"),
        ("饭,12", "2"),
        (",12", "菜名"),
        ("面" * 101 + ",1", "100"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    rows = read_file("a.csv", f"菜品,价格\n饭,10\n{row}".encode()).rows
    gather(rows)
    assert (rows[0].error, "3" in rows[1].place, cause in rows[1].error) == ("", True, True)


def test_two_bare_columns_of_numbers_are_refused_and_not_guessed():
    with pytest.raises(UserError, match="列名"):
        read_file("a.csv", "牛肉面,18,229\n拍黄瓜,8,31".encode())


@given(st.lists(st.decimals(0, 9999, places=2), min_size=1, max_size=3), st.booleans())
def test_written_sizes_are_read_back_exactly(amounts, numbered):
    names = ["12个", "18个", "1.5L"] if numbered else ["小份", "中份", "大份"]
    sizes = [{"name": name, "price": plain(amount)} for name, amount in zip(names, amounts, strict=False)]
    read, _unit = read_sizes(" / ".join(map(write_size, sizes)))
    assert read == sizes and [Decimal(size["price"]) for size in read] == amounts


@given(st.text('面小大份12.5元/ ,\n"|时价(：', max_size=60), st.sampled_from(["a.csv", "a.txt"]))
def test_any_text_is_read_or_refused(text, name):
    try:
        rows = read_file(name, text.encode()).rows
    except UserError:
        return
    for dish in gather(rows).values():
        assert dish.values["sizes"] or any(row.error for row in dish.rows)


def test_a_menu_is_told_from_a_handbook():
    assert is_menu("\n".join(f"{name}面 1{i}元" for i, name in enumerate("牛羊鸡鸭鱼虾")))
    assert not is_menu("\n".join(["迟到一次扣 20 元。", *["上班前先洗手，换好工服。"] * 9]))
