"""Reads how the sheets of an OpenDocument workbook look. Its cells hold their text as it is shown."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from knowledge.files.rows import MAX_ROWS, check_count, check_extent
from knowledge.files.workbooks.appearance import MAX_COLUMNS, Appearance, Position
from knowledge.files.xml import parse

MAX_SPACES = 100


def appearances(archive: ZipFile) -> dict[str, Appearance]:
    content = parse(archive.read("content.xml"))
    struck_styles = {
        _attribute(properties.getparent(), "name"): style != "none"
        for properties in content.iter("{*}text-properties")
        if (
            style := _attribute(properties, "text-line-through-style")
            or _attribute(properties, "text-line-through-type")
        )
    }
    return {
        _attribute(table, "name"): _appearance(table, struck_styles) for table in content.iter("{*}table")
    }


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _repeated(items: Iterator[Any], count_name: str) -> Iterator[tuple[Any, range]]:
    """Yield each row, column or cell with the positions that it stands for, since like ones are written once."""
    start = 0
    for item in items:
        end = start + int(_attribute(item, count_name) or 1)
        yield item, range(start, end)
        start = end


def _is_hidden(element: Any) -> bool:
    return _attribute(element, "visibility") in ("collapse", "filter")


def _appearance(table: Any, struck_styles: dict[str, bool]) -> Appearance:
    look = Appearance()
    for column, columns in _repeated(table.iter("{*}table-column"), "number-columns-repeated"):
        if _is_hidden(column):
            look.hidden_columns.update(columns[:MAX_COLUMNS])
    filled_rows = 0
    for row, rows in _repeated(table.iter("{*}table-row"), "number-rows-repeated"):
        filled = [
            (cell, columns) for cell, columns in _repeated(iter(row), "number-columns-repeated") if len(cell)
        ]
        if not filled:
            continue
        filled_rows += len(rows)
        check_count(filled_rows - 1)
        check_extent(rows.stop, filled[-1][1].stop)
        if _is_hidden(row):
            look.hidden_rows.update(rows[:MAX_ROWS])
        for cell, columns in filled:
            for position in ((number, column) for number in rows for column in columns):
                _read_cell(cell, position, look, struck_styles)
    return look


def _read_cell(cell: Any, position: Position, look: Appearance, struck_styles: dict[str, bool]) -> None:
    is_struck = struck_styles.get(_attribute(cell, "style-name"), False)
    runs = []
    for paragraph in cell.iterchildren("{*}p"):
        runs += [*_runs(paragraph, is_struck, struck_styles), ("\n", False)]
    look.texts[position] = "".join(text for text, _is_struck in runs[:-1])
    look.strike(position, runs[:-1])
    if (link := cell.find("{*}p//{*}a")) is not None:
        look.links[position] = _attribute(link, "href")
    if formula := _attribute(cell, "formula"):
        # As a spreadsheet writes it: of:=HYPERLINK([.C2];"…") is =HYPERLINK(C2;"…").
        look.formulas[position] = formula.removeprefix("of:").replace("[.", "").replace("]", "")
        if look.texts[position].startswith(("#", "Err:")):
            look.errors.add(position)


def _runs(element: Any, is_struck: bool, struck_styles: dict[str, bool]) -> Iterator[tuple[str, bool]]:
    is_struck = struck_styles.get(_attribute(element, "style-name"), is_struck)
    spaces = " " * min(int(_attribute(element, "c") or 1), MAX_SPACES)
    blanks = {"s": spaces, "tab": "\t", "line-break": "\n"}
    yield blanks.get(etree.QName(element).localname, element.text or ""), is_struck
    for child in element:
        yield from _runs(child, is_struck, struck_styles)
        yield child.tail or "", is_struck
