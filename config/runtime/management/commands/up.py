"""The `up` command, which runs every process of an installation on one machine."""

import fcntl
import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connections

from config.runtime import database, demo, home
from config.runtime.postgres import Cluster
from config.runtime.processes import Services, check_port, service_commands
from config.web_process import warm_up

FIRST_MERCHANT = "\nAdd a merchant with: shopkb merchant create SLUG\n\n"
EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Run the database, the web server, the worker and the scheduler until Ctrl-C."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load a demo seafood shop, once")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        check_port(host, port)
        folder = home.data_folder()
        warm_up()  # The first start trains the models, which no customer should have to wait for.
        access = demo.ensure(folder) if options["demo"] else None
        connections.close_all()

        _allow_host(host)
        address = f"http://{_host_in_url(host)}:{port}"
        home.write_private(folder / home.ADDRESS_FILE, address)

        os.environ["SHOPKB_HOME"] = str(folder)
        services = Services(service_commands(host, port), folder / "logs")
        with home.locked(folder / home.UP_LOCK, fcntl.LOCK_SH), services.running():
            services.wait_until_healthy(address)
            if not services.stopping.is_set():
                services.start_background()
                self.stdout.write(f"\nShopKB is running. Ctrl-C stops it.\n\n  Address:  {address}/admin/")
                self.stdout.write(f"  Data:     {folder}")
                self.stdout.write(self.describe(access, address) if access else FIRST_MERCHANT)
                self.stdout.flush()
            services.supervise(Cluster(folder).revive if database.is_embedded() else lambda: None)

    @staticmethod
    def describe(access: dict[str, str], address: str) -> str:
        """Return the demo's login and key, with a request to try."""
        password = (
            access["password"] or f"(changed; reset it with: shopkb changepassword {access['username']})"
        )
        return (
            f"  Username: {access['username']}\n  Password: {password}\n  Bot key:  {access['key']}\n\n"
            f"  curl {address}/api/v1/answer -H 'Authorization: Bearer {access['key']}' "
            """-H 'Content-Type: application/json' -d '{"text": "你们几点关门"}'\n\n"""
        )


def _host_in_url(host: str) -> str:
    if host in EVERY_INTERFACE:
        return "127.0.0.1"
    return f"[{host}]" if ":" in host else host


def _allow_host(host: str) -> None:
    """Add the host to the allowed hosts that the child processes read from the environment."""
    if host in EVERY_INTERFACE and not os.environ.get("SHOPKB_ALLOWED_HOSTS"):
        extra = "*"  # On every interface, phones arrive by an address that cannot be known here.
    else:
        extra = _host_in_url(host)
    os.environ["SHOPKB_ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, extra])
