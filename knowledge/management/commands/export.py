from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from knowledge.exchange import exporting, markdown_files
from knowledge.tenants.commands import MerchantCommand
from knowledge.tenants.scope import inside


class Command(MerchantCommand):
    help = "Write a merchant's articles in a form that `import` reads back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=list(exporting.EXTENSIONS), default="jsonl")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="PATH", help="for markdown: a new folder, or a .zip"
        )

    def handle(self, *, merchant: str, format: str, output: Path | None, **options: Any) -> None:
        if format == "xlsx" and not output:
            raise CommandError("xlsx is not text; name a file with -o.")
        with inside(self.operator_of(merchant).merchant):
            if format == "markdown" and not (output and output.suffix == ".zip"):
                return self.write_folder(markdown_files.write(exporting.articles()), output)
            data = exporting.export(format)
        if output:
            output.write_bytes(data)
        else:
            self.stdout.write(data.decode(), ending="")

    def write_folder(self, files: dict[str, bytes], folder: Path | None) -> None:
        if folder is None:
            return self.stdout.write(b"\n".join(files.values()).decode(), ending="")
        if folder.exists() and any(folder.iterdir()):
            # A renamed article's old file would stay, and import as its twin.
            raise CommandError(f"{folder} is not empty; name a new folder.")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
