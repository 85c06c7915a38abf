"""Brings a collection up to date with some files. Parsing happens outside any transaction."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q

from knowledge.changes import Progress
from knowledge.documents import links
from knowledge.documents.parser import Parsed, parse
from knowledge.files import readers
from knowledge.files.sources import SourceFile
from knowledge.jobs import queue_after_commit
from knowledge.models import Collection, Document, Link, Passage
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.locks import advisory_lock
from knowledge.tenants.scope import all_shops, merchant_scope

# A step is saved once it holds this many files or characters.
STEP_FILES = 200
STEP_CHARACTERS = 1_000_000
UPDATED_FIELDS = [
    "digest",
    "title",
    "text",
    "layout",
    "error",
    "left_out",
    "scanned_pages",
    "aliases",
    "tags",
    "updated_at",
]


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    moved: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0  # Pictures, and other files that are no documents.
    failed: dict[str, str] = field(default_factory=dict)
    # These two are by path, for the files that were read this time.
    left_out: dict[str, list[str]] = field(default_factory=dict)
    scanned_pages: dict[str, list[int]] = field(default_factory=dict)

    def note(self, document: Document) -> None:
        if document.left_out:
            self.left_out[document.path] = document.left_out
        if document.scanned_pages:
            self.scanned_pages[document.path] = document.scanned_pages


class StoredDocument(NamedTuple):
    pk: int
    digest: str
    error: str
    has_text: bool
    is_from_older_reader: bool


class LoadedFile(NamedTuple):
    data: bytes
    digest: str
    error: str


def sync(
    collection: Collection,
    files: Sequence[SourceFile],
    *,
    by: Actor,
    mirror: bool,
    progress: Progress | None = None,
) -> Report:
    """Save the files that are new or have changed, and return what happened.

    With `mirror`, these files are all that the collection should hold, and its other documents are deleted.
    """
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    wanted = {file.path: file for file in readers.documents_among(files)}
    report = Report(skipped=len(files) - len(wanted))
    with merchant_scope(by.merchant):
        stored = _stored_documents(collection)
    gone = _gone_by_digest(stored, wanted) if mirror else {}

    step: list[Parsed] = []
    moves: dict[int, str] = {}  # The new path of each document that has moved.

    def save_step(done: int) -> None:
        if progress:
            progress(done, len(wanted))  # Before the write, since this is where a cancelled job stops.
        with merchant_scope(by.merchant):
            for pk, path in moves.items():
                Document.objects.filter(pk=pk).update(path=path)
            save(collection, step)
        step.clear()
        moves.clear()

    for done, (path, file) in enumerate(wanted.items(), 1):
        data, digest, error = _load(file)
        old = stored.get(path)
        is_same_file = old and old.digest == digest and not error
        if old and is_same_file and old.has_text and not old.is_from_older_reader:
            error = old.error
            report.unchanged += 1
        else:
            document = Document(
                merchant=by.merchant, collection=collection, path=path, digest=digest, error=error
            )
            parsed = _read_and_parse(document, data)
            error = document.error
            report.note(document)
            if error and readers.is_picture(path) and len(files) > 1 and not old:
                report.skipped += 1  # A folder's photos of dishes are not failures.
                continue
            if error and not document.text:
                if not old:
                    step.append(parsed)
                with merchant_scope(by.merchant):  # The last readable text stays, beside the error.
                    collection.documents.filter(path=path).update(digest=digest, error=error)
            else:
                step.append(parsed)
                if is_same_file and old and old.has_text == bool(document.text):
                    report.unchanged += 1
                elif old:
                    report.updated += 1
                elif gone.get(digest):
                    report.moved += 1
                    moves[gone[digest].pop()] = path
                else:
                    report.added += 1
        if error:
            report.failed[path] = error
        if _is_full(step):
            save_step(done)
    if step:
        save_step(len(wanted))
    with merchant_scope(by.merchant):
        removed = [pk for pks in gone.values() for pk in pks]
        report.removed = len(removed)
        Document.objects.filter(pk__in=removed).only("pk").delete()
        if removed or Collection.objects.filter(pk=collection.pk, is_linked=False).exists():
            finish_saving(collection)
    return report


def _stored_documents(collection: Collection) -> dict[str, StoredDocument]:
    """Return the collection's documents by path, without their text."""
    rows = collection.documents.annotate(has_text=~Q(text=""), is_from_older_reader=Q(left_out__isnull=True))
    return {path: StoredDocument(*rest) for path, *rest in rows.values_list("path", *StoredDocument._fields)}


def _gone_by_digest(stored: dict[str, StoredDocument], wanted: dict[str, SourceFile]) -> dict[str, list[int]]:
    """Return the ids of the documents whose path is gone, by digest, so that a moved file finds its own."""
    gone: dict[str, list[int]] = defaultdict(list)
    for path, document in stored.items():
        if path not in wanted:
            gone[document.digest].append(document.pk)
    return gone


def _is_full(step: list[Parsed]) -> bool:
    return len(step) >= STEP_FILES or sum(len(parsed.document.text) for parsed in step) > STEP_CHARACTERS


def _load(file: SourceFile) -> LoadedFile:
    try:
        data = file.read()
    except UserError as error:
        return LoadedFile(data=b"", digest="", error=str(error))
    return LoadedFile(data=data, digest=sha256(data).hexdigest(), error="")


def _read_and_parse(document: Document, data: bytes) -> Parsed:
    """Fill in the document's text, or its error, from these bytes, and parse it."""
    try:
        if not document.error:
            reading = readers.read(document.path, data)
            document.text = reading.text
            document.layout = reading.layout
            document.left_out = reading.left_out
            document.scanned_pages = reading.scanned_pages
            document.error = readers.unread_part(document.text, document.layout)
    except UserError as error:
        document.error = str(error)
    return parse(document)


def save(collection: Collection, step: Sequence[Parsed]) -> None:
    """Save the documents, and replace their passages and links. Call `finish_saving` after the last step."""
    advisory_lock("collection", collection.pk)
    documents = [parsed.document for parsed in step]
    Document.objects.bulk_create(
        documents, update_conflicts=True, unique_fields=["collection", "path"], update_fields=UPDATED_FIELDS
    )
    Passage.objects.filter(document__in=documents).delete()
    Link.objects.filter(source__in=documents).delete()
    Passage.objects.bulk_create((passage for parsed in step for passage in parsed.passages), batch_size=500)
    Link.objects.bulk_create((link for parsed in step for link in parsed.links), batch_size=1000)
    Collection.objects.filter(pk=collection.pk).update(is_linked=False)


@all_shops()
def finish_saving(collection: Collection) -> None:
    """Resolve the links, and have every process read the collection again."""
    advisory_lock("collection", collection.pk)
    links.update_targets(collection)
    Collection.objects.filter(pk=collection.pk).update(stamp=uuid.uuid4(), is_linked=True)
    for task in settings.TASKS_AFTER_EDIT:
        queue_after_commit(task, collection.merchant_id)


def reindex() -> int:
    """Rebuild every document's passages and links from its stored text. Return the number of documents."""
    for collection in Collection.objects.all():
        ids = list(collection.documents.values_list("pk", flat=True))
        for start in range(0, len(ids), STEP_FILES):
            documents = Document.objects.filter(pk__in=ids[start : start + STEP_FILES])
            save(collection, [parse(document) for document in documents])
        finish_saving(collection)
    return Document.objects.count()
