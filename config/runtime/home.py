"""The data folder, and the private files kept in it."""

import errno
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from config import environment
from config.environment import SetupError

# PostgreSQL refuses to run as root, and another account cannot reach into root's home.
ROOT_FOLDER = Path("/var/lib/shopkb")
ADDRESS_FILE = "address"
KEY_FILE = "secret-key"
UP_LOCK = "up.lock"


def is_root() -> bool:
    return os.geteuid() == 0


def disk_full(folder: Path) -> SetupError:
    return SetupError(f"the disk that holds {folder} is full; free some space on it, or enlarge it.")


def writable(folder: Path, variable: str, mode: int) -> Path:
    """Create a folder if need be, check that it can be written to, and return its full path."""
    try:
        folder.mkdir(mode=mode, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise disk_full(folder) from error
        raise SetupError(
            f"cannot write to {folder} ({error.strerror}); set {variable} to a folder you may write to."
        ) from error
    return folder.resolve()


def _data_path() -> Path:
    default = ROOT_FOLDER / "data" if is_root() else platformdirs.user_data_path("shopkb")
    return Path(environment.text("SHOPKB_HOME", str(default))).expanduser()


def data_folder() -> Path:
    return writable(_data_path(), "SHOPKB_HOME", 0o700)


def last_address() -> str:
    """Return where `up` last listened, for links that are made outside any request."""
    try:
        return (_data_path() / ADDRESS_FILE).read_text()
    except OSError:
        return "http://127.0.0.1:8000"


def cache_path() -> Path:
    default = ROOT_FOLDER / "cache" if is_root() else platformdirs.user_cache_path("shopkb")
    return Path(environment.text("SHOPKB_CACHE", str(default))).expanduser()


def cache_folder() -> Path:
    return writable(cache_path(), "SHOPKB_CACHE", 0o755)


@contextmanager
def locked(path: Path, how: int = fcntl.LOCK_EX) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, how)
        yield


def is_up() -> bool:
    """Say whether `shopkb up` is running on this data folder."""
    with (data_folder() / UP_LOCK).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def write_private(path: Path, content: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def secret_key() -> str:
    """Return the data folder's secret key, creating it on first use."""
    path = data_folder() / KEY_FILE
    with locked(path.with_suffix(".lock")):
        if not path.exists():
            write_private(path, secrets.token_urlsafe(48))
    return path.read_text().strip()
