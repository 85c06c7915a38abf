"""Searches the articles that one shop may serve now."""

from collections.abc import Set
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils import timezone

from knowledge.catalog.snapshot import ELSEWHERE, Catalog, get_catalog
from knowledge.models import Article
from knowledge.search import ANSWER_FROM, OFFER_FROM, VERBATIM_CONFIDENCE, Question, Result, rank
from knowledge.tenants.models import Shop

NO_MATCH = "no_match"


@dataclass(frozen=True)
class Found:
    results: list[Result] = field(default_factory=list)
    # Set when the right article exists but may not be served.
    withheld: Article | None = None
    cause: str = NO_MATCH

    @property
    def answer(self) -> Result | None:
        sure = self.results and self.results[0].confidence >= ANSWER_FROM
        return self.results[0] if sure and not self.withheld else None

    @property
    def is_verbatim(self) -> bool:
        return bool(self.results) and self.results[0].confidence == VERBATIM_CONFIDENCE

    @property
    def options(self) -> list[Result]:
        """Worth asking the customer about."""
        if self.withheld or not self.results or self.results[0].confidence < OFFER_FROM:
            return []
        return [result for result in self.results[:3] if result.confidence >= OFFER_FROM / 5]


def search(
    question: Question,
    shop: Shop,
    knowledge: Catalog | None = None,
    *,
    top_k: int = 3,
    among: Set[int] | None = None,
) -> Found:
    """Search what this shop may serve now, or just those `among`. Pass `knowledge` to search unsaved changes."""
    knowledge = knowledge or get_catalog(shop.merchant)
    index, withheld = knowledge.index, knowledge.withheld(shop, timezone.now())
    allowed = np.ones(len(index.entries), bool)
    if among is not None:
        allowed[:] = [entry.article.pk in among for entry in index.entries]
    allowed[list(withheld)] = False
    results = rank(index, question, allowed, top_k)
    lapsed = [position for position, cause in withheld.items() if cause != ELSEWHERE]
    if lapsed and not Found(results).is_verbatim:
        # Otherwise a question about an expired offer would get the next best offer.
        allowed[lapsed] = True
        for best in rank(index, question, allowed, 1):
            cause = withheld.get(index.position[best.article.pk])
            if cause and best.confidence >= ANSWER_FROM:
                doubted = [
                    replace(result, confidence=min(result.confidence, OFFER_FROM)) for result in results
                ]
                return Found(doubted, best.article, cause)
    return Found(results)
