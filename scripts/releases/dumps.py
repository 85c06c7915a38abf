"""Writes, loads and reads a gzipped plain `pg_dump`."""

import gzip
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psycopg

from scripts.releases.installation import ADMIN_URL, Installation

COPY_BLOCK = re.compile(r"^COPY (\S+) \(([^\n]*)\) FROM stdin;\n(.*?)^\\\.$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    lines: list[str]  # One a row, in the text format of COPY.

    def rows(self) -> list[dict[str, str]]:
        return [dict(zip(self.columns, line.split("\t"), strict=True)) for line in self.lines]


def write(installation: Installation, path: Path) -> None:
    script = _run(installation, "pg_dump", "--format=plain")
    path.write_bytes(gzip.compress(script, mtime=0))


def load(installation: Installation, path: Path) -> None:
    script = gzip.decompress(path.read_bytes())
    _run(installation, "psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", script=script)


def read(path: Path) -> dict[str, Table]:
    script = gzip.decompress(path.read_bytes()).decode()
    tables = {}
    for name, columns, body in COPY_BLOCK.findall(script):
        tables[name] = Table(name, columns.split(", "), _lines(body))
    return tables


def lost_rows(connection: psycopg.Connection, table: Table) -> list[str]:
    """Return the dumped rows that the database does not hold. It may have more rows and columns."""
    connection.execute("SET TimeZone = 'UTC'")
    statement = f"COPY (SELECT {', '.join(table.columns)} FROM {table.name}) TO STDOUT"
    try:
        with connection.cursor().copy(statement) as chunks:
            body = b"".join(chunks).decode()
    except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn) as error:
        return [str(error.diag.message_primary)]
    return list(Counter(table.lines) - Counter(_lines(body)))


def _lines(body: str) -> list[str]:
    # Unlike splitlines(), this leaves alone the Unicode separators that a value may hold.
    return body.split("\n")[:-1]


def _run(installation: Installation, program: str, *arguments: str, script: bytes = b"") -> bytes:
    programs = Path(installation.value("SELECT setting FROM pg_config WHERE name = 'BINDIR'"))
    result = subprocess.run(
        [programs / program, *arguments, f"--dbname={installation.environment[ADMIN_URL]}"],
        input=script,
        env={"PATH": os.defpath, "PGTZ": "UTC"},
        capture_output=True,
    )
    if result.returncode:
        raise RuntimeError(f"{program} failed: {result.stderr.decode()}")
    return result.stdout
