"""The `backup` command, which writes the whole database to one file."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from config.runtime.backups import back_up
from knowledge.management import base


class Command(base.Command):
    help = "Write everything to one file, also while serving. It holds the secret key, so keep it private."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file, self.stderr.write)
        self.stdout.write(f"Backed up to {file} ({file.stat().st_size / 1e6:.1f} MB).")
