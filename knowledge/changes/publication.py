"""Makes a change set live: rows, history and search rows in one transaction."""

import uuid
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.jobs import queue_after_commit
from knowledge.models import Article, Change, ChangeSet, Override, State, Status, Usage, Versioned
from knowledge.models.overrides import IN_FORCE
from knowledge.search import write_rows
from knowledge.tenants.exceptions import Conflict
from knowledge.tenants.locks import KNOWLEDGE, advisory_lock, giving_way, take_knowledge_lock_urgently
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import all_shops

STEP = 200
Progress = Callable[[int, int], object]  # Given how many are done, and of how many.


class StaleEdit(Conflict):
    code = "stale"

    def __init__(self, current: Versioned) -> None:
        message = _("“%(name)s” was changed meanwhile and is now at version %(version)d.")
        super().__init__(message % {"name": current, "version": current.version})


def lock_knowledge(merchant: Merchant, *, urgent: bool = False) -> None:
    """Writes to one merchant's knowledge take turns, and each sees the rules that the last one left.

    Bulk work gives way to an `urgent` write, and starts again after it.
    """
    if urgent:
        take_knowledge_lock_urgently(merchant.pk)
    else:
        advisory_lock(KNOWLEDGE, merchant.pk)
    merchant.refresh_from_db()


@all_shops()
def mark_changed(merchant: Merchant) -> None:
    merchant.stamp = uuid.uuid4()
    merchant.save(update_fields=["stamp"])
    for task in settings.TASKS_AFTER_EDIT:
        queue_after_commit(task, merchant.pk)


@all_shops()
def refuse_twins(changes: Sequence[Change]) -> None:
    for model in {change.model for change in changes}:
        wanted = {change.identity: change.target_id for change in changes if change.model is model}
        for holder in model.holders(wanted):
            if wanted.get(holder.identity, holder.pk) != holder.pk:
                raise Conflict(_("“%s” already exists.") % holder.identity)


def apply(
    change_set: ChangeSet,
    changes: list[Change],
    merchant: Merchant,
    *,
    approved_by: str,
    progress: Progress | None = None,
) -> None:
    """The caller holds `lock_knowledge`."""
    changes = changes + _withdrawals(changes, change_set)
    for start in giving_way(range(0, len(changes), STEP)):
        step = changes[start : start + STEP]
        refuse_twins(step)
        rows = [
            _write(change, change_set, approved_by if change.risks else "") for change in giving_way(step)
        ]
        Change.objects.bulk_create(
            step, update_conflicts=True, unique_fields=["id"], update_fields=["target_id", "state"]
        )
        articles = [row for row in rows if isinstance(row, Article)]
        Usage.objects.bulk_create([Usage(article=article) for article in articles if article.version == 1])
        write_rows(articles)
        if progress:
            progress(start + len(step), len(changes))
    change_set.state = State.APPLIED
    change_set.save()
    _outdate_overtaken(changes)
    mark_changed(merchant)


def _withdrawals(changes: list[Change], change_set: ChangeSet) -> list[Change]:
    """Archiving an article withdraws the shops' versions, so that none comes back unseen with it."""
    archived = [c.target_id for c in changes if c.target_id and c.after.get("status") == Status.ARCHIVED]
    if not archived:
        return []
    waiting = Change.objects.filter(kind="override", state=State.PENDING, after__article_id__in=archived)
    outdate(list(waiting.values_list("pk", flat=True)))
    return [
        Change(
            change_set=change_set,
            kind="override",
            target_id=row.pk,
            identity=row.identity,
            base_version=row.version,
            before=row.values(),
            after=row.values() | row.absence(),
        )
        for row in Override.objects.filter(IN_FORCE, article__in=archived)
    ]


def _write(change: Change, change_set: ChangeSet, approved_by: str) -> Versioned:
    row = change.model.objects.get(pk=change.target_id) if change.target_id else change.model()
    if row.version != change.base_version:
        raise StaleEdit(row)
    row.assign(change.after)
    row.version += 1
    row.updated_at, row.edited_by, row.approved_by = timezone.now(), change_set.author_name, approved_by
    if isinstance(row, Article) and any(
        (change.before or {}).get(name) != change.after[name] for name in ("content", "status")
    ):
        row.checked_at = row.updated_at
    row._change_reason = change_set.reason  # type: ignore[attr-defined]
    row._history_user = change_set.author  # type: ignore[attr-defined]
    row.save()
    change.target_id, change.state = row.pk, State.APPLIED
    return row


@all_shops()
def _outdate_overtaken(applied: list[Change]) -> None:
    """An approval is for the text that the approver saw, so a newer version voids what waits."""
    targets = {(change.kind, change.target_id) for change in applied}
    identities = {(change.kind, change.identity) for change in applied if change.identity}
    waiting = Change.objects.filter(state=State.PENDING).values_list("pk", "kind", "target_id", "identity")
    outdate(
        [pk for pk, kind, target, name in waiting if (kind, target) in targets or (kind, name) in identities]
    )


def outdate(change_ids: list[int]) -> None:
    if change_ids:
        Change.objects.filter(pk__in=change_ids).update(state=State.OUTDATED)
        left = Change.objects.filter(change_set=OuterRef("pk"), state=State.PENDING)
        ChangeSet.objects.filter(~Exists(left), state=State.PENDING).update(state=State.OUTDATED)


def reindex(merchant: Merchant) -> int:
    lock_knowledge(merchant)
    articles = list(Article.objects.all())
    write_rows(articles)
    mark_changed(merchant)
    return len(articles)
