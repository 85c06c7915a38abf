from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from knowledge.files import columns
from knowledge.import_export import article_files, importer, uploads
from knowledge.management.base import MerchantCommand
from knowledge.models import Import
from knowledge.tenants.scope import merchant_scope

FIELDS = ", ".join(filter(None, columns.CHOICES))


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
        operator, contents = (
            self.operator_of(merchant),
            self.read(file, options["columns"], options["no_header"], options["encoding"]),
        )
        with merchant_scope(operator.merchant):
            if dry_run:
                rows = importer.preview(contents.rows, by=operator, approved=approve)
                importer.refuse_errors(contents.rows)
                fates = Counter(row.fate for row in rows)
            else:
                outcome = importer.import_rows(
                    contents.rows,
                    by=operator,
                    source=file.name,
                    approved=approve,
                    progress=self.progress,
                    asked_at=self.started_at,
                )
                fates = Counter("updated" if change.before else "created" for change in outcome.applied)
                fates["waiting"] = len(outcome.waiting)
                fates["unchanged"] = len(contents.rows) - fates.total()
                if outcome.applied or outcome.waiting:
                    uploads.finish(Import(name=file.name, preview={"counts": fates}), outcome)
        counts = {fate: fates[fate] for fate in ("created", "updated", "unchanged", "waiting")}
        if options["json"]:
            return self.print_json(counts | {"dry_run": dry_run})
        for row in rows if dry_run else ():
            self.stdout.write(f"{row.place}: {row.fate}: {row.title}")
        summary = (
            "{created} created, {updated} updated, {unchanged} unchanged, {waiting} waiting for approval."
        )
        self.stdout.write("Dry run, nothing saved: " * dry_run + summary.format(**counts))

    def read(self, file: Path, named: str | None, no_header: bool, encoding: str) -> article_files.Contents:
        mapping = [name.strip() for name in named.split(",")] if named else None
        if not set(mapping or ()) <= {*columns.NAMES, columns.IGNORED}:
            raise CommandError(f"--columns takes these names: {FIELDS}")
        try:
            contents = article_files.read(
                file.name, article_files.load(file, encoding), mapping, has_header=not no_header
            )
        except article_files.UnclearColumns as unclear:
            raise CommandError(f"{unclear}. Name them, for example: --columns question,content") from unclear
        if contents.left_out:
            self.stderr.write(f"Left out: {', '.join(contents.left_out)}")
        return contents

    def progress(self, done: int, total: int) -> None:
        if done % 1000 == 0:
            self.stderr.write(f"{done} of {total} saved")
