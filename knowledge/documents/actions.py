"""Adds documents to collections, and removes them."""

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
from knowledge.files import ocr, readers, sources
from knowledge.files.reading import check_length
from knowledge.files.rows import check_size
from knowledge.jobs import start_job
from knowledge.models import Collection, Document, Job
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.models import ActivityType, Shop, digest
from knowledge.tenants.scope import all_shops, merchant_scope
from knowledge.web.fields import printable

# The collections for single uploaded files, and for lessons from chats.
UPLOADS = "上传的文件"
INSIGHTS = "经验记录"
MAX_NAME = 100
NUMBER_ROOM = 8  # Characters kept free for a suffix such as " (2)".
MAX_FILE_NAME = 200


def _get_or_create_collection(name: str, origin: str, *, by: Actor, is_chosen: bool) -> Collection:
    """Return the collection for files from this origin, creating it if need be.

    Unless a person chose the name, a folder or an archive never takes over another's collection, since it
    would empty it.
    """
    name = printable(name).strip()[:MAX_NAME] or UPLOADS
    if name == INSIGHTS:
        raise UserError(_("“%s” is kept for lessons from chats. Choose another name.") % name)
    with merchant_scope(by.merchant):
        advisory_lock("collections", by.merchant.pk)
        if not is_chosen:
            if known := Collection.objects.filter(origin=origin).first():
                return known
            name = _free_name(name, taken={UPLOADS, *Collection.objects.values_list("name", flat=True)})
        collection, _created = Collection.objects.get_or_create(name=name, defaults={"origin": origin})
        return collection


def _free_name(name: str, taken: set[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    if name not in taken:
        return name
    numbered = (f"{name[: MAX_NAME - NUMBER_ROOM]} ({number})" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)


def _check_file_type(name: str) -> None:
    if readers.is_picture(name):
        ocr.require()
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
    """Sync a file, an archive or a folder on disk into a collection."""
    path = path.resolve(strict=True)
    name = sources.file_name(bytes(path)).rpartition("/")[2]
    if not path.is_dir():
        _check_file_type(name)
        return _ingest_file(name, sources.read_file(path), collection, by, progress, encoding)
    files = readers.in_encoding(sources.in_folder(path), encoding)
    target = _get_or_create_collection(
        collection or name, printable(str(path)), by=by, is_chosen=bool(collection)
    )
    return collection_sync.sync(target, files, by=by, mirror=True, progress=progress)


def _ingest_file(
    name: str, data: bytes, collection: str, by: Actor, progress: Progress | None, encoding: str
) -> collection_sync.Report:
    """Sync one file or archive into a collection.

    An archive is a collection of its own. A single file joins one, and replaces its namesake.
    """
    is_archive = bool(sources.ARCHIVE.search(name))
    files = sources.in_archive(data) if is_archive else [sources.held(name, data)]
    files = readers.in_encoding(files, encoding)
    if not readers.documents_among(files):
        raise UserError(_("There are no documents in “%s”.") % name)
    if is_archive:
        stem = sources.ARCHIVE.sub("", name)
        target = _get_or_create_collection(collection or stem, origin=name, by=by, is_chosen=bool(collection))
    else:
        target = _get_or_create_collection(collection or UPLOADS, origin="", by=by, is_chosen=True)
    mirror = is_archive and target.origin == name
    return collection_sync.sync(target, files, by=by, mirror=mirror, progress=progress)


def upload(name: str, data: bytes, collection: str = "", *, by: Actor, encoding: str = "") -> Job:
    """Start the job that adds an uploaded file or archive to a collection."""
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    base_name = re.split(r"[/\\]", printable(name))[-1]
    name = base_name[-MAX_FILE_NAME:]
    _check_file_type(name)
    check_size(len(data))
    return start_job(
        "upload",
        name,
        by=by,
        data=data,
        arguments={"collection": collection, "encoding": printable(encoding)},
    )


def read_upload(job: Job, by: Actor, progress: Progress) -> dict[str, Any]:
    """Handle an upload's job: save its documents, and return the report."""
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    encoding = job.arguments.get("encoding", "")
    report = _ingest_file(job.subject, bytes(job.data), job.arguments["collection"], by, progress, encoding)
    return asdict(report)


@transaction.atomic
def file_insight(path: str, text: str, shop: Shop | None, *, by: Actor) -> Document:
    """Save a lesson from a chat as a document in the built-in collection."""
    by.require(Permission.EDIT)
    check_length(len(text))
    with all_shops():
        collection, _created = Collection.objects.get_or_create(name=INSIGHTS, defaults={"is_builtin": True})
    parsed = parse(Document(collection=collection, path=path, text=text, digest=digest(text), shop=shop))
    collection_sync.save(collection, [parsed])
    collection_sync.finish_saving(collection)
    return parsed.document


@transaction.atomic
def remove(row: Document | Collection, *, by: Actor) -> None:
    """Delete a document, or a collection with all its documents."""
    if isinstance(row, Document) and row.shop_id:
        by.require(Permission.EDIT)
    else:
        by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    if isinstance(row, Collection) and row.is_builtin:
        raise UserError(_("This collection is built in, and cannot be deleted."))
    by.log(ActivityType.DOCUMENT_REMOVED, row)
    if isinstance(row, Collection):
        row.documents.only("pk").delete()
    row.delete()
    if isinstance(row, Document):
        collection_sync.finish_saving(row.collection)
