"""What a sheet's author sees, apart from its values."""

from dataclasses import dataclass, field

Position = tuple[int, int]  # A row and a column, each counted from 0.
MAX_COLUMNS = 16_384


@dataclass
class Appearance:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formats: dict[Position, str] = field(default_factory=dict)
    texts: dict[Position, str] = field(default_factory=dict)  # These are shown in place of the values.
    links: dict[Position, str] = field(default_factory=dict)
    formulas: dict[Position, str] = field(default_factory=dict)
    struck: set[Position] = field(default_factory=set)
    pictures: set[Position] = field(default_factory=set)
    errors: set[Position] = field(default_factory=set)  # Formulas that failed, or have no saved result.

    def strike(self, position: Position, runs: list[tuple[str, bool]]) -> None:
        """Keep only the runs of a cell's text that are not struck through. Each run says whether it is."""
        if any(is_struck and text.strip() for text, is_struck in runs):
            self.struck.add(position)
            self.texts[position] = "".join(text for text, is_struck in runs if not is_struck)
