"""Reads how the sheets of an xlsx workbook look.

openpyxl shows hidden rows and links only after loading every cell into memory, and refuses many files that
WPS writes. So the XML is read here, a row at a time.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from knowledge.files.number_formats import BUILT_IN, GENERAL
from knowledge.files.workbooks.appearance import MAX_COLUMNS, Appearance, Position
from knowledge.files.xml import elements, parse

_TRUE = ("1", "true")
_SHOWN_FORMULA = re.compile(r"HYPERLINK\(|DISPIMG\(|IMAGE\(", re.IGNORECASE)
MAX_LINKED_CELLS = 1000  # Of one link that covers a range.
Runs = list[tuple[str, bool | None]]  # Each says whether it is struck through; None means as its cell is.


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.paths = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        styles = self._part("xl/styles.xml")
        own_formats = {
            int(item.get("numFmtId")): item.get("formatCode", "")
            for item in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        formats = BUILT_IN | own_formats
        cell_styles = styles.findall("{*}cellXfs/{*}xf")
        self.formats = {
            i: formats.get(int(style.get("numFmtId", 0)), GENERAL) for i, style in enumerate(cell_styles)
        }
        struck_fonts = {i for i, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
        self.struck_styles = {
            i for i, style in enumerate(cell_styles) if int(style.get("fontId", 0)) in struck_fonts
        }

    def appearances(self) -> dict[str, Appearance]:
        targets = self._relationships("xl/workbook.xml")
        found = {}
        for sheet in self._part("xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
            path = posixpath.normpath(posixpath.join("/xl", targets[_relationship_id(sheet)]))
            if sheet.get("state", "visible") == "visible":
                found[sheet.get("name")] = self._appearance(path.lstrip("/"))
        return found

    def _part(self, path: str) -> Any:
        """Return the root of an XML part, or an empty element when the workbook has no such part."""
        name = self.paths.get(path.lower())
        return parse(self.archive.read(name)) if name else etree.Element("missing")

    def _elements(self, path: str, *names: str) -> Iterator[Any]:
        if name := self.paths.get(path.lower()):
            with self.archive.open(name) as file:
                yield from elements(file, *names)

    def _relationships(self, path: str) -> dict[str, str]:
        folder, name = posixpath.split(path)
        return {item.get("Id"): item.get("Target") for item in self._part(f"{folder}/_rels/{name}.rels")}

    @cached_property
    def _rich_texts(self) -> dict[str, Runs]:
        """Return the shared texts that have several fonts, by their numbers."""
        texts = enumerate(map(_runs, self._elements("xl/sharedStrings.xml", "si")))
        return {str(number): runs for number, runs in texts if runs}

    def _appearance(self, path: str) -> Appearance:
        look = Appearance()
        targets = self._relationships(path)
        shared_formulas: dict[str, Translator] = {}
        row = -1
        for element in self._elements(path, "col", "row", "hyperlink"):
            kind = etree.QName(element).localname
            if kind == "row":
                row = int(element.get("r", row + 2)) - 1
                if _is_hidden(element, "ht"):
                    look.hidden_rows.add(row)
                column = -1
                for cell in element.iterchildren("{*}c"):
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = column_index_from_string(letters) - 1 if letters else column + 1
                    if len(cell):
                        self._read_cell(cell, (row, column), look)
                        _read_formula(cell, (row, column), look, shared_formulas)
            elif kind == "col" and _is_hidden(element, "width"):
                last = min(int(element.get("max")), MAX_COLUMNS)
                look.hidden_columns.update(range(max(int(element.get("min")) - 1, 0), last))
            elif kind == "hyperlink" and (address := targets.get(_relationship_id(element))):
                fragment = f"#{element.get('location')}" if element.get("location") else ""
                look.links |= dict.fromkeys(_positions(element.get("ref")), address + fragment)
        return look

    def _read_cell(self, cell: Any, position: Position, look: Appearance) -> None:
        style = int(cell.get("s", 0))
        kind = cell.get("t")
        if self.formats.get(style, GENERAL) != GENERAL:
            look.formats[position] = self.formats[style]
        if cell.get("vm"):  # Excel keeps a picture that is placed in a cell as the value's metadata.
            look.pictures.add(position)
        elif kind == "e":
            look.errors.add(position)
        runs = None
        if kind == "s":
            runs = self._rich_texts.get(cell.findtext("{*}v"))
        elif kind == "inlineStr":
            runs = _runs(cell[-1])
        is_struck = style in self.struck_styles
        if runs:
            look.strike(position, [(text, is_struck if own is None else own) for text, own in runs])
        elif is_struck:
            look.struck.add(position)
            look.texts[position] = ""


def _read_formula(cell: Any, position: Position, look: Appearance, shared: dict[str, Translator]) -> None:
    formula = cell.find("{*}f")
    if formula is None:
        return
    if not cell.findtext("{*}v") and cell.get("t") != "str":
        look.errors.add(position)
    row, column = position
    reference = f"{get_column_letter(column + 1)}{row + 1}"
    group = formula.get("si")  # A formula that was filled down is written only in its first cell.
    if _SHOWN_FORMULA.search(formula.text or ""):
        look.formulas[position] = f"={formula.text}"
        if group:
            shared[group] = Translator(look.formulas[position], reference)
    elif group in shared:
        look.formulas[position] = shared[group].translate_formula(reference)


def _is_hidden(element: Any, size: str) -> bool:
    return element.get("hidden") in _TRUE or float(element.get(size, 1)) == 0


def _is_struck(font: Any) -> bool:
    strike = font.find("{*}strike")
    return strike is not None and strike.get("val", "1") in _TRUE


def _runs(text: Any) -> Runs:
    fonts = [(run, run.find("{*}rPr")) for run in text.iterchildren("{*}r")]
    return [(run.findtext("{*}t", ""), None if font is None else _is_struck(font)) for run, font in fonts]


def _relationship_id(element: Any) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _positions(reference: str) -> Iterator[Position]:
    left, top, right, bottom = range_boundaries(reference)
    if left and top and (right - left + 1) * (bottom - top + 1) <= MAX_LINKED_CELLS:
        for row in range(top - 1, bottom):
            for column in range(left - 1, right):
                yield row, column
