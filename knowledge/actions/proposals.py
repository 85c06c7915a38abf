"""An old import path that a release offered. New code imports from `knowledge.changes`."""

from knowledge.changes import Edit, propose
from knowledge.changes import ProposalResult as Outcome

__all__ = ["Edit", "Outcome", "propose"]
