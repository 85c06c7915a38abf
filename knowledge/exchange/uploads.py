"""An import made in the admin: checked, shown, saved and perhaps undone. Large files go to the worker."""

from collections import Counter
from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.actions.applying import Progress
from knowledge.actions.proposals import Outcome
from knowledge.actions.undoing import undo
from knowledge.exchange import importing, reading
from knowledge.exchange.rows import check_size
from knowledge.models import Import, Stage
from knowledge.tenants.actors import Actor, Right
from knowledge.tenants.background import queue_after_commit
from knowledge.tenants.refusals import Conflict, Refusal

# A file this small is done before a worker could start on it.
AT_ONCE_BYTES, AT_ONCE_ROWS = 100_000, 200


@transaction.atomic
def upload(name: str, data: bytes, *, by: Actor) -> Import:
    by.require(Right.EDIT)
    check_size(len(data))
    job = Import(name=name[-255:], data=data, author=by.user)
    _start(job, Stage.CHECKING, by)
    return job


@transaction.atomic
def map_columns(job: Import, mapping: list[str], has_header: bool, *, by: Actor) -> None:
    _take(job, Stage.CHECKED, by)
    job.mapping, job.has_header = mapping, has_header
    _start(job, Stage.CHECKING, by)


@transaction.atomic
def confirm(job: Import, *, by: Actor) -> None:
    _take(job, Stage.CHECKED, by)
    job.author = by.user
    _start(job, Stage.SAVING, by)


@transaction.atomic
def undo_import(job: Import, *, by: Actor) -> tuple[Outcome, list[str]]:
    _take(job, Stage.DONE, by)
    job.stage = Stage.UNDONE
    job.save()
    return undo(
        [s for s in (job.applied, job.waiting) if s], by=by, reason=_("Undoing the import of %s") % job
    )


def _take(job: Import, expected: Stage, by: Actor) -> None:
    by.require(Right.EDIT)
    job.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
    if job.stage != expected:
        raise Conflict(_("This import has moved on: %s.") % job.get_stage_display())


def _start(job: Import, stage: Stage, by: Actor) -> None:
    job.stage, job.percent = stage, 0
    job.save()
    if len(job.data) <= AT_ONCE_BYTES and (
        stage == Stage.CHECKING or len(job.preview.get("rows", ())) <= AT_ONCE_ROWS
    ):
        work(job, by, lambda done, total: None)
    else:
        queue_after_commit("knowledge.tasks.run_import", by.merchant.pk, job.pk)


def work(job: Import, by: Actor, progress: Progress) -> None:
    """Do the step that the job waits for. A failure is left on the job, for its page to show."""
    try:
        with transaction.atomic():
            contents = reading.read(job.name, bytes(job.data), job.mapping, has_header=job.has_header)
            if job.stage == Stage.SAVING:
                finish(job, importing.import_rows(contents.rows, by=by, source=job.name, progress=progress))
                return
            job.preview = describe(contents, by)
    except reading.UnclearColumns as unclear:
        job.preview = {"error": str(unclear), "sample": unclear.sample}
    except (Refusal, PermissionDenied) as refusal:
        job.preview = {"error": str(refusal), "sample": job.preview.get("sample"), "fields": job.mapping}
    job.stage = Stage.CHECKED
    job.save()


def describe(contents: reading.Contents, by: Actor) -> dict[str, object]:
    rows = sorted(importing.preview(contents.rows, by=by), key=lambda row: row.fate != "error")
    return {
        "rows": [asdict(row) for row in rows],
        "counts": Counter(row.fate for row in rows),
        **{name: getattr(contents, name) for name in ("left_out", "sample", "fields")},
    }


def finish(job: Import, outcome: Outcome) -> None:
    job.applied, job.waiting = (
        changes[0].change_set if changes else None for changes in (outcome.applied, outcome.waiting)
    )
    job.stage, job.data = Stage.DONE, b""
    job.save()
