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


@dataclass(frozen=True)
class Template:
    name: str
    categories: dict[str, list[str]]
    risk_words: list[str]
    articles: list[dict[str, Any]]


@cache
def templates() -> dict[str, Template]:
    slugs = ("seafood", "milk-tea", "barbecue", "fast-food")
    return {slug: Template(**read_yaml(FOLDER / "templates" / f"{slug}.yaml")) for slug in slugs}
