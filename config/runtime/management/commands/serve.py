"""The `serve` command, which runs one kind of process against an outside database."""

import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import connections

from config.runtime.processes import (
    CHILD_VARIABLES,
    WORKERS,
    Services,
    check_port,
    python_command,
    service_commands,
)


class Command(BaseCommand):
    help = "Run one kind of process against an outside database, in the foreground."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("service", choices=["web", "worker", "scheduler"])
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, service: str, host: str, port: int, **options: Any) -> None:
        commands = service_commands(host, port)
        if service == "worker":
            connections.close_all()
            workers = Services({name: commands[name] for name in WORKERS}, logs=None)
            with workers.running():
                workers.start_background()
                workers.supervise(lambda: None)
            return
        if service == "web":
            check_port(host, port)
        os.execve(sys.executable, python_command(commands[service]), os.environ | CHILD_VARIABLES)
