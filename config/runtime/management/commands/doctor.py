"""The `doctor` command, which runs the installation's checks and prints what they find."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from config.runtime import checkup
from knowledge.management import base


class Command(base.Command):
    help = (
        "Check the database, its disk, extensions, Chinese trigrams, row security, the worker and the models."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        findings = []
        for name, state, detail in checkup.findings():
            findings.append({"check": name, "state": state, "detail": detail})
            if not options["json"]:
                summary = f"{name}: {detail}" if detail else name
                self.stdout.write(f"{state:5} {summary}")
        if options["json"]:
            self.print_json(findings)
        if failed := [finding["check"] for finding in findings if finding["state"] == "FAIL"]:
            raise CommandError(f"these need attention: {', '.join(failed)}.")
