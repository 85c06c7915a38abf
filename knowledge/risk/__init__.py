"""Decides which edits need a second person's approval. `ApprovalRules` is the one definition of high risk.

It may import the models and the layers below them. Other packages import only the names below.
"""

from knowledge.risk.classifier import get_classifier
from knowledge.risk.rules import (
    LOCKED,
    TERM,
    ApprovalReason,
    ApprovalRules,
    describe_reason,
    promises_something,
    sentences_of,
)

__all__ = [
    "LOCKED",
    "TERM",
    "ApprovalReason",
    "ApprovalRules",
    "describe_reason",
    "get_classifier",
    "promises_something",
    "sentences_of",
]
