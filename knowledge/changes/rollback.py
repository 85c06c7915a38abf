"""Takes back whole change sets, as new versions and under the usual approval rules."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from knowledge.changes.proposals import Edit, ProposalResult, propose
from knowledge.changes.publication import lock_knowledge, mark_outdated, note_waiting_dishes
from knowledge.models import Category, Change, ChangeSet, ChangeSource, Override, State, Status
from knowledge.tenants.actors import Actor, Permission


@transaction.atomic
def undo(change_sets: Sequence[ChangeSet], *, by: Actor, reason: str) -> tuple[ProposalResult, list[str]]:
    """Propose the values from before these change sets, and mark what still waits in them as outdated.

    Return the result, and the names of the rows edited since, which are left as they are.
    """
    by.require(Permission.EDIT)
    lock_knowledge(by.merchant)
    changes = Change.objects.filter(change_set__in=change_sets)
    mark_outdated(list(changes.filter(state=State.PENDING).values_list("pk", flat=True)))
    note_waiting_dishes(changes.filter(kind="dish")[:1], by.merchant)
    applied = list(changes.filter(state=State.APPLIED))
    # A dish gets two versions from one import: one at once, and one when its allergens are approved.
    versions = Counter((change.kind, change.target_id) for change in applied)
    target_ids = [change.target_id for change in applied]
    models = {change.model for change in applied}
    rows = {model: model.objects.in_bulk(target_ids) for model in models}
    category_ids = {None, *Category.objects.values_list("pk", flat=True)}
    edits = []
    edited_since = []
    for change in applied:
        count = versions.pop((change.kind, change.target_id), 0)
        if not count:
            continue
        row = rows[change.model][change.target_id]
        values = dict(change.before or row.absence())
        if values.get("category_id") not in category_ids:
            del values["category_id"]
        if isinstance(row, Override) and row.article.status == Status.ARCHIVED:
            continue  # Withdrawn with its article; its history can bring it back.
        if row.version == change.base_version + count:
            edits.append(Edit.of(row, **values))
        else:
            edited_since.append(str(row))
    return propose(edits, by=by, door=ChangeSource.UNDO, reason=reason), edited_since
