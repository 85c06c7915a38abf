"""Runs the web server, the worker and the scheduler as children that stop together."""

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
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from config import environment
from config.environment import SetupError

WEB_THREADS = 8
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


def _die_with_parent() -> None:
    # Otherwise `kill -9` leaves children that hold the port.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def service_commands(host: str, port: int) -> dict[str, list[str]]:
    """Each follows `python -m`."""
    celery = ["celery", "--app=config.celery"]
    return {
        "web": [
            "granian",
            "--interface=wsgi",
            f"--host={host}",
            f"--port={port}",
            f"--workers={environment.number('SHOPKB_WEB_PROCESSES', 1)}",
            f"--blocking-threads={WEB_THREADS}",
            "--workers-kill-timeout=3",
            "config.wsgi:application",
        ],
        "worker": [*celery, "worker", "--loglevel=info", "--without-mingle", "--without-gossip"],
        "scheduler": [*celery, "beat", "--loglevel=info", "--scheduler=celery.beat:Scheduler"],
    }


class Services:
    def __init__(self, folder: Path, host: str, port: int) -> None:
        self.folder = folder
        self.logs = folder / "logs"
        self.stopping = threading.Event()
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.commands = service_commands(host, port)

    @contextmanager
    def running(self) -> Iterator[None]:
        self.logs.mkdir(mode=0o700, exist_ok=True)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        try:
            self._start("web")
            yield
        finally:
            self._stop()

    def wait_until_healthy(self, address: str) -> None:
        with httpx.Client(trust_env=False, timeout=30) as client:
            while not self.stopping.wait(0.1):
                for name, child in self.children.items():
                    if child.poll() is not None:
                        raise SetupError(
                            f"the {name} process stopped; the cause is in {self.logs / name}.log."
                        )
                with suppress(httpx.TransportError):
                    if client.get(f"{address}/healthz").is_success:
                        return

    def start_background(self) -> None:
        """After the web server, which on a small machine would otherwise start much later."""
        for name in self.commands.keys() - self.children.keys():
            self._start(name)

    def supervise(self, tend_database: Callable[[], None]) -> None:
        while not self.stopping.wait(2):
            tend_database()
            self._rotate_logs()
            for name, child in self.children.items():
                if child.poll() is not None:
                    print(f"Restarting the {name} process; see {self.logs / name}.log.", file=sys.stderr)
                    self._kill_group(child)
                    self._start(name)

    def _rotate_logs(self) -> None:
        for log in self.logs.glob("*.log"):
            if log.stat().st_size > LOG_BYTES:
                shutil.copy(log, log.with_suffix(".old"))
                os.truncate(log, 0)

    def _start(self, name: str) -> None:
        with (self.logs / f"{name}.log").open("ab") as log:
            self.children[name] = subprocess.Popen(
                [sys.executable, "-m", *self.commands[name]],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,  # A config.py in the caller's folder would shadow our package.
                env=os.environ | CHILD_VARIABLES | {"SHOPKB_HOME": str(self.folder)},
                start_new_session=True,
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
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
