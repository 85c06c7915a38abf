"""Writes tests/releases/NAME/ from the code that is checked out: python -m scripts.freeze_release NAME"""

import argparse
import json
import shutil
import socket
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from scripts.releases import RELEASES, backlog, dumps, surface
from scripts.releases.chain import SLUG, Chain
from scripts.releases.clients import Api
from scripts.releases.installation import Installation
from scripts.releases.surface import http

# Long past, so that a test which depends on today's date fails on the day that it is written.
SEEDED_AT = datetime.fromisoformat("2026-01-07T12:00:00+08:00")
EXPORTS = {
    "jsonl": "articles.jsonl",
    "csv": "articles.csv",
    "xlsx": "articles.xlsx",
    "markdown": "articles.zip",
}
KEEP_CALENDAR = """
from config.celery import app
app.loader.import_default_modules()
app.tasks["analytics.tasks.keep_calendar"]()
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the release's commit or tag")
    target = RELEASES / parser.parse_args().name
    if target.exists():
        parser.error(f"{target} exists, and a frozen release is never written again.")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "output"
        output.mkdir()
        freeze(Installation(Path(scratch), SEEDED_AT), output)
        shutil.copytree(output, target, copy_function=shutil.copyfile)
    print(f"Wrote {target}")


def freeze(installation: Installation, output: Path) -> None:
    with installation.embedded_database():
        print("Seeding...")
        notes, tools = seed(installation)
        print("Saving the data...")
        installation.shell(KEEP_CALENDAR)
        installation.queue_periodic_tasks()
        save_exports(installation, output / "exports")
        installation.run("backup", output / "backup.zip")
        dumps.write(installation, output / "database.sql.gz")
    notes["secret_key"] = installation.environment["SHOPKB_SECRET_KEY"]
    notes["frozen_at"] = installation.now().isoformat()
    write_json(output / "notes.json", notes)
    print("Listing the surface...")
    write_json(output / "surface.json", surface.to_json(surface.current(tools)))


def seed(installation: Installation) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Return the notes for the tests, and the MCP tools, which only a running server lists."""
    # Nothing is sent while seeding. The address is a port of our own that refuses connections.
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
        installation.environment["SHOPKB_LLM_URL"] = nowhere
        with installation.web():
            notes = {
                "chain": Chain(installation).seed(alert_url=f"{nowhere}/alerts"),
                "backlog": backlog.seed(installation),
            }
            manage = Api(installation.address, notes["chain"]["keys"]["manage"])
            return notes, manage.post("/mcp", **http.LIST_TOOLS)["result"]["tools"]


def save_exports(installation: Installation, folder: Path) -> None:
    folder.mkdir()
    # Articles name their shops, so an import needs those first.
    shutil.copy(installation.folder / "shops.csv", folder)
    for kind, name in EXPORTS.items():
        installation.run("export", f"--merchant={SLUG}", f"--format={kind}", "-o", folder / name)
    installation.run("merchant", "export", SLUG, "-o", folder / "merchant.zip")


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
