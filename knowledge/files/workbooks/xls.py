"""Reads how the sheets of an old binary workbook (xls, or WPS's et) look."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from knowledge.files.number_formats import BUILT_IN, GENERAL
from knowledge.files.workbooks.appearance import Appearance, Position


def appearances(data: bytes) -> dict[str, Appearance]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    return {sheet.name: _appearance(sheet, book) for sheet in book.sheets()}


def _appearance(sheet: Any, book: Any) -> Appearance:
    look = Appearance(
        hidden_rows={row for row, info in sheet.rowinfo_map.items() if info.hidden or not info.height},
        hidden_columns={
            column for column, info in sheet.colinfo_map.items() if info.hidden or not info.width
        },
    )
    for position, link in sheet.hyperlink_map.items():
        if link.type == "url":
            look.links[position] = link.url_or_path + (f"#{link.textmark}" if link.textmark else "")
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value != "":
                runs = sheet.rich_text_runlist_map.get((row, column), [])
                _read_cell(cell, runs, book, (row, column), look)
    return look


def _read_cell(
    cell: Any, runs: list[tuple[int, int]], book: Any, position: Position, look: Appearance
) -> None:
    """Each of `runs` is where a font starts in the cell's text, and that font's number."""
    style = book.xf_list[cell.xf_index]
    own_format = book.format_map.get(style.format_key)
    look.formats[position] = (
        BUILT_IN.get(style.format_key) or (own_format and own_format.format_str) or GENERAL
    )
    if cell.ctype == xlrd.XL_CELL_ERROR:
        look.errors.add(position)
    text = str(cell.value)
    starts = [(0, style.font_index), *runs, (len(text), 0)]
    look.strike(
        position,
        [
            (text[start:end], bool(book.font_list[font].struck_out))
            for (start, font), (end, _next_font) in pairwise(starts)
        ],
    )
