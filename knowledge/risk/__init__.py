"""Decides which edits need a second person's approval. `ApprovalRules` is the one definition of high risk.

It may import the models and the layers below them. Other packages import only the names below.
"""

from knowledge.risk.claims import certain_claim
from knowledge.risk.classifier import get_classifier
from knowledge.risk.patterns import Claim
from knowledge.risk.rules import LOCKED, TERM, ApprovalReason, ApprovalRules, describe_reason, sentences_of

__all__ = [
    "LOCKED",
    "TERM",
    "ApprovalReason",
    "ApprovalRules",
    "Claim",
    "certain_claim",
    "describe_reason",
    "get_classifier",
    "sentences_of",
]
