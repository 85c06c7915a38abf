"""An import made in the admin: checked, shown, saved and perhaps undone. Large files go to the worker."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.changes import Progress, ProposalResult, undo
from knowledge.files.rows import check_size
from knowledge.import_export import article_files, importer
from knowledge.jobs import start_job
from knowledge.models import Import, Job, Stage
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Busy, Conflict, UserError
from knowledge.tenants.locks import claim
from knowledge.tenants.scope import merchant_scope

JOB_KIND = "import"
BUSY = (Stage.CHECKING, Stage.SAVING)
# A file this small is done before a worker could start on it.
AT_ONCE_BYTES, AT_ONCE_ROWS = 100_000, 200


@transaction.atomic
def upload(name: str, data: bytes, *, by: Actor) -> Import:
    by.require(Permission.EDIT)
    check_size(len(data))
    job = Import(name=name[-255:], data=data, author=by.user)
    _start(job, Stage.CHECKING, by)
    return job


@transaction.atomic
def map_columns(job: Import, mapping: list[str] | None, has_header: bool, *, by: Actor) -> None:
    _take(job, Stage.CHECKED, by)
    job.mapping, job.has_header = mapping, has_header
    _start(job, Stage.CHECKING, by)


@transaction.atomic
def confirm(job: Import, *, by: Actor) -> None:
    _take(job, Stage.CHECKED, by)
    job.author = by.user
    _start(job, Stage.SAVING, by)


@transaction.atomic
def undo_import(job: Import, *, by: Actor) -> tuple[ProposalResult, list[str]]:
    _take(job, Stage.DONE, by)
    job.stage = Stage.UNDONE
    job.save()
    return undo(
        [s for s in (job.applied, job.waiting) if s], by=by, reason=_("Undoing the import of %s") % job
    )


def _take(job: Import, expected: Stage, by: Actor) -> None:
    by.require(Permission.EDIT)
    job.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
    if job.stage != expected:
        raise Conflict(_("This import has moved on: %s.") % job.get_stage_display())


def _start(job: Import, stage: Stage, by: Actor) -> None:
    job.stage = stage
    job.preview.pop("stopped", None)
    job.save()
    is_small = len(job.data) <= AT_ONCE_BYTES and (
        stage == Stage.CHECKING or len(job.preview.get("rows", ())) <= AT_ONCE_ROWS
    )
    if is_small:
        with suppress(Busy):
            _do_step(job, by, lambda done, total: None, timezone.now())
            return
    start_job(JOB_KIND, str(job.pk), by=by, shop_id=job.shop_id)


def running_job(import_id: int) -> Job | None:
    return Job.objects.filter(kind=JOB_KIND, subject=str(import_id)).exclude(due_at=None).last()


def ensure_job(import_id: int) -> Job | None:
    """Return the job of an import that is under way. One from the first release has none, and gets one."""
    under_way = Import.objects.filter(pk=import_id, stage__in=BUSY).defer("data", "preview")
    upload = under_way.select_for_update(no_key=True, skip_locked=True).first()
    if upload is None:
        return None
    name = upload.author.username if upload.author else ""
    return running_job(import_id) or Job.objects.create(
        kind=JOB_KIND, subject=str(import_id), author=upload.author, author_name=name, shop_id=upload.shop_id
    )


def work(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    """Handle an import's job."""
    by.require(Permission.EDIT)
    with merchant_scope(by.merchant):
        upload = Import.objects.filter(pk=int(job.subject), stage__in=BUSY).first()
        if upload and claim("import", upload.pk):
            _do_step(upload, by, progress, job.created_at)
            progress(1, 1)  # A cancellation up to this moment still takes it all back.
        elif upload:
            raise Busy  # An earlier attempt has not noticed yet that it was stopped.
    return {}


def abandon(job: Job) -> None:
    """Put an import back to before its step, when its job has failed or was cancelled."""
    upload = Import.objects.filter(pk=int(job.subject), stage__in=BUSY).select_for_update(no_key=True).first()
    if upload:
        upload.stage = Stage.CHECKED
        upload.preview["stopped"] = " ".join([job.error or _("Cancelled."), _("Nothing has been imported.")])
        upload.save(update_fields=["stage", "preview"])


def _do_step(job: Import, by: Actor, progress: Progress, asked_at: datetime) -> None:
    """Do the step that the import waits for. A fault in the file is left on it, for its page to show."""
    try:
        with transaction.atomic():
            contents = article_files.read(job.name, bytes(job.data), job.mapping, has_header=job.has_header)
            progress(0, 1)
            if job.stage == Stage.SAVING:
                outcome = importer.import_rows(
                    contents.rows, by=by, source=job.name, progress=progress, asked_at=asked_at
                )
                finish(job, outcome)
                return
            job.preview = describe(contents, by)
    except Busy:
        raise
    except article_files.UnclearColumns as unclear:
        job.preview = {"error": str(unclear), "sample": unclear.sample}
    except (UserError, PermissionDenied) as refusal:
        job.preview = {"error": str(refusal), "sample": job.preview.get("sample"), "fields": job.mapping}
    job.stage = Stage.CHECKED
    job.save()


def describe(contents: article_files.Contents, by: Actor) -> dict[str, object]:
    rows = sorted(importer.preview(contents.rows, by=by), key=lambda row: row.fate != "error")
    return {
        "rows": [asdict(row) for row in rows],
        "counts": Counter(row.fate for row in rows),
        **{name: getattr(contents, name) for name in ("left_out", "sample", "fields")},
    }


def finish(job: Import, outcome: ProposalResult) -> None:
    job.applied, job.waiting = (
        changes[0].change_set if changes else None for changes in (outcome.applied, outcome.waiting)
    )
    job.stage, job.data = Stage.DONE, b""
    job.save()
