"""Writes the rows of a sheet or a table as Markdown, with a header only where the author wrote one."""

import re
from collections.abc import Iterator, Sequence

from knowledge.files import columns
from knowledge.files.grids import HEADER_WITHIN, SERIAL_HEADER

HEADER_SHARE = 0.7  # A header fills at least this share of the cells that the fullest row near it does.
LONGEST_HEADER = 30  # Characters.
_COLUMN_NAME = re.compile(
    r"(?:.{0,4}名称|菜名|品名|菜品|商品|产品|饮品|项目|价格|单价|售价|规格|份量|重量|备注|时间|日期|姓名|岗位|门店|name|item|price)"
    r"(?:[(（].*)?",
    re.IGNORECASE,
)


def blocks(rows: list[list[str]], *, has_marked_header: bool = False) -> Iterator[str]:
    """Yield any title lines above the table, and then the table."""
    rows = _without_blank_columns(rows)
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:HEADER_WITHIN]]
    needed = max(2, HEADER_SHARE * max(filled, default=0))
    start = next((i for i, cells in enumerate(filled) if cells >= needed), None)
    if start is not None and not has_marked_header and _is_data(rows[start], rows[start + 1 :]):
        start = next(i for i, cells in enumerate(filled) if cells > 1)
        rows = [*rows[:start], [], *rows[start:]]
    yield from (" ".join(row).strip() for row in rows[:start])
    if start is not None:
        yield _table(rows[start:])


def _without_blank_columns(rows: list[list[str]]) -> list[list[str]]:
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell.strip()})
    return [[row[column].strip() for column in used if column < len(row)] for row in rows]


def _is_data(first: list[str], rest: list[list[str]]) -> bool:
    """Say whether a table's first row is like those below it, and so is no header."""
    if any(_COLUMN_NAME.fullmatch(cell) or SERIAL_HEADER.fullmatch(cell) for cell in first):
        return False
    if first[0] and columns.field_of(first[0]):
        return False
    if first in rest[:HEADER_WITHIN]:  # A header that is repeated for each section.
        return False
    for column, cell in enumerate(first):
        below = [row[column] for row in rest[:HEADER_WITHIN] if column < len(row)]
        is_sentence = len(cell) > LONGEST_HEADER or cell.endswith(("。", "！", "？", "?"))
        if cell and (is_sentence or _is_amount(cell) or _shape(cell) in map(_shape, below)):
            return True
    return False


def _is_amount(cell: str) -> bool:
    return bool(
        re.fullmatch(r"时价|[¥￥].*\d.*|\D{0,4}\d[\d.]*[元块].{0,12}|\d{1,2}[:：]\d\d.*|[\d -]{7,}", cell)
    )


def _shape(cell: str) -> str:
    """Return what is left around a cell's numbers."""
    return re.sub(r"\d[\d.,]*", "#", cell)


def _table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows))
    cells = [[cell.replace("|", r"\|").replace("\n", "<br>") for cell in row] for row in rows]
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])
