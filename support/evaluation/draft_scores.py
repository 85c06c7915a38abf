"""Scores the advice on drafts."""

from typing import Any

from drafts.advice import comparison
from drafts.models import AdvisedAction, Confidence
from knowledge.catalog import get_catalog
from knowledge.search import Questions
from knowledge.tenants.models import Shop
from support.evaluation.answer_scores import share
from support.evaluation.labelled import LabelledDraft


def measures(drafts: list[LabelledDraft], shop: Shop, questions: Questions) -> dict[str, Any]:
    knowledge, verdicts = get_catalog(shop.merchant), []
    for draft in drafts:
        found = comparison.compare(draft.title, draft.content, knowledge, None, questions)
        is_merge = found.advised == AdvisedAction.MERGE and found.related[0].article.key in draft.expect
        verdicts.append((found.sureness, is_merge if draft.expect else found.advised == AdvisedAction.NEW))
    scores: dict[str, Any] = {
        "drafts": len(drafts),
        "advice_right": share(right for _level, right in verdicts),
    }
    for level in Confidence:
        of_level = [right for sureness, right in verdicts if sureness == level]
        scores |= {f"advice_{level}": len(of_level), f"advice_{level}_right": share(of_level)}
    return scores
