"""Base classes for ShopKB's commands: a UserError becomes one line and a non-zero exit."""

import json
import time
from argparse import ArgumentParser
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import Busy, UserError
from knowledge.tenants.models import Merchant

RETRY_FOR = timedelta(minutes=30)


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    may_start_again = True

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None  # It carries progress, not only errors.
        self.started_at = timezone.now()
        try:
            return self._execute_with_retries(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from error

    def _execute_with_retries(self, *args: Any, **options: Any) -> Any:
        """Start again while other work is in the way. A command holds no thread that anyone else needs."""
        while self.may_start_again and timezone.now() < self.started_at + RETRY_FOR:
            try:
                return super().execute(*args, **options)
            except Busy:
                self.stderr.write("Waiting for other work on this merchant...")
                time.sleep(1)
        return super().execute(*args, **options)

    def progress(self, done: int, total: int) -> None:
        self.stderr.write(f"{done} of {total}")

    @staticmethod
    def add_encoding_argument(parser: ArgumentParser) -> None:
        parser.add_argument("--encoding", default="", help="of a text file, such as gbk; detected by default")

    @staticmethod
    def write_folder(files: dict[str, bytes], folder: Path) -> None:
        """Write the files, by their relative paths, into a new or empty folder."""
        if folder.exists() and any(folder.iterdir()):
            # A renamed item's old file would stay, and be read back as its twin.
            raise CommandError(f"{folder} is not empty; name a new folder.")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)

    def print_left_out(self, sentences: list[str]) -> None:
        for sentence in sentences:
            self.stderr.write(f"Left out: {sentence}")

    def print_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))


class MerchantCommand(Command):
    """A command that works on the merchant named by `--merchant`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--merchant", required=True, metavar="SLUG")

    @staticmethod
    def operator_of(slug: str) -> Actor:
        """Return the operator as an actor in the merchant with this slug."""
        if merchant := Merchant.objects.filter(slug=slug).first():
            return Actor.operator(merchant)
        raise CommandError(f"there is no merchant {slug!r}; create it with: shopkb merchant create {slug}")
