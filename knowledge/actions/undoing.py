"""Takes back whole change sets, as new versions and under the usual approval rules."""

from collections.abc import Sequence

from django.db import transaction

from knowledge.actions.applying import lock_knowledge, outdate
from knowledge.actions.proposals import Edit, Outcome, propose
from knowledge.models import Article, Category, Change, ChangeSet, Door, State, Status
from knowledge.tenants.actors import Actor, Right


@transaction.atomic
def undo(change_sets: Sequence[ChangeSet], *, by: Actor, reason: str) -> tuple[Outcome, list[str]]:
    """Also returns the titles of the articles edited since, which are left as they are."""
    by.require(Right.EDIT)
    lock_knowledge(by.merchant)
    changes = Change.objects.filter(change_set__in=change_sets, kind="article")
    outdate(list(changes.filter(state=State.PENDING).values_list("pk", flat=True)))
    applied = list(changes.filter(state=State.APPLIED))
    articles = Article.objects.in_bulk([change.target_id for change in applied])
    categories = {None, *Category.objects.values_list("pk", flat=True)}
    edits, edited_since = [], []
    for change in applied:
        article = articles[change.target_id]
        values = change.before or {"status": Status.ARCHIVED}
        if article.version != change.base_version + 1:
            edited_since.append(article.title)
        elif values.get("category_id") in categories:
            edits.append(Edit.of(article, **values))
        else:
            edits.append(Edit.of(article, **values | {"category_id": article.category_id}))
    return propose(edits, by=by, door=Door.UNDO, reason=reason), edited_since
