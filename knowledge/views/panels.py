"""Panels on the pages of articles and changes. The settings list them, so that higher apps can add their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from knowledge.models import Article, Versioned
from knowledge.tenants.actors import Actor


@dataclass(frozen=True)
class Panel:
    template: str
    data: Any
    alarming: bool = False  # The editor asks once more before saving.


def for_article(article: Article, actor: Actor) -> list[Panel]:
    """Return the panels that go below a saved article."""
    return [import_string(path)(article, actor) for path in settings.ARTICLE_PANELS]


def for_proposal(rows: Sequence[Versioned], actor: Actor) -> list[Panel]:
    """Return the panels that show what these unsaved rows would do."""
    return [import_string(path)(rows, actor) for path in settings.PROPOSAL_PANELS]
