"""Runs a menu import in the admin: read, corrected, saved and perhaps undone. Slow steps go to the worker."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.changes import Progress
from knowledge.files import ocr
from knowledge.files.rows import check_size
from knowledge.jobs import start_job
from knowledge.menu import importer, readers
from knowledge.menu.rows import MenuRow
from knowledge.models import Job, MenuImport, Stage
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import Conflict
from knowledge.tenants.scope import merchant_scope
from knowledge.web.fields import printable

JOB_KIND = "menu"
AT_ONCE_BYTES = 100_000
AT_ONCE_ROWS = 200
CORRECTABLE = ("name", "section", "size", "price")


def rows_of(upload: MenuImport) -> list[MenuRow]:
    return [MenuRow(**row) for row in upload.rows]


@transaction.atomic
def upload(name: str, data: bytes, *, by: Actor) -> MenuImport:
    """Read a file into a new import. Nothing reaches the menu until it is confirmed."""
    by.require(Permission.EDIT)
    check_size(len(data))
    created = MenuImport(name=printable(name)[-255:], shop_id=by.own_shop_id())
    if ocr.is_picture(data):
        ocr.require()
    elif len(data) <= AT_ONCE_BYTES and not data.startswith(b"%PDF"):  # A small PDF may be a scan.
        menu = readers.read_file(name, data)
        created.rows = [asdict(row) for row in menu.rows]
        created.left_out = menu.left_out
        created.save()
        return created
    created.stage = Stage.CHECKING
    created.save()
    start_job(JOB_KIND, str(created.pk), by=by, shop_id=created.shop_id, data=data)
    return created


@transaction.atomic
def correct(upload: MenuImport, changes: Mapping[int, Mapping[str, str]], *, by: Actor) -> None:
    """Save corrections to rows, by their positions. A row whose name is cleared is dropped."""
    _lock_at_stage(upload, Stage.CHECKED, by)
    dropped = set()
    for position, cells in changes.items():
        if position >= len(upload.rows):
            continue
        row = upload.rows[position]
        typed = {name: printable(cells[name]).strip() for name in CORRECTABLE if name in cells}
        if any(row[name] != text for name, text in typed.items()):
            row.update(typed, doubt="")
        if "drop" in cells:
            dropped.add(position)
    upload.rows = [row for position, row in enumerate(upload.rows) if position not in dropped]
    upload.error = ""
    upload.save()


@transaction.atomic
def confirm(upload: MenuImport, *, remove_gone: bool, by: Actor) -> None:
    _lock_at_stage(upload, Stage.CHECKED, by)
    if len(upload.rows) <= AT_ONCE_ROWS:
        _save(upload, remove_gone, by, None)
        return
    upload.stage = Stage.SAVING
    upload.save()
    start_job(JOB_KIND, str(upload.pk), by=by, shop_id=upload.shop_id, arguments={"remove_gone": remove_gone})


def owner_of(upload: MenuImport, by: Actor) -> Actor:
    """Return the actor, limited to the shop that the import was made for."""
    return by.limited_to([upload.shop_id]) if upload.shop_id else by


def running_job(upload: MenuImport) -> Job | None:
    return Job.objects.filter(kind=JOB_KIND, subject=str(upload.pk)).exclude(due_at=None).defer("data").last()


def _lock_at_stage(upload: MenuImport, expected: Stage, by: Actor) -> None:
    by.require(Permission.EDIT)
    upload.refresh_from_db(from_queryset=MenuImport.objects.select_for_update(no_key=True))
    if upload.stage != expected:
        raise Conflict(_("This import has moved on: %s.") % upload.status)


def _save(upload: MenuImport, remove_gone: bool, by: Actor, progress: Progress | None) -> None:
    _plan, result = importer.import_menu(
        rows_of(upload),
        by=owner_of(upload, by),
        source=upload.name,
        remove_gone=remove_gone,
        progress=progress,
    )
    upload.applied = result.applied[0].change_set if result.applied else None
    upload.waiting = result.waiting[-1].change_set if result.waiting else None
    upload.stage = Stage.DONE
    upload.save()


def work(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    """Handle a menu's job: read its file, or save its rows."""
    by.require(Permission.EDIT)
    with merchant_scope(by.merchant):
        upload = MenuImport.objects.get(pk=int(job.subject))
    if upload.stage == Stage.CHECKING:
        menu = readers.read_file(upload.name, bytes(job.data))
        progress(1, 1)
        with merchant_scope(by.merchant):
            MenuImport.objects.filter(pk=upload.pk, stage=Stage.CHECKING).update(
                rows=[asdict(row) for row in menu.rows], left_out=menu.left_out, stage=Stage.CHECKED
            )
    elif upload.stage == Stage.SAVING:
        with merchant_scope(by.merchant):
            _save(upload, job.arguments["remove_gone"], by, progress)
            progress(1, 1)  # A cancellation up to this moment still takes it all back.
    return {}


def abandon(job: Job) -> None:
    """Put an import back to before its step, when its job has failed or was cancelled."""
    busy = MenuImport.objects.filter(pk=int(job.subject), stage__in=(Stage.CHECKING, Stage.SAVING))
    busy.update(stage=Stage.CHECKED, error=job.error or _("Nothing has been imported."))
