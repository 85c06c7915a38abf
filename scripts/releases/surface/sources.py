"""Tells ShopKB's own code from its libraries', wherever in the checkout it moves."""

import inspect
from functools import cache
from pathlib import Path
from typing import Any

from scripts.releases import ROOT

NOT_SHIPPED = ("scripts", "tests")


@cache
def packages() -> set[str]:
    return {marker.parent.name for marker in ROOT.glob("*/__init__.py")}


def is_ours(thing: Any) -> bool:
    """Take a module, a class or a function."""
    module = inspect.getmodule(thing)
    return module is not None and module.__name__.partition(".")[0] in packages()


def files() -> list[Path]:
    shipped = packages().difference(NOT_SHIPPED)
    return [file for package in shipped for file in (ROOT / package).rglob("*.py")]
