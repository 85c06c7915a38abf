"""Puts a page's text in reading order: columns one after another, but a table row by row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from knowledge.files.pdf.pages import Fragment, Page, Rule, rows_of, text_of

MAX_DEPTH = 6  # Of columns within columns.
MAX_GUTTERS = 12
PROSE_LENGTH = 10  # Characters in a line, from which a column is prose rather than cells.
# The characters from which a line that reaches the edge may have been wrapped, on a page and in a column.
MIN_WRAPPED = 20
MIN_WRAPPED_IN_COLUMN = 8
_AMOUNT = re.compile(r"[¥￥]?[\d.:-]+ ?[元块]?")
_QUESTION = re.compile(r"[?？吗]$|^(?:问题?|Q)\d* ?[:：]")
_PRICED = re.compile(
    r"[^\d\s¥￥.]{2}.*?(?:[\s¥￥.…：:]\d[\d.]*|\d[元块]|时价)(?:[元块]?[/起]\w{0,3}|[元块])?$"
)


class Line(NamedTuple):
    text: str
    height: float
    is_full: bool  # It reaches the right edge of its column, so its sentence may go on in the next line.


def lines_of(page: Page) -> list[Line]:
    if _is_vertical(page.fragments):
        return [Line("".join(fragment.text for fragment in page.fragments), 0, is_full=False)]
    return list(_lines(page.fragments, page.rules, depth=0))


def _is_vertical(fragments: list[Fragment]) -> bool:
    """Say whether the text runs down the page, which makes each character a fragment of its own."""
    downwards = [
        len(one.text) == 1 and one.order and abs(one.left - other.left) < 1 and other.middle > one.middle
        for one, other in pairwise(fragments)
    ]
    return len(downwards) > PROSE_LENGTH and sum(map(bool, downwards)) > 0.7 * len(downwards)


def _lines(fragments: list[Fragment], rules: list[Rule], depth: int) -> Iterator[Line]:
    rows = rows_of(fragments)
    edge = max((fragment.right for fragment in fragments), default=0)
    shortest_wrapped = MIN_WRAPPED_IN_COLUMN if depth else MIN_WRAPPED
    done = 0
    for start, end, gutter in _column_bands(rows, rules) if depth < MAX_DEPTH else ():
        yield from _across(rows[done:start], edge, shortest_wrapped)
        for side in _sides(rows[start:end], gutter):
            yield from _lines(side, rules, depth + 1)
        done = end
    yield from _across(rows[done:], edge, shortest_wrapped)


def _column_bands(rows: list[list[Fragment]], rules: list[Rule]) -> list[tuple[int, int, float]]:
    """Return the runs of rows that are set in columns, from the top, each with the place of its gutter."""
    bands = [
        (start, end, gutter)
        for gutter in _gutters(rows)
        for start, end in _runs_beside(rows, gutter)
        if _are_columns(rows[start:end], gutter, rules)
    ]
    chosen: list[tuple[int, int, float]] = []
    for start, end, gutter in sorted(bands, key=lambda band: band[0] - band[1]):
        if all(end <= other_start or other_end <= start for other_start, other_end, _gutter in chosen):
            chosen.append((start, end, gutter))
    return sorted(chosen)


def _gutters(rows: list[list[Fragment]]) -> list[float]:
    """Return the places just left of where several fragments start, since a column's lines start together."""
    fragments = sorted((fragment for row in rows for fragment in row), key=lambda fragment: fragment.left)
    groups: list[list[Fragment]] = []
    for fragment in fragments:
        if groups and fragment.left - groups[-1][0].left < fragment.height:
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    largest = sorted(groups[1:], key=len, reverse=True)[:MAX_GUTTERS]
    return sorted(group[0].left - group[0].height / 4 for group in largest if len(group) > 1)


def _runs_beside(rows: list[list[Fragment]], gutter: float) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each run of rows in which no text crosses the gutter."""
    crossing = [
        position
        for position, row in enumerate(rows)
        if any(fragment.left < gutter < fragment.right for fragment in row)
    ]
    for before, end in pairwise([-1, *crossing, len(rows)]):
        if end - before > 2:
            yield before + 1, end


def _sides(rows: list[list[Fragment]], gutter: float) -> tuple[list[Fragment], list[Fragment]]:
    fragments = [fragment for row in rows for fragment in row]
    return (
        [fragment for fragment in fragments if fragment.left < gutter],
        [fragment for fragment in fragments if fragment.left >= gutter],
    )


def _are_columns(rows: list[list[Fragment]], gutter: float, rules: list[Rule]) -> bool:
    """Say whether each side of the gutter can be read by itself. In a table, a row's cells belong together."""
    sides = _sides(rows, gutter)
    left, right = ([text_of(row) for row in rows_of(side)] for side in sides)
    if len(left) < 2 or len(right) < 2:
        return False
    if all(_share(side, _PRICED) >= 0.5 for side in (left, right)):
        return True  # Two lists of dishes.
    borders = {
        round(rule.middle)
        for rule in rules
        if rule.left < gutter < rule.right and rows[0][0].middle < rule.middle < rows[-1][0].middle
    }
    left_asks, right_asks = (_share(side, _QUESTION) for side in (left, right))
    if right_asks and 0 < left_asks < 1 and len(borders) < 2:
        return True
    if (borders and 4 * len(borders) >= len(rows) - 1) or (left_asks > 0.6 and not right_asks):
        return False
    if _drawn_cell_by_cell(rows, gutter):
        return False
    widths = [max(one.right for one in side) - min(one.left for one in side) for side in sides]
    is_prose = [
        median(len(fragment.text) for fragment in side) >= PROSE_LENGTH
        or sum(fragment.text.endswith(("。", "！")) for fragment in side) >= len(side) / 3
        for side in sides
    ]
    return all(is_prose) and min(widths) > 0.25 * max(widths)


def _share(lines: list[str], pattern: re.Pattern[str]) -> float:
    return sum(bool(pattern.search(line[-100:])) for line in lines) / len(lines)


def _in_drawn_order(rows: list[list[Fragment]]) -> list[Fragment]:
    return sorted((fragment for row in rows for fragment in row), key=lambda fragment: fragment.order)


def _rises(fragments: list[Fragment]) -> list[tuple[Fragment, Fragment]]:
    return [(one, other) for one, other in pairwise(fragments) if one.middle - other.middle > one.height / 2]


def _drawn_cell_by_cell(rows: list[list[Fragment]], gutter: float) -> bool:
    """A table with wrapped cells goes back up at each row. Columns do so only once."""
    return sum(one.left < gutter <= other.left for one, other in _rises(_in_drawn_order(rows))) > 1


def _across(rows: list[list[Fragment]], edge: float, shortest_wrapped: int) -> Iterator[Line]:
    """Yield the rows as lines, from left to right."""
    for row in _with_column_names(_with_cells_whole(rows)):
        last = row[-1]
        is_full = len(row) == 1 and last.right > edge - 2 * last.height and len(last.text) >= shortest_wrapped
        yield Line(text_of(row), last.height, is_full)


def _with_column_names(rows: list[list[Fragment]]) -> Iterator[list[Fragment]]:
    """In a table with several columns of numbers, put each cell after its column's name.

    Otherwise a blank cell would move the next price under the wrong size.
    """
    position = 0
    while position < len(rows):
        header = rows[position]
        body = list(takewhile(partial(_fits_under, header), rows[position + 1 :])) if len(header) > 2 else []
        with_numbers = {
            _column_of(cell, header) for row in body for cell in row[1:] if re.search(r"\d", cell.text)
        }
        if len(with_numbers) < 2 or any(_AMOUNT.fullmatch(cell.text) for cell in header):
            yield header
            position += 1
            continue
        for first, *cells in body:
            yield [
                first,
                *(
                    replace(cell, text=f"{header[_column_of(cell, header)].text}：{cell.text}")
                    for cell in cells
                ),
            ]
        position += 1 + len(body)


def _column_of(cell: Fragment, header: list[Fragment]) -> int:
    return max(
        range(len(header)), key=lambda i: min(cell.right, header[i].right) - max(cell.left, header[i].left)
    )


def _fits_under(header: list[Fragment], row: list[Fragment]) -> bool:
    return len(row) > 1 and len({_column_of(cell, header) for cell in row}) == len(row)


def _with_cells_whole(rows: list[list[Fragment]]) -> list[list[Fragment]]:
    """Where a file draws a table cell by cell, follow its order, so that wrapped cells are not interleaved."""
    fragments = _in_drawn_order(rows)
    rises = _rises(fragments)
    is_by_cell = all(
        other.left > one.left and one.middle - other.middle < 8 * one.height for one, other in rises
    )
    # A table that is drawn column by column never goes back to the left.
    has_rows = any(other.right <= one.left for one, other in pairwise(fragments))
    if len(rises) < 2 or not (is_by_cell and has_rows and fragments[0].order):
        return rows
    lines = [[fragments[0]]]
    for one, other in pairwise(fragments):
        if other.left >= one.right:
            lines[-1].append(other)
        elif _is_wrapped_cell(one, other, fragments):
            lines[-1][-1] = Fragment(
                lines[-1][-1].text + other.text, one.left, one.right, one.middle, one.height
            )
        else:
            lines.append([other])
    return lines


def _is_wrapped_cell(one: Fragment, other: Fragment, fragments: list[Fragment]) -> bool:
    is_below = abs(one.left - other.left) < one.height and 0 < other.middle - one.middle < 1.8 * one.height
    column_edge = max(near.right for near in fragments if abs(near.left - one.left) < one.height)
    return is_below and one.right > column_edge - 2 * one.height and not one.text.endswith(("。", "？", "！"))
