from knowledge.models.articles import Article, Category, OnMatch, SearchRow, Status, Usage
from knowledge.models.changes import Change, ChangeSet, Door, State
from knowledge.models.documents import Collection, Document, Layout, Link, Passage
from knowledge.models.facts import Fact
from knowledge.models.imports import Import, Stage
from knowledge.models.jobs import Job, JobState
from knowledge.models.model_usage import ModelUsage
from knowledge.models.notices import Notice
from knowledge.models.overrides import Override, Use
from knowledge.models.versioned import Values, Versioned

__all__ = [
    "Article",
    "Category",
    "Change",
    "ChangeSet",
    "Collection",
    "Document",
    "Door",
    "Fact",
    "Import",
    "Job",
    "JobState",
    "Layout",
    "Link",
    "ModelUsage",
    "Notice",
    "OnMatch",
    "Override",
    "Passage",
    "SearchRow",
    "Stage",
    "State",
    "Status",
    "Usage",
    "Use",
    "Values",
    "Versioned",
]
