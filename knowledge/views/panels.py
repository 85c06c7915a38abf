"""Where higher apps put their panels on the pages of articles and changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from knowledge.models import Article, Versioned
from knowledge.tenants.actors import Actor


@dataclass(frozen=True)
class Panel:
    template: str
    data: Any
    alarming: bool = False  # The editor asks once more before saving.


# Each is given rows as they would be, unsaved.
on_proposal: list[Callable[[Sequence[Versioned], Actor], Panel]] = []
on_article: list[Callable[[Article, Actor], Panel]] = []
