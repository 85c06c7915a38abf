import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from config.runtime.processes import CHILD_VARIABLES, check_port, service_commands


class Command(BaseCommand):
    help = "Run one kind of process against an outside database, in the foreground."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("service", choices=["web", "worker", "scheduler"])
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, service: str, host: str, port: int, **options: Any) -> None:
        if service == "web":
            check_port(host, port)
        command = [sys.executable, "-P", "-m", *service_commands(host, port)[service]]
        os.execve(sys.executable, command, os.environ | CHILD_VARIABLES)
