"""The models of what a merchant knows, and of the changes, imports and jobs that edit it.

It may import `tenants` and the layers below it, but not `web`.
"""

from typing import TYPE_CHECKING

from knowledge import old_names
from knowledge.models.articles import Article, Category, OnMatch, SearchRow, Status, Usage
from knowledge.models.changes import Change, ChangeSet, ChangeSource, State
from knowledge.models.dishes import Dish, MenuImport, ShopPrices, SoldOut
from knowledge.models.documents import Collection, Document, Layout, Link, Passage
from knowledge.models.facts import Fact
from knowledge.models.imports import Import, Overwrite, Stage, Undoable
from knowledge.models.jobs import Job, JobState
from knowledge.models.model_usage import ModelUsage
from knowledge.models.notices import Notice
from knowledge.models.overrides import Override, OverrideMode
from knowledge.models.versioned import Values, Versioned

__all__ = [
    "Article",
    "Category",
    "Change",
    "ChangeSet",
    "ChangeSource",
    "Collection",
    "Dish",
    "Document",
    "Fact",
    "Import",
    "Job",
    "JobState",
    "Layout",
    "Link",
    "MenuImport",
    "ModelUsage",
    "Notice",
    "OnMatch",
    "Override",
    "OverrideMode",
    "Overwrite",
    "Passage",
    "SearchRow",
    "ShopPrices",
    "SoldOut",
    "Stage",
    "State",
    "Status",
    "Undoable",
    "Usage",
    "Values",
    "Versioned",
]


# Old names that a release offered.
if not TYPE_CHECKING:
    __all__ += ["Door", "Use"]
    __getattr__ = old_names.forward(Door="knowledge.models.ChangeSource", Use="knowledge.models.OverrideMode")
