"""Finds PostgreSQL's programs: conda-forge's build, downloaded once, or else the machine's own."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from config import environment
from config.environment import SetupError
from config.runtime import home

PREFERRED_MAJOR = 18
OLDEST_MAJOR = 15
MAX_CAUSE_LENGTH = 120
SYSTEM_FOLDERS = ["usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql@*/bin"]


def find(major: int | None) -> Path:
    """Return the folder of programs for a cluster of this major version, or for a new cluster."""
    failure = ""
    if major in (None, PREFERRED_MAJOR):
        try:
            return _download_once()
        except SetupError:
            raise
        except Exception as error:  # rattler's exceptions share no base class
            cause = str(error).splitlines()[0][:MAX_CAUSE_LENGTH]
            failure = f"the download failed ({cause}) and "
    installed = _installed()
    usable = [version for version in installed if version >= OLDEST_MAJOR and major in (None, version)]
    if not usable:
        wanted = major or f"{OLDEST_MAJOR}+"
        raise SetupError(
            f"{failure}PostgreSQL {wanted} is not installed; install it, "
            "set SHOPKB_CONDA_CHANNEL to a conda-forge mirror, or set DATABASE_URL."
        )
    return installed[max(usable)]


def _download_once() -> Path:
    """Return the folder of conda-forge's programs, downloading them if the cache lacks them."""
    umask = os.umask(0o022)  # As root, another account must be able to run these.
    try:
        cache = home.cache_folder()
        prefix = cache / f"postgresql-{PREFERRED_MAJOR}"
        with home.locked(cache / "download.lock"):
            if not (prefix / "complete").exists():
                print("Downloading PostgreSQL (once, about 40 MB)...", file=sys.stderr)
                asyncio.run(_install(prefix, cache / "packages"))
                (prefix / "complete").touch()
        return prefix / "bin"
    finally:
        os.umask(umask)


async def _install(prefix: Path, packages: Path) -> None:
    records = await rattler.solve(
        [environment.text("SHOPKB_CONDA_CHANNEL", "conda-forge")],
        [f"postgresql {PREFERRED_MAJOR}.*", "pgvector"],
        gateway=rattler.Gateway(cache_dir=packages),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())


def _installed() -> dict[int, Path]:
    """Return the machine's own folders of programs, by major version."""
    folders = [folder for pattern in SYSTEM_FOLDERS for folder in Path("/").glob(pattern)]
    if on_path := shutil.which("initdb"):
        folders.insert(0, Path(on_path).resolve().parent)
    found = {}
    for folder in folders:
        if (folder / "postgres").exists():
            output = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True).stdout
            if version := re.search(r"\d+", output):
                found[int(version[0])] = folder
    return found
