"""Data folders that are made once a run and then copied, since making one takes most of a test's time."""

import subprocess

from config.runtime.home import locked
from tests.server import Server


class PreparedServers:
    """Makes servers whose database already has its tables, and perhaps the demo shop."""

    def __init__(self, shared_folder):
        self.shared_folder = shared_folder

    def empty(self, folder, **variables):
        return self._copy(self._original("empty"), Server(folder, **variables)).without_demo()

    def demo(self, folder, **variables):
        return self._copy(self._original("demo"), Server(folder, **variables))

    def _original(self, name):
        folder = self.shared_folder / f"prepared-{name}"
        with locked(folder.with_suffix(".lock")):  # The parallel test processes share it.
            if not (folder / "ready").exists():
                folder.mkdir(exist_ok=True)
                if name == "empty":
                    assert Server(folder).run("migrate").returncode == 0
                else:
                    with self._copy(self._original("empty"), Server(folder)):
                        pass
                (folder / "ready").touch()
        return Server(folder)

    @staticmethod
    def _copy(original, server):
        # cp keeps the owner of PostgreSQL's files, which under root is another account.
        subprocess.run(["cp", "-a", original.home, server.home], check=True)
        for log in server.home.glob("logs/*"):
            log.unlink()
        return server
