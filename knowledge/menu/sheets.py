"""Reads a menu from a spreadsheet, as a platform exports it or as an owner types it, and writes one."""

import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from knowledge.files.grids import HEADER_WITHIN, Grid, GridRow
from knowledge.files.rows import row_name
from knowledge.menu.rows import SIZE_WORD, MenuRow
from knowledge.models import Dish
from knowledge.tenants.exceptions import UserError
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.prices import MARKET_PRICE, read_sizes
from knowledge.web.fields import printable

# The headers of each column, the best first. Exports use the first.
HEADERS = {
    "section": "分类 商品分类 菜品分类 分类名称 店内分类 店内一级分类 一级分类 分组 商品分组 类别 类目 品类 系列 category section",
    "name": "菜品 商品名称 菜品名称 菜名 品名 产品名称 商品名 餐品名称 名称 商品 产品 餐品 饮品 name dish item",
    "size": "规格 规格名称 商品规格 规格名 份量 分量 杯型 尺寸 size",
    "price": "价格 售价 现价 销售价 售卖价 商品价格 外卖价 单价 零售价 定价 价钱 金额 price 原价",
    "unit": "单位 售卖单位 计量单位 unit",
    "options": "口味 可选口味 辣度 做法 属性 商品属性 选项 温度 甜度 options",
    "ingredients": "配料 主要原料 原料 食材 主料 辅料 成分 套餐内容 包含 ingredients",
    "allergens": "过敏原 过敏源 致敏原 致敏物 过敏原信息 过敏提示 allergens",
    "description": "描述 商品描述 菜品描述 介绍 简介 说明 description",
    "aliases": "别名 简称 俗称 其他叫法 aliases",
}
_RANKED = {
    header: (name, rank) for name, headers in HEADERS.items() for rank, header in enumerate(headers.split())
}
JOINED = ("options", "ingredients", "allergens")  # These may be spread over several columns.
_REMARK = re.compile(r"\([^)]*\)|/?元$|必填|选填")
_SIZE_HEADER = re.compile(rf"(?:价格|售价)?\(?({SIZE_WORD})\)?(?:价格?|售价)?(?:\(?元\)?)?")
_TOTAL = re.compile("合计|总计|小计")
MOSTLY = 0.6


class Columns:
    """Says which columns hold which field, and which hold the price of one size."""

    def __init__(self, header: list[str]) -> None:
        self.fields: dict[str, list[int]] = {}
        self.sizes: dict[int, str] = {}
        self.remarks = [column for column, cell in enumerate(header) if cell.strip() == "备注"]
        ranked = []
        for column, cell in enumerate(header):
            text = "".join(normalise(cell[:40]).split())
            if sized := _SIZE_HEADER.fullmatch(text):
                self.sizes[column] = sized[1]
            elif known := _RANKED.get(alphanumeric(_REMARK.sub("", text))):
                ranked.append((known[1], column, known[0]))
        for _rank, column, name in sorted(ranked):
            if name in JOINED or name not in self.fields:
                self.fields.setdefault(name, []).append(column)

    @property
    def are_usable(self) -> bool:
        return "name" in self.fields and bool("price" in self.fields or self.sizes)


def has_header(grid: Grid) -> bool:
    return any(Columns(row.cells).are_usable for row in grid.rows[:HEADER_WITHIN])


def read(grid: Grid, *, sheet_is_section: bool = False) -> Iterator[MenuRow]:
    """Yield the rows of one sheet. A row with one cell is a heading, and a blank name repeats the one above."""
    start = next(
        (i for i, row in enumerate(grid.rows[:HEADER_WITHIN]) if Columns(row.cells).are_usable), None
    )
    columns = _guessed(grid.rows) if start is None else Columns(grid.rows[start].cells)
    section = grid.name if sheet_is_section else ""
    previous = ""
    body = grid.rows if start is None else grid.rows[start + 1 :]
    for position, (number, cells) in enumerate(body):
        if start is not None and cells == grid.rows[start].cells:
            continue
        cells = [printable(cell).strip() for cell in cells]
        row = _row(
            f"{grid.name} {row_name(number)}".strip() if sheet_is_section else row_name(number),
            cells,
            columns,
        )
        filled = [cell for cell in cells if cell]
        if all(cell.isdecimal() for cell in filled) and not row.price:
            continue  # Only a serial number.
        is_struck_off = any((number, column) in grid.emptied for column in columns.fields["name"])
        is_unfilled = not (row.name or row.price or row.size) and any(map(str.isdecimal, filled))
        if _TOTAL.fullmatch(filled[0]) or is_struck_off or is_unfilled:
            continue
        if len(filled) == 1 and not row.price and not (row.name and "section" in columns.fields):
            # It may as well be a dish whose price was forgotten, so the preview asks.
            section = filled[0].strip("【】[]—-= ")
            if row.name and position + 1 == len(body):
                yield row
            continue
        section = row.section = row.section or section
        is_another_size = not row.name and row.size
        previous = row.name = previous if is_another_size else row.name
        yield row


def _row(place: str, cells: list[str], columns: Columns) -> MenuRow:
    def text_in(column: int) -> str:
        return cells[column] if column < len(cells) else ""

    row = MenuRow(place)
    for name, numbers in columns.fields.items():
        setattr(row, name, "、".join(filter(None, map(text_in, numbers))))
    if remark := " ".join(map(text_in, columns.remarks)).strip():
        # A remark may be meant for staff only, so it is never passed on unasked.
        row.doubt = (
            _("The remark “%s” is left out. If customers may read it, name its column 描述.") % remark[:30]
        )
    by_size = [
        f"{size} {text_in(column)}" for column, size in columns.sizes.items() if alphanumeric(text_in(column))
    ]
    row.price = " / ".join(by_size) or row.price
    return row


def _guessed(rows: list[GridRow]) -> Columns:
    """Find the name, the price, the section and the size in a sheet that has no header."""
    full = [row.cells for row in rows if sum(map(bool, row.cells)) > 1]
    width = min(max(map(len, full), default=0), 30)
    by_column = [
        [cells[column].strip() if column < len(cells) else "" for cells in full] for column in range(width)
    ]

    def share(column: int, test: object) -> float:
        return sum(bool(test(cell[:100])) for cell in by_column[column]) / len(full)  # type: ignore[operator]

    is_size = re.compile(SIZE_WORD, re.IGNORECASE).fullmatch
    sizes = [
        column
        for column in range(width)
        if any(by_column[column]) and share(column, lambda cell: not cell or is_size(cell)) > 0.9
    ]
    prices = [column for column in range(width) if column not in sizes and share(column, _is_price) >= MOSTLY]
    texts = [column for column in range(width) if column not in prices + sizes and any(by_column[column])]
    prices = [
        column for column in prices if texts and column > texts[0]
    ]  # One before the name is a serial number.
    names = [column for column in texts if prices and column < prices[0]]
    if not names:
        raise UserError(
            _("No dishes were found. A menu needs a column of names (菜品) and one of prices (价格).")
        )
    if len(prices) > 1:
        raise UserError(
            _(
                "Several columns could be the price. Add a first row that names them, such as 菜品, 小份, 大份."
            )
        )
    name = max(names[:2], key=lambda column: (len(set(by_column[column])), column))
    columns = Columns([])
    columns.fields = {"name": [name], "price": prices}
    if names[0] < name:
        columns.fields["section"] = names[:1]
    if sizes and sizes[0] < prices[0]:
        columns.fields["size"] = sizes[:1]
    return columns


def _is_price(cell: str) -> bool:
    read = read_sizes(cell)
    # 套餐2 would be a size and its price, but one size alone has no name in a column of prices.
    return read is not None and (len(read[0]) > 1 or not read[0][0]["name"])


def table_of(dishes: Iterable[Dish]) -> list[list[str]]:
    """Return a header and a row for each size, which `read` gives back unchanged."""
    table = [[headers.split()[0] for headers in HEADERS.values()]]
    for dish in dishes:
        details = [dish.unit, "/".join(dish.options), "、".join(dish.ingredients), "、".join(dish.allergens)]
        table += [
            [
                "\n".join(dish.sections),
                dish.name,
                size["name"],
                size["price"] or MARKET_PRICE,
                *details,
                dish.description,
                "、".join(dish.aliases),
            ]
            for size in dish.sizes
        ]
    return table
