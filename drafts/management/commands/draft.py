"""The `draft` command, which creates, imports and exports drafts."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from drafts.api.drafts import DraftBatchSerializer, StoredDraftSerializer
from drafts.intake import actions, files
from drafts.intake.material import Material, MaterialFieldsSerializer
from drafts.models import Draft, DraftStatus
from knowledge.files.charsets import as_utf8, decode
from knowledge.files.rows import MAX_BYTES, check_size
from knowledge.import_export.article_files import pack
from knowledge.management.base import MerchantCommand
from knowledge.tenants.actors import Actor
from knowledge.tenants.scope import merchant_scope
from knowledge.web.fields import one_line


class Command(MerchantCommand):
    may_start_again = False  # Standard input can be read only once.
    help = "Hand in drafts for review, or export them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subparsers = parser.add_subparsers(dest="action", required=True)
        create = subparsers.add_parser("create", help="one draft")
        create.add_argument("--title", required=True)
        create.add_argument(
            "--content-file", required=True, type=Path, metavar="FILE", help="- for standard input"
        )
        create.add_argument("--type", default="", help="guessed when missing")
        create.add_argument("--source", default="")
        batch = subparsers.add_parser("import", help="many, from CSV, a spreadsheet, JSON or JSON Lines")
        batch.add_argument("file", type=Path)
        export = subparsers.add_parser("export", help="a folder for each, with draft.md and merge.md")
        export.add_argument(
            "-o", "--output", required=True, type=Path, metavar="PATH", help="a new folder, or a .zip"
        )
        export.add_argument("--all", action="store_true", help="also those already reviewed")
        for action in (create, batch, export):
            super().add_arguments(action)
        for action in (create, batch):
            action.add_argument("--force", action="store_true", help="take duplicates of waiting drafts too")
            self.add_encoding_argument(action)
            action.add_argument("--json", action="store_true")

    def handle(self, *, action: str, merchant: str, **options: Any) -> None:
        run = {"create": self.create, "import": self.import_file, "export": self.export}[action]
        run(self.operator_of(merchant), **options)  # type: ignore[operator]

    @staticmethod
    def load(path: Path, encoding: str) -> bytes:
        """Return the content of a file as UTF-8. The path - means standard input."""
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        check_size(len(data))
        return as_utf8(data, encoding)

    def create(self, operator: Actor, *, content_file: Path, force: bool, **options: Any) -> None:
        content = decode(self.load(content_file, options["encoding"]))
        if content is None:
            raise CommandError(f"{content_file} is not text; to read a document, use: shopkb ingest")
        serializer = MaterialFieldsSerializer(data=options | {"content": content})
        if not serializer.is_valid():
            raise CommandError(one_line(serializer.errors))
        draft = actions.create(Material(**serializer.validated_data), by=operator, force=force)
        with merchant_scope(operator.merchant):
            if options["json"]:
                return self.print_json(StoredDraftSerializer(draft).data)
            self.print_summary(draft)
            self.stdout.write(f"  {draft.reason}\n  tags: {', '.join(draft.all_tags)}")
        for candidate in draft.candidates:
            self.stdout.write("  {relevance:.0%} {title}: {reason}".format(**candidate))

    def print_summary(self, draft: Draft) -> None:
        target = f" into {draft.target.key}" if draft.target else ""
        self.stdout.write(f"{draft.number} {draft.title}: {draft.advised}{target} ({draft.sureness})")

    def import_file(self, operator: Actor, *, file: Path, force: bool, **options: Any) -> None:
        contents = files.read(file.name, self.load(file, options["encoding"]))
        self.print_left_out(contents.left_out)
        with merchant_scope(operator.merchant):
            drafts, duplicates = actions.create_many(contents.rows, by=operator, force=force)
            if options["json"]:
                return self.print_json(
                    DraftBatchSerializer({"drafts": drafts, "duplicates": duplicates}).data
                )
            for draft in drafts:
                self.print_summary(draft)
        self.stdout.write(f"{len(drafts)} created, {duplicates} already waiting.")

    def export(self, operator: Actor, *, output: Path, **options: Any) -> None:
        with merchant_scope(operator.merchant):
            drafts = Draft.objects.select_related("target").order_by("pk")
            written = files.write(drafts if options["all"] else drafts.filter(fate=DraftStatus.PENDING))
        if output.suffix == ".zip":
            output.write_bytes(pack(written))
        else:
            self.write_folder(written, output)
        self.stdout.write(f"{len(written) // 2} drafts written to {output}.")
