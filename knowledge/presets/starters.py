"""The categories that every merchant starts with, and the industry templates."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from knowledge.presets import FOLDER, read_yaml

SAFETY_CATEGORY = "食品安全与过敏"
CATEGORIES: dict[str, dict[str, Any]] = {
    "菜品与口味": {},
    "价格与分量": {"review_days": 30},
    "营业与配送": {},
    "订单与售后": {},
    "活动与优惠": {"review_days": 7, "review_dated": False},
    SAFETY_CATEGORY: {"review_days": 14, "high_risk": True},
}


FACT_EXAMPLES = {
    "营业时间": "每天17:00到次日03:00",
    "门店地址": "海港路88号",
    "联系电话": "010-00000000",
    "配送范围": "门店周边5公里",
    "起送价": "30元",
    "配送费": "3元起",
    "打包费": "每盒1元",
    "招牌菜": "香辣蟹和椒盐皮皮虾",
    "人工客服时间": "每天17:00到次日01:00",
}


@dataclass(frozen=True)
class Template:
    """The categories, risk words and articles that a shop in one trade can start from."""

    name: str
    categories: dict[str, list[str]]
    risk_words: list[str]
    articles: list[dict[str, Any]]


@cache
def templates() -> dict[str, Template]:
    """Return the industry templates by slug."""
    slugs = ("seafood", "milk-tea", "barbecue", "fast-food", "noodles", "bakery", "general")
    return {slug: Template(**read_yaml(FOLDER / "templates" / f"{slug}.yaml")) for slug in slugs}
