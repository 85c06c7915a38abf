"""The embedded PostgreSQL server: created on first use, shared by commands, stopped by the last one."""

import fcntl
import json
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from config.environment import SetupError
from config.runtime import binaries, home

# Under the plain C locale, pg_trgm finds no trigrams in Chinese.
CTYPE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
START_SECONDS = 15
WAL_FILE_BYTES = 16 * 1024 * 1024  # With less room than this, the server may be unable to start.


def free_port(preferred: int = 0) -> int:
    """Return the preferred port if it is free, or else any free one."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    """One data folder's server. Its `state` holds the port and each role's password."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "postgres"
        self.log = folder / "postgres.log"
        self.state_file = folder / "postgres.json"
        self.state: dict[str, Any] = {}

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Keep the server up for the block, and yield the variables that lead to it."""
        with (self.folder / "postgres-users.lock").open("a") as users:
            with home.locked(self.folder / "postgres.lock"):
                self._start()
                fcntl.flock(users, fcntl.LOCK_SH)
            try:
                yield {
                    "DATABASE_URL": self._url("shopkb"),
                    "SHOPKB_ADMIN_DATABASE_URL": self._url("postgres"),
                }
            finally:
                # Whoever can take the users' lock alone is the last one out.
                with home.locked(self.folder / "postgres.lock"), suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self._run(self.data, "pg_ctl", "stop", "--mode=fast")
                    fcntl.flock(users, fcntl.LOCK_UN)

    def revive(self) -> None:
        """Start the server again if it has died, on the port that its users know."""
        self.state = json.loads(self.state_file.read_text())
        if not self._accepts_connections():
            print("Restarting the database.", file=sys.stderr)
            with home.locked(self.folder / "postgres.lock"), suppress(SetupError):
                self._start(keep_port=True)

    def _url(self, role: str) -> str:
        return f"postgresql://{role}:{self.state[role]}@127.0.0.1:{self.state['port']}/shopkb"

    def _start(self, *, keep_port: bool = False) -> None:
        if self.data.exists():
            if not self.state_file.exists():
                raise SetupError(
                    f"{self.state_file} is missing; restore it, or set SHOPKB_HOME to a new folder."
                )
            self.state = json.loads(self.state_file.read_text())
            self.programs = binaries.find(int((self.data / "PG_VERSION").read_text()))
        else:
            self.programs = binaries.find(None)
            self._create()
        # After a kill, the old server's children hold its memory for a moment.
        deadline = time.monotonic() + START_SECONDS
        while not self._accepts_connections():
            if time.monotonic() > deadline:
                if shutil.disk_usage(self.data).free < WAL_FILE_BYTES:
                    raise home.disk_full(self.data)
                raise SetupError(f"PostgreSQL does not start; the cause is at the end of {self.log}.")
            port = self.state["port"] if keep_port else free_port(self.state["port"])
            options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
            if self._run(self.data, "pg_ctl", "start", "-o", options):
                self.state["port"] = port
                home.write_private(self.state_file, json.dumps(self.state))
            else:
                time.sleep(0.5)

    def _accepts_connections(self) -> bool:
        if not (self.data / "postmaster.pid").exists():
            return False
        try:
            psycopg.connect(self._url("postgres"), connect_timeout=3).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self) -> None:
        self.state = {"port": free_port(), "postgres": secrets.token_hex(24), "shopkb": secrets.token_hex(24)}
        home.write_private(self.state_file, json.dumps(self.state))
        unfinished = self.data.with_suffix(".new")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(mode=0o700)
        if home.is_root():
            accounts = {account.pw_name: account for account in pwd.getpwall()}
            account = accounts.get("shopkb") or accounts["nobody"]
            os.chown(unfinished, account.pw_uid, account.pw_gid)
        options = ["--encoding=UTF8", "--locale=C", f"--lc-ctype={CTYPE}", "--username=postgres"]
        logins = ["--auth-host=scram-sha-256", "--auth-local=reject"]
        statements = (
            f"ALTER ROLE postgres PASSWORD '{self.state['postgres']}'\n"
            f"CREATE ROLE shopkb LOGIN PASSWORD '{self.state['shopkb']}'\n"
            "CREATE DATABASE shopkb\n"
        )
        if not (
            self._run(unfinished, "initdb", *options, *logins)
            and self._run(unfinished, "postgres", "--single", "postgres", stdin=statements)
        ):
            raise SetupError(
                f"PostgreSQL could not be set up; read the end of {self.log}, or set DATABASE_URL."
            )
        unfinished.rename(self.data)

    def _run(self, data: Path, program: str, *arguments: str, stdin: str = "") -> bool:
        """Run one of PostgreSQL's programs as the owner of `data`, and say whether it succeeded."""
        account: dict[str, Any] = {}
        location = str(data)
        if home.is_root():
            owner = data.stat()
            account = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
            if sys.platform == "linux":
                # Reaches the folder without passing through parents that only root may enter.
                location = "/proc/self/cwd"
        with self.log.open("ab") as log:
            try:
                result = subprocess.run(
                    [self.programs / program, *arguments],
                    input=stdin.encode(),
                    stdout=log,
                    stderr=log,
                    cwd=data,
                    env={"PATH": os.defpath, "PGDATA": location},
                    start_new_session=True,  # Ctrl-C must stop the web server first.
                    **account,
                )
            except OSError as error:
                raise SetupError(
                    f"cannot run {self.programs / program} ({error.strerror}); "
                    "set SHOPKB_CACHE to a folder that every account may read."
                ) from error
        return result.returncode == 0
