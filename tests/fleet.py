"""The production shape: separate processes, each with a folder of its own, on an outside database and broker."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress

import httpx
import redis

from config.runtime.postgres import Cluster, free_port
from tests.server import Server, eventually


class Fleet(ExitStack):
    def __init__(self, folder, **variables):
        super().__init__()
        self.folder, self.variables, self.processes, self.ports = folder, variables, {}, {}

    def __enter__(self):
        (self.folder / "database").mkdir()
        self.broker_port, self.broker_password = free_port(), secrets.token_hex(8)
        self.broker_url = f"redis://:{self.broker_password}@127.0.0.1:{self.broker_port}"
        self.variables |= self.enter_context(Cluster(self.folder / "database").running())
        self.variables |= {"CELERY_BROKER_URL": self.broker_url, "SHOPKB_SECRET_KEY": secrets.token_hex(32)}
        self.operator = Server(self.folder, **self.variables)
        self.callback(lambda: [self.kill(name) for name in list(self.processes)])
        return self

    def _spawn(self, name, command, **options):
        (self.folder / name).mkdir(exist_ok=True)
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.folder / name, stdout=log, stderr=log, start_new_session=True, **options
            )

    def start_broker(self):
        program = shutil.which("valkey-server") or shutil.which("redis-server")
        assert program, "install Valkey or Redis"
        options = [
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.broker_port),
            "--requirepass",
            self.broker_password,
        ]
        self._spawn("broker", [program, *options, "--save", ""])
        eventually(lambda: succeeds(lambda: redis.from_url(self.broker_url).ping(), redis.ConnectionError))

    def start(self, *names):
        """Each name is web, worker or scheduler, with a digit after it."""
        for name in names:
            port = self.ports.setdefault(name, free_port())
            environment = self.operator.environment | {"SHOPKB_HOME": str(self.folder / name)}
            self._spawn(name, [self.operator.program, "serve", name[:-1], f"--port={port}"], env=environment)
        for name in names:
            if name.startswith("web"):
                eventually(
                    lambda name=name: succeeds(
                        lambda: httpx.get(f"{self.address(name)}/healthz", trust_env=False)
                    ),
                    120,
                )

    def address(self, name):
        return f"http://127.0.0.1:{self.ports[name]}"

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def kill(self, name):
        with suppress(ProcessLookupError):
            os.killpg(self.processes[name].pid, signal.SIGKILL)
        self.processes.pop(name).wait()


def succeeds(call, failure=httpx.TransportError):
    with suppress(failure):
        return call()
