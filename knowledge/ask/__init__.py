"""Answers staff's questions from articles and documents. docs/ask.md explains the method.

It may import `documents`, `catalog`, `search`, `ai` and the other layers below it.
"""

from dataclasses import dataclass
from typing import Any

from knowledge.ask import agentic, answers, indexed, records
from knowledge.ask.evidence import Evidence
from knowledge.ask.inquiry import Asked, Inquiry
from knowledge.concurrency.transactions import outside_transaction
from knowledge.search import Questions
from knowledge.tenants.actors import Actor, Permission

__all__ = ["Answer", "Asked", "ask"]

MODES = {"indexed": indexed.gather, "agentic": agentic.gather}
MAX_LEADS = 3
MIN_LEAD_COVERAGE = 0.25
MIN_LEAD_CONFIDENCE = 0.05
SMALL = 500  # Passages and articles. Up to here, walking the outline is as good and explains itself better.


@dataclass(frozen=True)
class Answer:
    answer: str
    sources: list[Evidence]
    confidence: float
    abstained: bool
    mode: str
    trace: list[dict[str, Any]]
    nearest: list[Evidence]  # The best found, also when it was too weak.
    model_failure: str = ""  # Why a language model that is set up did not help.

    @property
    def leads(self) -> list[Evidence]:
        """The evidence that is too weak to answer from, but in which a person may find the answer."""
        nearest = self.nearest[:MAX_LEADS] if self.abstained else []
        return [
            evidence
            for evidence in nearest
            if max(evidence.coverage, evidence.matched) >= MIN_LEAD_COVERAGE
            or evidence.confidence >= MIN_LEAD_CONFIDENCE
        ]


@outside_transaction()
def ask(asked: Asked, *, by: Actor, questions: Questions | None = None) -> Answer:
    """Gather evidence for a question, and answer it or abstain. This may wait for models."""
    by.require(Permission.VIEW)
    inquiry = Inquiry(asked, by.merchant, questions)
    mode = asked.mode
    if mode not in MODES:
        size = inquiry.index.postings.size + len(inquiry.catalog.index.entries)
        mode = "agentic" if size <= SMALL else "indexed"
        inquiry.note("auto", size=size, chose=mode)
    found = MODES[mode](inquiry)
    if named := records.named_in(inquiry, with_facts=not (found and found[0].suffices)):
        inquiry.note("records", named)
        found = named
    confidence = round(found[0].confidence, 3) if found else 0
    text, sources = answers.answer(inquiry, found)
    return Answer(
        answer=text,
        sources=sources,
        confidence=confidence,
        abstained=not sources,
        mode=mode,
        trace=inquiry.trace,
        nearest=found,
        model_failure=str(inquiry.model_failure or ""),
    )
