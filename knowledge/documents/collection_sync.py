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

STEP_FILES, STEP_CHARACTERS = 200, 1_000_000
REWRITTEN = ["digest", "title", "text", "layout", "error", "aliases", "tags", "updated_at"]


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    moved: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0  # Pictures, and other files that are no documents.
    failed: dict[str, str] = field(default_factory=dict)


class Known(NamedTuple):
    pk: int
    digest: str
    error: str
    has_text: bool


def sync(
    collection: Collection,
    files: Sequence[SourceFile],
    *,
    by: Actor,
    mirror: bool,
    progress: Progress | None = None,
) -> Report:
    """With `mirror`, these files are all that the collection should hold."""
    by.require(Permission.EDIT | Permission.HEAD_OFFICE)
    wanted = {file.path: file for file in files if readers.is_document(file.path)}
    report = Report(skipped=len(files) - len(wanted))
    with merchant_scope(by.merchant):
        rows = collection.documents.annotate(has_text=~Q(text="")).values_list(
            "path", "pk", "digest", "error", "has_text"
        )
        known = {row[0]: Known(*row[1:]) for row in rows}
    gone: dict[str, list[int]] = defaultdict(list)
    for path, (pk, digest, *_rest) in known.items():
        if mirror and path not in wanted:
            gone[digest].append(pk)

    step: list[Parsed] = []
    moves: dict[int, str] = {}

    def flush(done: int) -> None:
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
        old = known.get(path)
        if old and old.digest == digest and not error:
            error = old.error
            report.unchanged += old.has_text or not error
        else:
            document = Document(
                merchant=by.merchant, collection=collection, path=path, digest=digest, error=error
            )
            parsed = _parsed(document, data)
            error = document.error
            if error and not document.text:
                step += [] if old else [parsed]
                with merchant_scope(by.merchant):  # The last readable text stays, beside the error.
                    collection.documents.filter(path=path).update(digest=digest, error=error)
            else:
                step.append(parsed)
                fate = "updated" if old else "moved" if gone.get(digest) else "added"
                setattr(report, fate, getattr(report, fate) + 1)
                if fate == "moved":
                    moves[gone[digest].pop()] = path
        if error:
            report.failed[path] = error
        if len(step) >= STEP_FILES or sum(len(parsed.document.text) for parsed in step) > STEP_CHARACTERS:
            flush(done)
    if step:
        flush(len(wanted))
    with merchant_scope(by.merchant):
        removed = [pk for pks in gone.values() for pk in pks]
        report.removed = len(removed)
        Document.objects.filter(pk__in=removed).only("pk").delete()
        if removed or Collection.objects.filter(pk=collection.pk, is_linked=False).exists():
            settle(collection)
    return report


def _load(file: SourceFile) -> tuple[bytes, str, str]:
    try:
        data = file.read()
    except UserError as refusal:
        return b"", "", str(refusal)
    return data, sha256(data).hexdigest(), ""


def _parsed(document: Document, data: bytes) -> Parsed:
    try:
        if not document.error:
            document.text, document.layout = readers.read(document.path, data)
            document.error = readers.unread_part(document.text, document.layout)
    except UserError as refusal:
        document.error = str(refusal)
    return parse(document)


def save(collection: Collection, step: Sequence[Parsed]) -> None:
    """Follow it with `settle`."""
    advisory_lock("collection", collection.pk)
    documents = [parsed.document for parsed in step]
    Document.objects.bulk_create(
        documents, update_conflicts=True, unique_fields=["collection", "path"], update_fields=REWRITTEN
    )
    Passage.objects.filter(document__in=documents).delete()
    Link.objects.filter(source__in=documents).delete()
    Passage.objects.bulk_create((passage for parsed in step for passage in parsed.passages), batch_size=500)
    Link.objects.bulk_create((link for parsed in step for link in parsed.links), batch_size=1000)
    Collection.objects.filter(pk=collection.pk).update(is_linked=False)


@all_shops()
def settle(collection: Collection) -> None:
    """Resolve the links, and have every process read the collection again."""
    advisory_lock("collection", collection.pk)
    links.resolve(collection)
    Collection.objects.filter(pk=collection.pk).update(stamp=uuid.uuid4(), is_linked=True)
    for task in settings.TASKS_AFTER_EDIT:
        queue_after_commit(task, collection.merchant_id)


def reindex() -> int:
    for collection in Collection.objects.all():
        ids = list(collection.documents.values_list("pk", flat=True))
        for start in range(0, len(ids), STEP_FILES):
            save(
                collection,
                [parse(row) for row in Document.objects.filter(pk__in=ids[start : start + STEP_FILES])],
            )
        settle(collection)
    return Document.objects.count()
