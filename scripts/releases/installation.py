"""Runs this checkout's `shopkb` in a folder of its own, with its clock set to a chosen moment."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx
import psycopg
from psycopg.rows import dict_row

from scripts.releases import ROOT

SHOPKB = Path(sys.executable).with_name("shopkb")
STARTUP = Path(__file__).with_name("startup")
APP_URL = "DATABASE_URL"
ADMIN_URL = "SHOPKB_ADMIN_DATABASE_URL"

# Any command keeps the embedded database running; this one lasts until its input is closed.
HOLD_DATABASE = f"""
import json, os, sys
from django.conf import settings
variables = {{name: os.environ[name] for name in ({APP_URL!r}, {ADMIN_URL!r})}}
variables["SHOPKB_SECRET_KEY"] = settings.SECRET_KEY
print(json.dumps(variables), flush=True)
sys.stdin.read()
"""
QUEUE_PERIODIC_TASKS = """
from config.celery import app
for entry in app.conf.beat_schedule.values():
    app.send_task(entry["task"])
"""


def clean_environment() -> dict[str, str]:
    """Return the caller's variables without its ShopKB settings, except where PostgreSQL is kept."""
    settings = ("SHOPKB_", "DATABASE_URL", "DJANGO_", "CELERY_")
    kept = ("SHOPKB_CACHE", "SHOPKB_CONDA_CHANNEL")
    environment = {
        name: value for name, value in os.environ.items() if name in kept or not name.startswith(settings)
    }
    return environment | {"PYTHONPATH": str(ROOT), "LANG": "C.UTF-8"}


def wait_until(check: Callable[[], object], seconds: float = 60) -> bool:
    """Return whether the check came true in time."""
    deadline = time.monotonic() + seconds
    while not check():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


class Installation:
    def __init__(self, folder: Path, moment: datetime) -> None:
        self.folder = folder
        self.clock_offset = moment.timestamp() - time.time()
        self.task_log = folder / "tasks.log"
        self.task_log.touch()
        self.address = ""
        self.environment = clean_environment() | {
            "PYTHONPATH": os.pathsep.join([str(STARTUP), str(ROOT)]),
            "RELEASE_CLOCK_OFFSET": str(self.clock_offset),
            "RELEASE_TASK_LOG": str(self.task_log),
            "SHOPKB_HOME": str(folder / "home"),
            "SHOPKB_ALERT_ALLOWED_NETWORKS": "127.0.0.1",
        }

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.time() + self.clock_offset, UTC)

    def run(self, *arguments: object) -> str:
        """Run a command that must succeed, and return what it printed."""
        command = [str(part) for part in (SHOPKB, *arguments)]
        result = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        if result.returncode:
            raise RuntimeError(f"shopkb {arguments[0]} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def shell(self, code: str) -> str:
        return self.run("shell", "--no-imports", "-v0", "-c", code)

    def queue_periodic_tasks(self) -> None:
        """Do at once what the scheduler does in time."""
        self.shell(QUEUE_PERIODIC_TASKS)

    def succeeded_tasks(self) -> set[str]:
        return set(self.task_log.read_text().split())

    def connect(self) -> psycopg.Connection:
        """Connect with the privileged login, which sees every merchant's rows."""
        return psycopg.connect(self.environment[ADMIN_URL], autocommit=True)

    def query(self, statement: str, *values: object) -> list[dict[str, Any]]:
        with self.connect() as connection, connection.cursor(row_factory=dict_row) as cursor:
            return cursor.execute(statement, values or None).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """Return the one value that a query finds."""
        [row] = self.query(statement, *values)
        [value] = row.values()
        return value

    @contextmanager
    def embedded_database(self) -> Iterator[None]:
        """Keep the data folder's database running, and point later commands at it."""
        with subprocess.Popen(
            [SHOPKB, "shell", "--no-imports", "-v0", "-c", HOLD_DATABASE],
            env=self.environment,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as holder:
            assert holder.stdout
            self.environment |= json.loads(holder.stdout.readline())
            yield

    @contextmanager
    def web(self) -> Iterator[None]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}"
        with self._serving("web", f"--port={port}"):
            if not wait_until(self._is_healthy):
                raise RuntimeError(f"The web server did not start:\n{self.log('web')}")
            yield

    @contextmanager
    def worker(self) -> Iterator[None]:
        with self._serving("worker"):
            yield

    def log(self, service: str) -> str:
        return (self.folder / f"{service}.log").read_text()

    @contextmanager
    def _serving(self, service: str, *flags: str) -> Iterator[None]:
        with (self.folder / f"{service}.log").open("ab") as log:
            process = subprocess.Popen(
                [SHOPKB, "serve", service, *flags],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _is_healthy(self) -> bool:
        try:
            return httpx.get(f"{self.address}/healthz", trust_env=False, timeout=30).is_success
        except httpx.TransportError:
            return False
