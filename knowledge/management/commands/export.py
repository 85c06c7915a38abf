"""`shopkb export` writes a merchant's articles to a file, a folder or standard output."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from knowledge.import_export import exporter, markdown_files
from knowledge.management.base import MerchantCommand
from knowledge.tenants.scope import merchant_scope


class Command(MerchantCommand):
    help = "Write a merchant's articles in a form that `import` reads back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=list(exporter.EXTENSIONS), default="jsonl")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="PATH", help="for markdown: a new folder, or a .zip"
        )

    def handle(self, *, merchant: str, format: str, output: Path | None, **options: Any) -> None:
        if format == "xlsx" and not output:
            raise CommandError("xlsx is not text; name a file with -o.")
        with merchant_scope(self.operator_of(merchant).merchant):
            if format == "markdown" and not (output and output.suffix == ".zip"):
                files = markdown_files.write(exporter.articles())
                if output:
                    return self.write_folder(files, output)
                data = b"\n".join(files.values())
            else:
                data = exporter.export(format)
        if output:
            output.write_bytes(data)
        else:
            self.stdout.write(data.decode(), ending="")
