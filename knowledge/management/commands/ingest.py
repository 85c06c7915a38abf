"""`shopkb ingest` syncs a file, an archive or a folder into a merchant's documents."""

from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from knowledge.documents.actions import ingest
from knowledge.management.base import MerchantCommand

MAX_FAILURES_NAMED = 20


class Command(MerchantCommand):
    help = "Sync a file, an archive or a folder into a merchant's documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("path", type=Path)
        parser.add_argument("--collection", default="", help="by default, the folder's or the archive's name")
        self.add_encoding_argument(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *, path: Path, merchant: str, collection: str, **options: Any) -> None:
        report = ingest(
            path,
            collection,
            by=self.operator_of(merchant),
            progress=self.progress,
            encoding=options["encoding"],
        )
        failures = [f"{name}: {cause}" for name, cause in report.failed.items()]
        if failures and not (report.added or report.updated or report.moved or report.unchanged):
            raise CommandError(" ".join(failures[:MAX_FAILURES_NAMED]))
        for failure in failures:
            self.stderr.write(failure)
        self.print_left_out([f"{name}: {' '.join(parts)}" for name, parts in report.left_out.items()])
        for name, pages in report.scanned_pages.items():
            self.stderr.write(f"{name}: recognised by OCR, so check it: page {', '.join(map(str, pages))}")
        if options["json"]:
            return self.print_json(asdict(report))
        counts = {name: count for name, count in asdict(report).items() if isinstance(count, int)}
        counts["failed"] = len(failures)
        self.stdout.write(", ".join(f"{count} {name}" for name, count in counts.items()) + ".")
