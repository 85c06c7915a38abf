"""Reads the files of examples that models are trained on."""

from pathlib import Path


def lines_of(path: Path) -> list[str]:
    """Return a file's lines, without blank ones and comments."""
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
