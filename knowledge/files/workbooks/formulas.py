"""Works out the address and the label of a HYPERLINK() formula, which a workbook does not save."""

import re
from collections.abc import Callable

from openpyxl.utils import column_index_from_string

from knowledge.files.workbooks.appearance import Position

# Text, or a cell of the same sheet. An argument may join several of them with &.
_OPERAND = re.compile(r'"((?:[^"]|"")*+)"|\$?([A-Z]{1,3})\$?(\d{1,7})')
_ARGUMENT = rf"\s*+(?:(?:{_OPERAND.pattern})\s*+&?\s*+)++"
_HYPERLINK = re.compile(
    rf"=\s*HYPERLINK\((?P<address>{_ARGUMENT})(?:[,;](?:(?P<label>{_ARGUMENT})|.*))?\)\s*", re.IGNORECASE
)


def hyperlink(formula: str, text_at: Callable[[Position], str]) -> tuple[str, str] | None:
    """Return the address and the label, or None for any other formula."""

    def value(argument: str) -> str:
        return "".join(
            text_at((int(row) - 1, column_index_from_string(column) - 1)) if row else text.replace('""', '"')
            for text, column, row in _OPERAND.findall(argument)
        )

    found = _HYPERLINK.fullmatch(formula)
    return (value(found["address"]), value(found["label"] or found["address"])) if found else None
