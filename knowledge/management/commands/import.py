from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction

from knowledge.exchange import json_files
from knowledge.exchange.importing import import_rows
from knowledge.exchange.rows import check_size
from knowledge.tenants.commands import MerchantCommand
from knowledge.tenants.scope import inside
from knowledge.text.decoding import decode


class Command(MerchantCommand):
    help = "Create or update articles from a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)
        parser.add_argument("--approve", action="store_true", help="approve high-risk rows as the operator")
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would happen, and change nothing"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *, file: Path, merchant: str, approve: bool, dry_run: bool, **options: Any) -> None:
        operator = self.operator_of(merchant)
        check_size(file.stat().st_size)
        text = decode(file.read_bytes())
        if text is None:
            raise CommandError(f"{file} is not text; save it as UTF-8.")
        rows = json_files.read(text)
        with inside(operator.merchant):
            outcome = import_rows(rows, by=operator, source=file.name, approved=approve)
            transaction.set_rollback(dry_run)
        created = sum(change.before is None for change in outcome.applied)
        counts = {
            "created": created,
            "updated": len(outcome.applied) - created,
            "unchanged": len(rows) - len(outcome.applied) - len(outcome.waiting),
            "waiting": len(outcome.waiting),
        }
        if options["json"]:
            return self.print_json(counts | {"dry_run": dry_run})
        summary = (
            "{created} created, {updated} updated, {unchanged} unchanged, {waiting} waiting for approval."
        )
        self.stdout.write("Dry run, nothing saved: " * dry_run + summary.format(**counts))
