"""Replays saved and recent questions against a change before it is published."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.catalog import Catalog, get_catalog, search
from knowledge.models import Article, Versioned
from knowledge.search import Question
from knowledge.tenants.models import Shop
from knowledge.text.privacy import mask
from support.models import SavedQuestion, Turn

SAVED, RECENT = 100, 100


@dataclass(frozen=True)
class RehearsedReply:
    article: Article | None
    text: str


@dataclass(frozen=True)
class Shift:
    question: str
    before: RehearsedReply
    after: RehearsedReply

    @property
    def is_loss(self) -> bool:
        """It had an answer, and would now get another article's or none."""
        return self.before.article is not None and self.before.article != self.after.article


@dataclass(frozen=True)
class Rehearsal:
    replayed: int
    shifts: list[Shift]  # Losses first.


def said(question: Question, shop: Shop, knowledge: Catalog) -> RehearsedReply:
    answer = search(question, shop, knowledge, top_k=1).answer
    return (
        RehearsedReply(answer.article, knowledge.served_text(answer.article, shop))
        if answer
        else RehearsedReply(None, "")
    )


def rehearse(rows: Sequence[Versioned], shop: Shop) -> Rehearsal:
    """By words alone on both sides: unsaved text has no vectors yet."""
    saved = SavedQuestion.objects.order_by("-pk").values_list("text", flat=True)[:SAVED]
    real = Turn.objects.filter(conversation__is_test=False).exclude(question="").order_by("-pk")
    recent = list(dict.fromkeys(real.values_list("question", flat=True)[: 5 * RECENT]))[:RECENT]
    now = get_catalog(shop.merchant)
    then = now.with_unsaved(rows)
    questions = [Question(text) for text in dict.fromkeys([*saved, *recent])]
    shifts = [Shift(mask(q.text), said(q, shop, now), said(q, shop, then)) for q in questions]
    changed = [shift for shift in shifts if shift.before != shift.after]
    return Rehearsal(len(shifts), sorted(changed, key=lambda shift: not shift.is_loss))
