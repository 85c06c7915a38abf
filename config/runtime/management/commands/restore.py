"""The `restore` command, which loads a backup into the database."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from config.runtime.backups import restore
from knowledge.management import base
from knowledge.tenants.models import Merchant


class Command(base.Command):
    help = "Bring a backup back, into an empty data folder or database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace the data that is there"
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        restore(file, self.stderr.write, overwrite=overwrite)
        self.stdout.write(
            f"Restored {Merchant.objects.count()} merchants. If ShopKB is running, start it again."
        )
