"""Runs the web server, the workers and the scheduler as children that stop together."""

import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

import httpx
from django.conf import settings

from config import environment
from config.environment import SetupError
from config.runtime.storage import DISK_FULL

WORKERS = ("worker", "alerts")
WORKER_NICENESS = 15  # Imports and embeddings get the processor only when answers and alerts do not need it.
SUPERVISE_SECONDS = 2
STOP_SECONDS = 8
LOG_BYTES = 50_000_000
CHILD_VARIABLES = {"CELERY_SKIP_CHECKS": "1"}
PR_SET_PDEATHSIG = 1


def check_port(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise SetupError(
            f"cannot listen on {host} port {port} ({cause}); choose another with --port."
        ) from error


def _prepare_child(name: str) -> None:
    """Set a new child's priority, and have it stop when its parent dies."""
    if name == "worker":
        os.nice(WORKER_NICENESS)
    if sys.platform == "linux":
        # Otherwise `kill -9` leaves children behind. The web server must get to stop its own.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL if name in WORKERS else signal.SIGTERM)


def python_command(module_and_arguments: list[str]) -> list[str]:
    # Without -P, a config.py in the current folder would shadow our package.
    return [sys.executable, "-P", "-m", *module_and_arguments]


def service_commands(host: str, port: int) -> dict[str, list[str]]:
    """Return each service's module and arguments, as they follow `python -m`."""
    celery = ["celery", "--app=config.celery"]
    worker = [*celery, "worker", "--loglevel=info", "--without-mingle", "--without-gossip"]
    return {
        "web": [
            "granian",
            "--interface=wsgi",
            f"--host={host}",
            f"--port={port}",
            f"--workers={environment.number('SHOPKB_WEB_PROCESSES', 1)}",
            f"--blocking-threads={settings.WEB_THREADS}",
            "--workers-kill-timeout=3",
            "config.wsgi:application",
        ],
        "worker": [*worker, f"--queues={settings.WORK_QUEUE}"],
        "alerts": [*worker, f"--queues={settings.ALERT_QUEUE}", f"--concurrency={settings.ALERT_THREADS}"],
        "scheduler": [*celery, "beat", "--loglevel=info", "--scheduler=celery.beat:Scheduler"],
    }


class Services:
    """Child processes that are restarted when they die. With no `logs` folder, they write to our output."""

    def __init__(self, commands: dict[str, list[str]], logs: Path | None) -> None:
        self.commands = commands
        self.logs = logs
        self.stopping = threading.Event()
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start the first command, and stop every child when the block ends."""
        if self.logs:
            self.logs.mkdir(mode=0o700, exist_ok=True)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        try:
            self._start(next(iter(self.commands)))
            yield
        finally:
            self._stop()

    def wait_until_healthy(self, address: str) -> None:
        with httpx.Client(trust_env=False, timeout=30) as client:
            while not self.stopping.wait(0.1):
                for name, child in self.children.items():
                    if child.poll() is not None:
                        raise SetupError(
                            f"the {name} process stopped; the cause is in {self._log_name(name)}."
                        )
                with suppress(httpx.TransportError):
                    response = client.get(f"{address}/healthz")
                    if response.is_success:
                        return
                    if DISK_FULL in response.text:
                        raise SetupError(f"{DISK_FULL}; free some space on it, or enlarge it.")

    def start_background(self) -> None:
        """Start the other commands. They wait because on a small machine they would delay the web server."""
        for name in self.commands.keys() - self.children.keys():
            self._start(name)

    def supervise(self, tend_database: Callable[[], None]) -> None:
        """Tend the database, rotate the logs and restart dead children, until a signal says to stop."""
        while not self.stopping.wait(SUPERVISE_SECONDS):
            tend_database()
            self._rotate_logs()
            for name, child in self.children.items():
                if child.poll() is not None:
                    print(f"Restarting the {name} process; see {self._log_name(name)}.", file=sys.stderr)
                    self._kill_group(child)
                    self._start(name)

    def _log_name(self, name: str) -> str:
        return f"{self.logs / name}.log" if self.logs else "the output above"

    def _rotate_logs(self) -> None:
        if not self.logs:
            return
        for log in self.logs.glob("*.log"):
            if log.stat().st_size > LOG_BYTES:
                with suppress(OSError):  # With the disk full, the old lines are lost instead.
                    shutil.copy(log, log.with_suffix(".old"))
                os.truncate(log, 0)

    def _start(self, name: str) -> None:
        with (self.logs / f"{name}.log").open("ab") if self.logs else nullcontext() as log:
            self.children[name] = subprocess.Popen(
                python_command(self.commands[name]),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.logs.parent if self.logs else None,
                env=os.environ | CHILD_VARIABLES,
                start_new_session=True,
                preexec_fn=partial(_prepare_child, name),
            )

    def _stop(self) -> None:
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
            self._kill_group(child)

    @staticmethod
    def _kill_group(child: subprocess.Popen[bytes]) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
