"""Scores the advice on drafts."""

from typing import Any

from drafts.advice import comparison
from drafts.models import Advised, Sureness
from knowledge.search import Questions, knowledge_of
from knowledge.tenants.models import Shop
from support.evaluation.answer_scores import share
from support.evaluation.labelled import LabelledDraft


def measures(drafts: list[LabelledDraft], shop: Shop, questions: Questions) -> dict[str, Any]:
    knowledge, verdicts = knowledge_of(shop.merchant), []
    for draft in drafts:
        found = comparison.compare(draft.title, draft.content, knowledge, None, questions)
        is_merge = found.advised == Advised.MERGE and found.related[0].article.key in draft.expect
        verdicts.append((found.sureness, is_merge if draft.expect else found.advised == Advised.NEW))
    scores: dict[str, Any] = {
        "drafts": len(drafts),
        "advice_right": share(right for _level, right in verdicts),
    }
    for level in Sureness:
        of_level = [right for sureness, right in verdicts if sureness == level]
        scores |= {f"advice_{level}": len(of_level), f"advice_{level}_right": share(of_level)}
    return scores
