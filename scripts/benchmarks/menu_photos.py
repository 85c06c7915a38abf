"""Counts the names and prices that the photo reader gets right, on menus drawn in several layouts.

.venv/bin/python -m scripts.benchmarks.menu_photos
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import csv
import io
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

from config.cli import started

MENUS = Path(__file__).parents[2] / "tests" / "menus"
DISHES = 24
Dishes = list[tuple[str, str]]


def dishes_of(menu: str) -> Dishes:
    with (MENUS / menu / "menu.csv").open(encoding="utf-8-sig") as file:
        by_name = {row["菜品"]: row["价格"] for row in csv.DictReader(file)}
    return [(name, price) for name, price in by_name.items() if price[0].isdecimal()][:DISHES]


def _write(picture: Image.Image, place: tuple[float, float], text: str, size: int, **options: str) -> None:
    from support.channels.poster import chinese_font

    font = chinese_font()
    assert font, "install a Chinese font, such as fonts-noto-cjk"
    fill = options.pop("fill", "black")
    ImageDraw.Draw(picture).text(place, text, fill, font.font_variant(size=size), options.get("anchor"))


def one_column(dishes: Dishes) -> Image.Image:
    picture = Image.new("RGB", (1000, 160 + 62 * len(dishes)), "#fdf6e3")
    _write(picture, (80, 30), "招牌", 52)
    for row, (name, price) in enumerate(dishes):
        _write(picture, (80, 120 + 62 * row), name, 34)
        _write(picture, (920, 120 + 62 * row), f"{price}元", 34, anchor="ra")
    return picture


def two_columns(dishes: Dishes) -> Image.Image:
    half = len(dishes) // 2
    picture = Image.new("RGB", (1600, 120 + 70 * half), "#7a1010")
    for number, (name, price) in enumerate(dishes):
        left = 60 + 800 * (number // half)
        top = 60 + 70 * (number % half)
        _write(picture, (left, top), name, 34, fill="white")
        _write(picture, (left + 660, top), f"¥{price}", 34, fill="yellow", anchor="ra")
    return picture


def app_cards(dishes: Dishes) -> Image.Image:
    picture = Image.new("RGB", (900, 40 + 190 * len(dishes)), "white")
    for row, (name, price) in enumerate(dishes):
        top = 30 + 190 * row
        ImageDraw.Draw(picture).rectangle((30, top, 190, top + 160), "#d9c7a3")
        _write(picture, (220, top), name, 36)
        _write(picture, (220, top + 58), f"月售{37 * row + 12} 好评率98%", 24, fill="grey")
        _write(picture, (220, top + 108), f"¥{price}", 36, fill="red")
    return picture


LAYOUTS: dict[str, Callable[[Dishes], Image.Image]] = {
    "noodles": one_column,
    "grill": two_columns,
    "drinks": app_cards,
}
CONDITIONS = {"clean": (0, 0.0), "skewed 4°": (4, 0.0), "skewed 3° and blurred": (-3, 2.2)}


def photographed(picture: Image.Image, angle: float, blur: float) -> bytes:
    turned = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="#888")
    turned.filter(ImageFilter.GaussianBlur(blur)).save(saved := io.BytesIO(), "JPEG", quality=70)
    return saved.getvalue()


def read_back(photo: bytes) -> dict[str, str | None]:
    """Return the price that is read for each name."""
    from knowledge.menu.readers import read_file
    from knowledge.menu.rows import gather

    dishes = gather(read_file("menu.jpg", photo).rows)
    return {key: dish.values["sizes"][0]["price"] for key, dish in dishes.items() if dish.values["sizes"]}


def main() -> None:
    from knowledge.menu.rows import key_of

    for condition, (angle, blur) in CONDITIONS.items():
        for menu, layout in LAYOUTS.items():
            drawn = dishes_of(menu)[: 12 if menu == "drinks" else DISHES]
            read = read_back(photographed(layout(drawn), angle, blur))
            names = sum(key_of(name) in read for name, _price in drawn)
            prices = sum(read.get(key_of(name)) == price for name, price in drawn)
            print(
                f"{condition}, {menu}: of {len(drawn)}, {names} names and {prices} names with their prices; {len(read)} read"
            )


if __name__ == "__main__":
    with started("check"):
        main()
