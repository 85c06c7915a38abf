"""Saves and forgets the test questions that a rehearsal replays."""

from collections.abc import Iterable

from knowledge.articles.serializers import MAX_PHRASING
from knowledge.tenants.actors import Actor, Permission
from knowledge.text.privacy import mask
from support.models import SavedQuestion


def save_questions(texts: Iterable[str], *, by: Actor) -> None:
    by.require(Permission.EDIT)
    questions = [SavedQuestion(text=mask(text.strip())[:MAX_PHRASING]) for text in texts if text.strip()]
    SavedQuestion.objects.bulk_create(questions, ignore_conflicts=True)


def forget_question(question_id: int, *, by: Actor) -> None:
    by.require(Permission.EDIT)
    SavedQuestion.objects.filter(pk=question_id).delete()
