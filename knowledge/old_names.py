"""Keeps a name that a release offered importable from its old place. Nothing in the project uses such a name."""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string


def forward(**new_paths: str) -> Callable[[str], Any]:
    """Return a module's `__getattr__`, which imports each old name from its new path when it is asked for.

    Assign it under `if not TYPE_CHECKING`, so that mypy refuses an old name in our own code.
    """

    def find(name: str) -> Any:
        if name not in new_paths:
            raise AttributeError(name)
        return import_string(new_paths[name])

    return find
