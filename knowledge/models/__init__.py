from knowledge.models.articles import Article, Category, OnMatch, SearchRow, Status, Usage
from knowledge.models.changes import Change, ChangeSet, Door, State
from knowledge.models.facts import Fact
from knowledge.models.model_usage import ModelUsage
from knowledge.models.versioned import Values, Versioned

__all__ = [
    "Article",
    "Category",
    "Change",
    "ChangeSet",
    "Door",
    "Fact",
    "ModelUsage",
    "OnMatch",
    "SearchRow",
    "State",
    "Status",
    "Usage",
    "Values",
    "Versioned",
]
