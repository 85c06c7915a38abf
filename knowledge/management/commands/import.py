"""`shopkb import` creates or updates a merchant's articles from a file."""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from knowledge.files import columns
from knowledge.files.rows import Row
from knowledge.import_export import article_files, importer, uploads
from knowledge.management.base import MerchantCommand
from knowledge.models import Import
from knowledge.tenants.actors import Actor
from knowledge.tenants.scope import merchant_scope

FIELDS = ", ".join(filter(None, columns.CHOICES))
PROGRESS_EVERY = 1000  # Rows.


class Command(MerchantCommand):
    help = "Create or update articles from xlsx, xls, CSV, TSV, JSON, JSON Lines or a Markdown folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)
        parser.add_argument("--approve", action="store_true", help="approve high-risk rows as the operator")
        parser.add_argument("--dry-run", action="store_true", help="show each row's fate, and change nothing")
        parser.add_argument(
            "--columns", help=f"each column's field, with commas; empty to leave it out: {FIELDS}"
        )
        parser.add_argument(
            "--no-header", action="store_true", help="with --columns: the first row is an article"
        )
        self.add_encoding_argument(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, merchant: str, approve: bool, dry_run: bool, **options: Any) -> None:
        operator = self.operator_of(merchant)
        contents = self.read(file, options["columns"], options["no_header"], options["encoding"])
        with merchant_scope(operator.merchant):
            if dry_run:
                rows = importer.preview(contents.rows, by=operator, approved=approve)
                importer.refuse_errors(contents.rows)
                fates = Counter(row.fate for row in rows)
            else:
                fates = self.import_rows(contents.rows, file.name, operator, approve)
        counts = {fate: fates[fate] for fate in ("created", "updated", "unchanged", "waiting")}
        if options["json"]:
            return self.print_json(counts | {"dry_run": dry_run})
        summary = (
            "{created} created, {updated} updated, {unchanged} unchanged, {waiting} waiting for approval."
        )
        if dry_run:
            for row in rows:
                self.stdout.write(f"{row.place}: {row.fate}: {row.title}")
            summary = "Dry run, nothing saved: " + summary
        self.stdout.write(summary.format(**counts))

    def import_rows(self, rows: list[Row], source: str, operator: Actor, approve: bool) -> Counter[str]:
        """Import the rows, record the import so that it can be undone, and count what became of them."""
        result = importer.import_rows(
            rows,
            by=operator,
            source=source,
            approved=approve,
            progress=self.progress,
            asked_at=self.started_at,
        )
        fates = Counter("updated" if change.before else "created" for change in result.applied)
        fates["waiting"] = len(result.waiting)
        fates["unchanged"] = len(rows) - fates.total()
        if result.applied or result.waiting:
            uploads.finish(Import(name=source, preview={"counts": fates}), result)
        return fates

    def read(self, file: Path, named: str | None, no_header: bool, encoding: str) -> article_files.Contents:
        """Read the file's articles. `named` is the value of `--columns`."""
        mapping = [name.strip() for name in named.split(",")] if named else None
        if not set(mapping or ()) <= {*columns.NAMES, columns.IGNORED}:
            raise CommandError(f"--columns takes these names: {FIELDS}")
        try:
            contents = article_files.read(
                file.name, article_files.load(file, encoding), mapping, has_header=not no_header
            )
        except article_files.UnclearColumns as error:
            raise CommandError(f"{error}. Name them, for example: --columns question,content") from error
        if contents.left_out:
            self.stderr.write(f"Left out: {', '.join(contents.left_out)}")
        return contents

    def progress(self, done: int, total: int) -> None:
        if done % PROGRESS_EVERY == 0:
            self.stderr.write(f"{done} of {total} saved")
