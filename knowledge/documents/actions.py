"""Adding documents to collections, and removing them."""

import re
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.changes import Progress
from knowledge.concurrency.transactions import outside_transaction
from knowledge.documents import collection_sync
from knowledge.documents.parser import parse
from knowledge.files import readers, sources
from knowledge.files.rows import check_size
from knowledge.jobs import start_job
from knowledge.models import Collection, Document, Job
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import ActivityType, Shop, digest
from knowledge.tenants.scope import all_shops, merchant_scope
from knowledge.web.fields import printable

UPLOADS, INSIGHTS = "上传的文件", "经验记录"
MAX_NAME = 100


def _collection(name: str, origin: str, *, by: Actor, is_chosen: bool) -> Collection:
    """Unless a person chose it, a folder or an archive never takes over another's collection: it would empty it."""
    name = printable(name).strip()[:MAX_NAME] or UPLOADS
    if name == INSIGHTS:
        raise UserError(_("“%s” is kept for lessons from chats. Choose another name.") % name)
    with merchant_scope(by.merchant):
        advisory_lock("collections", by.merchant.pk)
        if not is_chosen and (known := Collection.objects.filter(origin=origin).first()):
            return known
        taken = set() if is_chosen else {UPLOADS, *Collection.objects.values_list("name", flat=True)}
        names = (f"{name[: MAX_NAME - 8]} ({number})" if number > 1 else name for number in count(1))
        free = next(name for name in names if name not in taken)
        return Collection.objects.get_or_create(name=free, defaults={"origin": origin})[0]


def _check(name: str) -> None:
    if not readers.is_document(name):
        raise UserError(
            _(
                "“%s” cannot be read. Use Markdown, text, HTML, PDF, DOCX, a spreadsheet, or a zip or tar of them."
            )
            % name
        )


@outside_transaction()
def ingest(
    path: Path, collection: str = "", *, by: Actor, progress: Progress | None = None, encoding: str = ""
) -> collection_sync.Report:
    path = path.resolve(strict=True)
    name = sources.file_name(bytes(path)).rpartition("/")[2]
    if not path.is_dir():
        _check(name)
        return _add(name, sources.read_file(path), collection, by, progress, encoding)
    files = readers.in_encoding(sources.in_folder(path), encoding)
    target = _collection(collection or name, printable(str(path)), by=by, is_chosen=bool(collection))
    return collection_sync.sync(target, files, by=by, mirror=True, progress=progress)


def _add(
    name: str, data: bytes, collection: str, by: Actor, progress: Progress | None, encoding: str
) -> collection_sync.Report:
    """An archive is a collection of its own. A single file joins one, and replaces its namesake."""
    is_archive = bool(sources.ARCHIVE.search(name))
    files = sources.in_archive(data) if is_archive else [sources.held(name, data)]
    files = readers.in_encoding(files, encoding)
    if not any(readers.is_document(file.path) for file in files):
        raise UserError(_("There are no documents in “%s”.") % name)
    stem = sources.ARCHIVE.sub("", name) if is_archive else UPLOADS
    target = _collection(
        collection or stem, name * is_archive, by=by, is_chosen=bool(collection) or not is_archive
    )
    return collection_sync.sync(
        target, files, by=by, mirror=is_archive and target.origin == name, progress=progress
    )


def upload(name: str, data: bytes, collection: str = "", *, by: Actor, encoding: str = "") -> Job:
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    name = re.split(r"[/\\]", printable(name))[-1][-200:]
    _check(name)
    check_size(len(data))
    return start_job(
        "upload",
        name,
        by=by,
        data=data,
        arguments={"collection": collection, "encoding": printable(encoding)},
    )


def read_upload(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    encoding = job.arguments.get("encoding", "")
    return asdict(_add(job.subject, bytes(job.data), job.arguments["collection"], by, progress, encoding))


@transaction.atomic
def file_insight(path: str, text: str, shop: Shop | None, *, by: Actor) -> Document:
    by.require(Permission.EDIT)
    readers.check_length(text)
    with all_shops():
        collection = Collection.objects.get_or_create(name=INSIGHTS, defaults={"is_builtin": True})[0]
    parsed = parse(Document(collection=collection, path=path, text=text, digest=digest(text), shop=shop))
    collection_sync.save(collection, [parsed])
    collection_sync.settle(collection)
    return parsed.document


@transaction.atomic
def remove(row: Document | Collection, *, by: Actor) -> None:
    by.require(
        Permission.EDIT
        if isinstance(row, Document) and row.shop_id
        else Permission.EDIT | Permission.HEAD_OFFICE
    )
    if isinstance(row, Collection) and row.is_builtin:
        raise UserError(_("This collection is built in, and cannot be deleted."))
    by.log(ActivityType.DOCUMENT_REMOVED, row)
    if isinstance(row, Collection):
        row.documents.only("pk").delete()
    row.delete()
    if isinstance(row, Document):
        collection_sync.settle(row.collection)
