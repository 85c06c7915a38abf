"""The `tags` command, which suggests tags again for changed articles and documents."""

from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management import CommandError

from drafts.tags import rebuilds
from knowledge.management.base import MerchantCommand

PROGRESS_EVERY = 20


class Command(MerchantCommand):
    help = "Suggest tags again for changed articles and documents. Tags that a person set stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        rebuild = parser.add_subparsers(dest="action", required=True).add_parser("rebuild", help=self.help)
        super().add_arguments(rebuild)
        rebuild.add_argument("--dry-run", action="store_true", help="show the tags, and change nothing")
        rebuild.add_argument("--limit", type=int, default=rebuilds.DEFAULT_LIMIT)
        rebuild.add_argument("--json", action="store_true")

    def handle(self, *, merchant: str, dry_run: bool, limit: int, **options: Any) -> None:
        if limit < 1:
            raise CommandError("--limit must be 1 or more.")
        summary = rebuilds.rebuild(
            by=self.operator_of(merchant), dry_run=dry_run, limit=limit, progress=self.progress
        )
        if options["json"]:
            return self.print_json(asdict(summary) | {"dry_run": dry_run})
        for title, tags in summary.tags:
            self.stdout.write(f"{title}: {', '.join(tags)}")
        line = "{articles} articles ({waiting} waiting for approval), {documents} documents, {unchanged} unchanged, {left} left (over the limit, or awaiting another approval)."
        prefix = "Dry run, nothing saved: " if dry_run else ""
        self.stdout.write(prefix + line.format(**asdict(summary)))
        if summary.without_model:
            self.stdout.write(
                f"The model gave nothing usable for {summary.without_model}; those were tagged without it."
            )

    def progress(self, done: int, total: int) -> None:
        if done % PROGRESS_EVERY == 0:
            super().progress(done, total)
